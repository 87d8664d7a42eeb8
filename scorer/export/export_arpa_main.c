#include "common/task_report.h"
#include "scorer/export/arpa.h"
#include "scorer/export/export_file.h"

int main(int argc, char **argv)
{
    static struct merged_model_flags flags;
    static struct string_list backoffs;
    struct export_file file = {0};
    const struct option_spec options[] = {
        MERGED_MODEL_OPTIONS(flags),
        {"--backoffs FILE...", OPTION_LIST, &backoffs, REQUIRED, "from backoffs, order 1 first"},
        EXPORT_FILE_OPTIONS(file),
    };
    const struct command_spec command = {
        .usage = "export-arpa --vocabulary FILE --totals FILE --shards PREFIX... --backoffs "
                 "FILE... --output FILE",
        .summary = "Writes the unpruned model of the counts in the ARPA format.",
        .example = "export-arpa --vocabulary vocabulary --totals totals --shards shards/0 "
                   "--backoffs backoffs.1 backoffs.2 --output model.arpa",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct merged_model model;
    merged_model_open(&model, &flags);
    struct text_writer out = export_file_create(&file);
    for (unsigned order = 1; order <= model.order; order++)
        arpa_write_section(&out, file.second_core, &model, order, backoffs, file.path);
    text_writer_commit(&out);
    merged_model_close(&model);
    task_report_print();
    return 0;
}
