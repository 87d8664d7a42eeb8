#include "common/job/shared_file.h"
#include "common/options.h"
#include "common/task_report.h"

int main(int argc, char **argv)
{
    static struct string_list receipts;
    const char *path = NULL;
    const struct option_spec options[] = {
        {"--receipts FILE...", OPTION_LIST, &receipts, REQUIRED, "of the tasks that wrote it"},
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "the name that those were given"},
    };
    const struct command_spec command = {
        .usage = "join-parts --receipts FILE... --output FILE",
        .summary = "Finishes a file that was written in parts, without copying them.",
        .example = "join-parts --receipts receipts/model.arpa.* --output results/model.arpa",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct content content = shared_file_join(path, &receipts);
    task_report_output_content(path, content.size_bytes, content.hash);
    task_report_print();
    return 0;
}
