#include "common/task_report.h"
#include "scorer/prune/estimate.h"

int main(int argc, char **argv)
{
    static struct prune_source_flags flags;
    const char *ranked_prefix = NULL, *prefix = NULL;
    uint64_t most_ngrams = 0;
    const struct option_spec options[] = {
        PRUNE_SOURCE_OPTIONS(flags),
        {"--ranked PREFIX", OPTION_TEXT, &ranked_prefix, REQUIRED, "from rank-ngrams"},
        {"--max-ngrams N", OPTION_NUMBER, &most_ngrams, REQUIRED, "how many to keep"},
        {"--output PREFIX", OPTION_TEXT, &prefix, REQUIRED, "of the description's files"},
    };
    const struct command_spec command = {
        .usage = "keep-ngrams SOURCE --ranked PREFIX --max-ngrams N --output PREFIX",
        .summary = "Estimates the back-off model of the most useful n-grams.",
        .example = "keep-ngrams --vocabulary vocabulary --totals totals --ranked ranked "
                   "--max-ngrams 750000 --output pruned",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct prune_source source;
    prune_source_open(&source, &flags);
    struct ranked_ngrams ranked = ranked_ngrams_open(&source, ranked_prefix);
    ranked_ngrams_check_budget(&ranked, most_ngrams);
    estimate_pruned_model(&ranked, most_ngrams, prefix);
    task_report_add_total("kept_ngrams", min_u64(most_ngrams, ranked.count));
    ranked_ngrams_close(&ranked);
    prune_source_close(&source);
    task_report_print();
    return 0;
}
