#include "common/units.h"

#include "lib/base/bytes.h"

#include <stdio.h>

struct short_text size_text(uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KB", "MB", "GB", "TB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < LENGTH_OF(units); unit++)
        amount /= 1024;
    struct short_text size;
    snprintf(size.text, sizeof size.text, "%.*f %s", unit && amount < 100, amount, units[unit]);
    return size;
}

struct short_text duration_text(double seconds)
{
    struct short_text duration;
    unsigned whole = (unsigned)seconds;
    if (whole < 60)
        snprintf(duration.text, sizeof duration.text, "%.*f s", whole < 10 ? 2 : 0, seconds);
    else if (whole < 3600)
        snprintf(duration.text, sizeof duration.text, "%um%02us", whole / 60, whole % 60);
    else
        snprintf(duration.text, sizeof duration.text, "%uh%02um", whole / 3600, whole / 60 % 60);
    return duration;
}
