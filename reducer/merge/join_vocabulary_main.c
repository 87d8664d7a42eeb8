#include "common/task_report.h"
#include "lib/base/bytes.h"
#include "reducer/merge/merge_vocabulary.h"

int main(int argc, char **argv)
{
    static struct merge_vocabulary_settings settings;
    static struct string_list parts;
    const struct option_spec options[] = {
        MERGE_VOCABULARY_OPTIONS(settings),
        {"--parts FILE...", OPTION_LIST, &parts, REQUIRED,
         "from merge-vocabulary --part, in order; the maps of each are FILE.maps"},
    };
    const struct command_spec command = {
        .usage = "join-vocabulary --words FILE... --parts FILE... --vocabulary FILE [FLAGS]",
        .summary = "Joins a vocabulary that was merged in parts.",
        .example = "join-vocabulary --words runs/*.words --parts words/0 words/1 --vocabulary all",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    join_vocabulary(&settings, &parts);
    if (settings.maps_path)
        task_report_print();
    return 0;
}
