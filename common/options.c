#include "common/options.h"

#include "common/fail.h"
#include "common/memory.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct arguments {
    char **next;
    const char *attached; /* the value in --flag=value, until it is taken */
};

static int flag_length(const struct option_spec *option)
{
    return (int)strcspn(option->usage, " ");
}

static bool is_flag(const char *argument)
{
    return strncmp(argument, "--", 2) == 0;
}

static _Noreturn void print_help(const struct command_spec *command)
{
    printf("usage: %s\n\n%s\n\n", command->usage, command->summary);
    for (size_t i = 0; i < command->option_count; i++)
        printf("  %-26s %s\n", command->options[i].usage, command->options[i].help);
    printf("\nexample: %s\n", command->example);
    finish_stdout();
    exit(EXIT_SUCCESS);
}

static const char *take_value(const struct option_spec *option, struct arguments *arguments)
{
    const char *value = arguments->attached ? arguments->attached : *arguments->next++;
    arguments->attached = NULL;
    if (!value)
        fail_usage("%.*s needs a value", flag_length(option), option->usage);
    return value;
}

static uint64_t take_number(const struct option_spec *option, struct arguments *arguments)
{
    const char *value = take_value(option, arguments);
    char *end;
    errno = 0;
    uint64_t number = strtoull(value, &end, 10);
    if (!isdigit((unsigned char)*value) || *end || errno)
        fail_usage("%.*s takes a whole number, not '%s'", flag_length(option), option->usage,
                   value);
    return number;
}

/* The grammar of take_size in shell/flags.sh, which must run where nothing is compiled. */
static uint64_t take_size(const struct option_spec *option, struct arguments *arguments)
{
    static const char units[] = "KMGT";
    const char *value = take_value(option, arguments);
    char *end;
    uint64_t whole = strtoull(value, &end, 10), thousandths = 0;
    if (*end == '.' && isdigit((unsigned char)end[1])) {
        end++;
        for (unsigned weight = 100; weight > 0 && isdigit((unsigned char)*end); weight /= 10)
            thousandths += weight * (unsigned)(*end++ - '0');
    }
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    end += unit != NULL;
    if (!isdigit((unsigned char)*value) || whole >= 1ULL << (60 - shift) ||
        (*end && strcasecmp(end, "b") != 0 && strcasecmp(end, "ib") != 0))
        fail_usage("%.*s takes a size such as 512M or 2G, not '%s'", flag_length(option),
                   option->usage, value);
    return (whole << shift) + (thousandths << shift) / 1000;
}

static double take_real(const struct option_spec *option, struct arguments *arguments)
{
    const char *value = take_value(option, arguments);
    char *end;
    double number = strtod(value, &end);
    if (end == value || *end || !isfinite(number))
        fail_usage("%.*s takes a number, not '%s'", flag_length(option), option->usage, value);
    return number;
}

static void take_slice(const struct option_spec *option, struct arguments *arguments)
{
    struct slice_list *list = option->target;
    list->items = grow_array(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    struct slice *slice = &list->items[list->count++];
    slice->path = take_value(option, arguments);
    slice->name = take_value(option, arguments);
    slice->offset = take_number(option, arguments);
    slice->length = take_number(option, arguments);
}

static void take_option(const struct option_spec *option, struct arguments *arguments)
{
    switch (option->kind) {
    case OPTION_FLAG:
        if (arguments->attached)
            fail_usage("%s takes no value", option->usage);
        *(bool *)option->target = true;
        break;
    case OPTION_TEXT:
        *(const char **)option->target = take_value(option, arguments);
        break;
    case OPTION_NUMBER:
        *(uint64_t *)option->target = take_number(option, arguments);
        break;
    case OPTION_SIZE:
        *(uint64_t *)option->target = take_size(option, arguments);
        break;
    case OPTION_REAL:
        *(double *)option->target = take_real(option, arguments);
        break;
    case OPTION_LIST:
        do
            string_list_add(option->target, take_value(option, arguments));
        while (*arguments->next && !is_flag(*arguments->next));
        break;
    case OPTION_SLICE:
        take_slice(option, arguments);
        break;
    }
}

static size_t find_option(const struct command_spec *command, const char *argument)
{
    int length = (int)strcspn(argument, "=");
    for (size_t i = 0; i < command->option_count; i++)
        if (flag_length(&command->options[i]) == length &&
            strncmp(command->options[i].usage, argument, (size_t)length) == 0)
            return i;
    fail_usage("unknown flag %.*s", length, argument);
}

void options_parse(const struct command_spec *command, int argc, char **argv)
{
    bool *given = allocate(command->option_count, sizeof *given);
    bool flags_ended = false;
    struct arguments arguments = {argv + (argc > 0), NULL};
    while (*arguments.next) {
        const char *argument = *arguments.next++;
        if (!flags_ended && (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0)) {
            print_help(command);
        } else if (flags_ended || !is_flag(argument)) {
            if (!command->operands)
                fail_usage("unexpected argument '%s'", argument);
            string_list_add(command->operands, argument);
        } else if (strcmp(argument, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(argument, "--version") == 0) {
            puts("spillgram " SPILLGRAM_VERSION);
            exit(EXIT_SUCCESS);
        } else {
            size_t index = find_option(command, argument);
            const char *equals = strchr(argument, '=');
            arguments.attached = equals ? equals + 1 : NULL;
            take_option(&command->options[index], &arguments);
            given[index] = true;
        }
    }
    for (size_t i = 0; i < command->option_count; i++)
        if (command->options[i].need == REQUIRED && !given[i])
            fail_usage("%s is required", command->options[i].usage);
    free(given);
}

void options_check_range(const char *flag, uint64_t value, uint64_t least, uint64_t most)
{
    if (value < least || value > most)
        fail_usage("%s must be from %" PRIu64 " to %" PRIu64 ", not %" PRIu64, flag, least, most,
                   value);
}
