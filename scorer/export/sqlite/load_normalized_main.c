#include "common/model/model_id.h"
#include "common/task_report.h"
#include "scorer/export/sqlite/normalized.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    static struct merged_model_flags flags;
    const char *tokenizer, *output, *settings = "";
    const struct option_spec options[] = {
        MERGED_MODEL_OPTIONS(flags),
        {"--tokenizer SETTINGS", OPTION_TEXT, &tokenizer, REQUIRED, "as the text was counted"},
        MODEL_SETTINGS_OPTION(settings),
        {"--output FILE", OPTION_TEXT, &output, REQUIRED, "the database to write"},
    };
    const struct command_spec command = {
        .usage = "load-normalized FLAG...",
        .summary = "Writes what queries need beside the counts as an SQLite database.",
        .example = "load-normalized --vocabulary vocabulary --totals totals --shards shard0 shard1 "
                   "--tokenizer words --output normalized.sqlite",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);

    struct merged_model model;
    merged_model_open(&model, &flags);
    char *model_id = model_id_of(model.shards, settings);
    normalized_load(&model, model_id, tokenizer, output);
    free(model_id);
    merged_model_close(&model);
    task_report_print();
    return 0;
}
