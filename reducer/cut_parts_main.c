#include "common/model/part_borders.h"
#include "common/options.h"

int main(int argc, char **argv)
{
    const char *vocabulary_path = NULL, *path = NULL;
    uint64_t part_count = 0;
    const struct option_spec options[] = {
        {"--vocabulary FILE", OPTION_TEXT, &vocabulary_path, REQUIRED, "from merge-vocabulary"},
        {"--parts N", OPTION_NUMBER, &part_count, REQUIRED, "how many"},
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "the borders"},
    };
    const struct command_spec command = {
        .usage = "cut-parts --vocabulary FILE --parts N --output FILE",
        .summary = "Cuts the vocabulary into the ranges by which big results are written in parts.",
        .example = "cut-parts --vocabulary vocabulary --parts 64 --output borders",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--parts", part_count, 1, MAX_PARTS);
    struct vocabulary vocabulary = vocabulary_open(vocabulary_path);
    part_borders_write(path, &vocabulary, part_count);
    vocabulary_close(&vocabulary);
    return 0;
}
