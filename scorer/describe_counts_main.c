#include "scorer/describe_counts.h"
#include "scorer/excluded_words.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    static struct merged_model_flags flags;
    static struct string_list thresholds;
    const char *prefix = NULL, *excluded_path = NULL, *tokenizer = "words";
    uint64_t part = 0, part_count = 1, order = 0, least_support = 0;
    const struct option_spec options[] = {
        MERGED_MODEL_OPTIONS(flags),
        {"--prune T...", OPTION_LIST, &thresholds, OPTIONAL, "count cut-offs by order"},
        {"--excluded FILE", OPTION_TEXT, &excluded_path, OPTIONAL, "from find-excluded"},
        {"--order N", OPTION_NUMBER, &order, OPTIONAL, "of the model (that of the counts)"},
        {"--min-support N", OPTION_NUMBER, &least_support, OPTIONAL, "of a context that stays (0)"},
        {"--tokenizer SETTINGS", OPTION_TEXT, &tokenizer, OPTIONAL, "as the text was cut (words)"},
        {"--parts N", OPTION_NUMBER, &part_count, OPTIONAL, "of the description (1)"},
        {"--part N", OPTION_NUMBER, &part, OPTIONAL, "that the shards become; 0 has the words (0)"},
        {"--output PREFIX", OPTION_TEXT, &prefix, REQUIRED, "of the description's files"},
    };
    const struct command_spec command = {
        .usage = "describe-counts --vocabulary FILE --totals FILE --shards PREFIX... --output "
                 "PREFIX [FLAGS]",
        .summary = "Works out the back-off model of the counts, for the exports.",
        .example = "describe-counts --vocabulary vocabulary --totals totals --shards shards/0 "
                   "--prune 0 1 --output model",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--parts", part_count, 1, MAX_SHARDS);
    options_check_range("--part", part, 0, part_count - 1);
    struct cutoffs cutoffs = cutoffs_parse(thresholds);
    struct merged_model model;
    merged_model_open(&model, &flags);
    uint64_t *excluded =
        excluded_path ? excluded_words_read(excluded_path, &model.vocabulary) : NULL;
    cutoffs.excluded = excluded;
    cutoffs.least_support = least_support;
    order = order ? order : model.order;
    options_check_range("--order", order, MIN_ORDER, model.order);
    if (part == 0)
        describe_words(&model, &cutoffs, prefix,
                       (struct description_settings){(unsigned)order, part_count, true, tokenizer});
    describe_contexts(&model, &cutoffs, (unsigned)order, prefix, part);
    free(excluded);
    merged_model_close(&model);
    return 0;
}
