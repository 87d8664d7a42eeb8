#include "common/model/merged_model.h"
#include "common/task_report.h"
#include "reducer/merge/merge_vocabulary.h"

int main(int argc, char **argv)
{
    static struct merge_vocabulary_settings settings = {.memory_bytes = DEFAULT_TASK_MEMORY};
    const struct option_spec options[] = {
        MERGE_VOCABULARY_OPTIONS(settings),
        {"--parts N", OPTION_NUMBER, &settings.part_count, OPTIONAL,
         "merge only one of so many ranges of words, for join-vocabulary"},
        {"--part N", OPTION_NUMBER, &settings.part, OPTIONAL, "which of them, from 0 (0)"},
        {"--memory SIZE", OPTION_SIZE, &settings.memory_bytes, OPTIONAL,
         "this task's share (512M)"},
    };
    const struct command_spec command = {
        .usage = "merge-vocabulary --words FILE... --vocabulary FILE [FLAGS]",
        .summary = "Merges the words of all runs, and maps each run's word ids to the merged ones.",
        .example = "merge-vocabulary --words runs/*.words --vocabulary vocabulary --maps maps",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--parts", settings.part_count, 0, MAX_PARTS);
    options_check_range("--part", settings.part, 0, max_u64(settings.part_count, 1) - 1);
    merge_vocabulary(&settings);
    if (settings.maps_path)
        task_report_print();
    return 0;
}
