#include "common/memory.h"
#include "common/model/merged_model.h"
#include "scorer/import/database_import.h"

#include <libgen.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static struct database_import_settings settings = {.shard_count = 1,
                                                       .memory_bytes = DEFAULT_TASK_MEMORY};
    static struct string_list files;
    const struct option_spec options[] = {
        {"--file FILE...", OPTION_LIST, &files, REQUIRED,
         "model.json, and counts.sqlite beside it"},
        WORD_CHOICE_OPTIONS(settings.choice),
        {"--shards N", OPTION_NUMBER, &settings.shard_count, OPTIONAL, "to write runs for (1)"},
        {"--memory SIZE", OPTION_SIZE, &settings.memory_bytes, OPTIONAL,
         "this task's share (512M)"},
        {"--output DIR", OPTION_TEXT, &settings.output_directory, REQUIRED,
         "for reconcile's input"},
    };
    const struct command_spec command = {
        .usage = "import-database --file FILE... --output DIR [FLAGS]",
        .summary = "Turns a model directory's counts back into a vocabulary and sorted runs.",
        .example = "import-database --file model/model.json model/counts.sqlite --output .",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--shards", settings.shard_count, 1, MAX_SHARDS);
    char *path = format_string("%s", files.items[0]);
    settings.directory = dirname(path);
    database_import(&settings);
    free(path);
    return 0;
}
