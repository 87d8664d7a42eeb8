#include "common/model/merged_model.h"
#include "common/task_report.h"
#include "scorer/import/pack_import.h"

int main(int argc, char **argv)
{
    struct import_settings settings = {.tokenizer = "whitespace"};
    uint64_t part_count = 1, memory_bytes = DEFAULT_TASK_MEMORY;
    const struct option_spec options[] = {
        {"--model FILE", OPTION_TEXT, &settings.path, REQUIRED, "an ARPA file or a small pack"},
        {"--name TEXT", OPTION_TEXT, &settings.name, OPTIONAL, "for messages (the path)"},
        {"--tokenizer SETTINGS", OPTION_TEXT, &settings.tokenizer, OPTIONAL,
         "to record for an ARPA file (whitespace)"},
        {"--guessed", OPTION_FLAG, &settings.is_tokenizer_guessed, OPTIONAL,
         "warn if the file seems to have another tokenizer"},
        {"--parts N", OPTION_NUMBER, &part_count, OPTIONAL, "of the description (1)"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "this task's share (512M)"},
        {"--output PREFIX", OPTION_TEXT, &settings.prefix, REQUIRED, "of the description's files"},
    };
    const struct command_spec command = {
        .usage = "import-model --model FILE --output PREFIX [FLAGS]",
        .summary = "Turns a model that is one file into a description, for the exports.",
        .example = "import-model --model lm.arpa.gz --output models/0/model",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--parts", part_count, 1, MAX_SHARDS);
    settings.name = settings.name ? settings.name : settings.path;
    settings.part_count = part_count;
    settings.memory_bytes = memory_bytes;
    spillgram_model *pack = pack_open_to_list(settings.path, settings.name);
    if (pack) {
        pack_import(pack, &settings);
        spillgram_close(pack);
        return 0;
    }
    task_report_add_total("restored_ngrams", arpa_import(&settings));
    task_report_print();
    return 0;
}
