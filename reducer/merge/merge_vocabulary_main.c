#include "common/model/merged_model.h"
#include "common/task_report.h"
#include "reducer/merge/merge_vocabulary.h"

int main(int argc, char **argv)
{
    static struct merge_vocabulary_settings settings = {.memory_bytes = DEFAULT_TASK_MEMORY};
    const struct option_spec options[] = {
        {"--words FILE...", OPTION_LIST, &settings.word_files, REQUIRED,
         "from count, in the input's order"},
        {"--vocabulary FILE", OPTION_TEXT, &settings.vocabulary_path, REQUIRED, "to write"},
        {"--maps FILE", OPTION_TEXT, &settings.maps_path, OPTIONAL,
         "to write, for reconcile; a survey has none"},
        {"--chosen FILE", OPTION_TEXT, &settings.chosen_path, OPTIONAL,
         "from choose-vocabulary; its words get an id, seen or not"},
        {"--memory SIZE", OPTION_SIZE, &settings.memory_bytes, OPTIONAL,
         "this task's share (512M)"},
    };
    const struct command_spec command = {
        .usage = "merge-vocabulary --words FILE... --vocabulary FILE [FLAGS]",
        .summary = "Merges the words of all runs, and maps each run's word ids to the merged ones.",
        .example = "merge-vocabulary --words runs/*.words --vocabulary vocabulary --maps maps",
        .options = options,
        .option_count = LENGTH_OF(options)};
    options_parse(&command, argc, argv);
    merge_vocabulary(&settings);
    if (settings.maps_path)
        task_report_print();
    return 0;
}
