#include "common/model/smoothing_names.h"

#include "common/fail.h"

static const char *const names[] = {"kn", "mkn", "legacy"};

enum smoothing smoothing_named(const char *name)
{
    for (enum smoothing smoothing = SMOOTHING_KN; smoothing < LENGTH_OF(names); smoothing++)
        if (strcmp(name, names[smoothing]) == 0)
            return smoothing;
    fail_usage("--smoothing must be kn, mkn or legacy, not '%s'", name);
}

const char *smoothing_name(enum smoothing smoothing)
{
    return names[smoothing];
}
