#include "common/grams/gram.h"
#include "common/model/smoothing_names.h"
#include "common/task_report.h"
#include "reducer/normalize.h"

int main(int argc, char **argv)
{
    static struct normalize_settings settings = {.order = 3, .discount = 0.75};
    const char *smoothing = "kn";
    const struct option_spec options[] = {
        {"--shards PREFIX...", OPTION_LIST, &settings.shards, REQUIRED,
         "all of them, from reconcile"},
        {"--vocabulary FILE", OPTION_TEXT, &settings.vocabulary_path, REQUIRED,
         "from merge-vocabulary"},
        {"--output FILE", OPTION_TEXT, &settings.totals_path, REQUIRED, "the totals file"},
        {"--order N", OPTION_NUMBER, &settings.order, OPTIONAL, "as it was counted (3)"},
        {"--smoothing NAME", OPTION_TEXT, &smoothing, OPTIONAL, "kn, mkn or legacy (kn)"},
        {"--discount D", OPTION_REAL, &settings.discount, OPTIONAL, "for kn and legacy (0.75)"},
    };
    const struct command_spec command = {
        .usage = "normalize --shards PREFIX... --vocabulary FILE --output FILE [FLAGS]",
        .summary = "Works out the discounts and each word's unigram probability.",
        .example = "normalize --shards shards/0 shards/1 --vocabulary vocabulary --output totals",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--order", settings.order, MIN_ORDER, MAX_ORDER);
    if (settings.discount <= 0 || settings.discount > 1)
        fail_usage("--discount must be above 0 and at most 1, not %g", settings.discount);
    settings.smoothing = smoothing_named(smoothing);
    normalize(&settings);
    task_report_print();
    return 0;
}
