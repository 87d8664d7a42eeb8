/* Command lines of the C programs: a table of flags, from which --help is also made. */
#ifndef COMMON_OPTIONS_H
#define COMMON_OPTIONS_H

#include "common/slice.h"
#include "common/string_list.h"

#include <stdbool.h>

/* The comment beside each kind is the type that `target` points to. */
enum option_kind {
    OPTION_FLAG,   /* bool */
    OPTION_TEXT,   /* const char * */
    OPTION_NUMBER, /* uint64_t */
    OPTION_SIZE,   /* uint64_t; as in 512M, 1.5G or 2TiB */
    OPTION_REAL,   /* double */
    OPTION_LIST,   /* struct string_list; takes every argument up to the next flag, and repeats */
    OPTION_SLICE,  /* struct slice_list; repeats */
};

enum option_need {
    OPTIONAL,
    REQUIRED,
};

struct option_spec {
    const char *usage; /* the flag and the name of its value: "--order N" */
    enum option_kind kind;
    void *target; /* keeps its value where the flag is not given */
    enum option_need need;
    const char *help;
};

struct command_spec {
    const char *usage; /* what follows "usage: " */
    const char *summary;
    const char *example;
    const struct option_spec *options;
    size_t option_count;
    struct string_list *operands; /* arguments that are no flags; NULL where none are taken */
};

/* Among the initializers of a command_spec, for an array of option_spec. */
#define COMMAND_OPTIONS(array) .options = (array), .option_count = LENGTH_OF(array)

/* Answers --help and --version itself, and exits with status 2 on a mistake. The lists that it
 * fills point into argv; keep them in static variables, since nothing frees them. */
void options_parse(const struct command_spec *command, int argc, char **argv);
void options_check_range(const char *flag, uint64_t value, uint64_t least, uint64_t most);

#endif
