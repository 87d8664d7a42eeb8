#include "common/grams/parts.h"
#include "common/task_report.h"
#include "scorer/tables/assemble.h"

int main(int argc, char **argv)
{
    static struct assemble_settings settings = {.model_order = 3, .part_count = 1};
    const struct option_spec options[] = {
        {"--vocabulary FILE", OPTION_TEXT, &settings.vocabulary_path, REQUIRED,
         "from merge-vocabulary"},
        {"--fragments FILE...", OPTION_LIST, &settings.fragments, REQUIRED,
         "this order's, from score"},
        {"--order N", OPTION_NUMBER, &settings.order, REQUIRED, "of this table"},
        {"--output FILE", OPTION_TEXT, &settings.table_path, REQUIRED, "the table"},
        {"--support FILE", OPTION_TEXT, &settings.support_path, OPTIONAL,
         "for order 2, also the contexts' supports"},
        {"--usual-case", OPTION_FLAG, &settings.usual_case, OPTIONAL,
         "spell followers as the corpus mostly does"},
        {"--samples", OPTION_FLAG, &settings.with_samples, OPTIONAL,
         "print the commonest contexts, for the report"},
        {"--second-core", OPTION_FLAG, &settings.with_second_core, OPTIONAL,
         "write the table in a thread of its own"},
        {"--sizes FILE...", OPTION_LIST, &settings.size_files, OPTIONAL,
         "from score --priorities; needs --max-size"},
        {"--max-size SIZE", OPTION_SIZE, &settings.max_bytes, OPTIONAL,
         "of the tables of all orders together"},
        {"--model-order N", OPTION_NUMBER, &settings.model_order, OPTIONAL,
         "the highest of those orders (3)"},
        {"--receipt FILE", OPTION_TEXT, &settings.receipt_path, OPTIONAL,
         "write only one part, and this for join-parts"},
        {"--support-receipt FILE", OPTION_TEXT, &settings.support_receipt_path, OPTIONAL,
         "the same for --support"},
        {"--stretches FILE...", OPTION_LIST, &settings.stretch_files, OPTIONAL,
         "from score --borders"},
        {"--parts N", OPTION_NUMBER, &settings.part_count, OPTIONAL,
         "how many those borders make (1)"},
        {"--part N", OPTION_NUMBER, &settings.part, OPTIONAL, "the one to write, from 0 (0)"},
    };
    const struct command_spec command = {
        .usage = "assemble --vocabulary FILE --fragments FILE... --order N --output FILE [FLAGS]",
        .summary = "Merges the scored contexts of all shards into one JSON table.",
        .example = "assemble --vocabulary vocabulary --fragments fragments/*.3 --order 3 --output "
                   "trigrams.json",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--order", settings.order, MIN_ORDER, MAX_TABLE_ORDER);
    options_check_range("--model-order", settings.model_order, MIN_ORDER, MAX_TABLE_ORDER);
    options_check_range("--parts", settings.part_count, 1, settings.receipt_path ? MAX_PARTS : 1);
    options_check_range("--part", settings.part, 0, settings.part_count - 1);
    assemble_table(&settings);
    task_report_print();
    return 0;
}
