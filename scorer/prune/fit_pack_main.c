#include "common/task_report.h"
#include "scorer/export/pack/pack_flags.h"
#include "scorer/prune/pack_budget.h"

int main(int argc, char **argv)
{
    static struct prune_source_flags flags;
    static struct pack_flags shape_flags;
    struct pack_budget budget = {.most_ngrams = UINT64_MAX};
    const char *ranked_prefix = NULL, *path = NULL;
    const struct option_spec options[] = {
        PRUNE_SOURCE_OPTIONS(flags),
        {"--ranked PREFIX", OPTION_TEXT, &ranked_prefix, REQUIRED, "from rank-ngrams"},
        {"--size SIZE", OPTION_SIZE, &budget.bytes, REQUIRED, "the most that the pack may take"},
        {"--max-ngrams N", OPTION_NUMBER, &budget.most_ngrams, OPTIONAL, "the most to keep"},
        PACK_OPTIONS(shape_flags),
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "the pack; scratch files go beside it"},
    };
    const struct command_spec command = {
        .usage = "fit-pack SOURCE --ranked PREFIX --size SIZE --output FILE [FLAGS]",
        .summary = "Writes the pack of as many ranked n-grams as fit, and chooses its bits unless "
                   "they are given.",
        .example = "fit-pack --vocabulary vocabulary --totals totals --ranked ranked --size 5M "
                   "--output model.sgm",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct prune_source source;
    prune_source_open(&source, &flags);
    budget.shape = pack_flags_settle(&shape_flags);
    budget.chooses_bits = !shape_flags.bits;
    struct ranked_ngrams ranked = ranked_ngrams_open(&source, ranked_prefix);
    pack_budget_write(&ranked, budget, path);
    ranked_ngrams_close(&ranked);
    pack_flags_free(&shape_flags);
    prune_source_close(&source);
    task_report_print();
    return 0;
}
