#include "common/task_report.h"
#include "scorer/export/arpa.h"
#include "scorer/export/export_file.h"

int main(int argc, char **argv)
{
    const char *prefix = NULL;
    uint64_t memory_bytes = DEFAULT_TASK_MEMORY;
    struct export_file file = {0};
    const struct option_spec options[] = {
        {"--description PREFIX", OPTION_TEXT, &prefix, REQUIRED, "of a back-off model"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "this task's share (512M)"},
        EXPORT_FILE_OPTIONS(file),
    };
    const struct command_spec command = {
        .usage = "export-described-arpa --description PREFIX --output FILE [FLAGS]",
        .summary = "Writes a described model in the ARPA format.",
        .example = "export-described-arpa --description described/model --output model.arpa",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct description description = description_open(prefix);
    struct text_writer out = export_file_create(&file);
    arpa_write(&out, file.second_core, &description, memory_bytes, file.path);
    text_writer_commit(&out);
    description_close(&description);
    task_report_print();
    return 0;
}
