#include "scorer/export/backoffs.h"

int main(int argc, char **argv)
{
    static struct merged_model_flags flags;
    const char *path = NULL, *borders_path = NULL;
    uint64_t order = 0;
    const struct option_spec options[] = {
        MERGED_MODEL_OPTIONS(flags),
        BORDERS_OPTION(borders_path),
        {"--order N", OPTION_NUMBER, &order, REQUIRED, "from 1 to one below the model's"},
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "for export-arpa"},
    };
    const struct command_spec command = {
        .usage =
            "backoffs --vocabulary FILE --totals FILE --shards PREFIX... --order N --output FILE",
        .summary = "Works out the back-off weights of one order's n-grams, in the n-grams' order.",
        .example = "backoffs --vocabulary vocabulary --totals totals --shards shards/0 --order 1 "
                   "--output backoffs.1",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct merged_model model;
    merged_model_open(&model, &flags);
    model.borders = part_borders_read(borders_path);
    options_check_range("--order", order, 1, model.order - 1);
    backoffs_write(&model, (unsigned)order, path);
    merged_model_close(&model);
    return 0;
}
