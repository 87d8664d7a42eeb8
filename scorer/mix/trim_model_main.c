#include "common/model/merged_model.h"
#include "scorer/excluded_words.h"
#include "scorer/mix/trim.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    const char *source = NULL, *chosen_path = NULL, *excluded_path = NULL, *prefix = NULL;
    uint64_t part = 0, memory_bytes = DEFAULT_TASK_MEMORY;
    const struct option_spec options[] = {
        {"--description PREFIX", OPTION_TEXT, &source, REQUIRED, "of the whole model"},
        {"--chosen FILE", OPTION_TEXT, &chosen_path, REQUIRED,
         "from choose-vocabulary, or PREFIX.words"},
        {"--excluded FILE", OPTION_TEXT, &excluded_path, OPTIONAL, "from find-excluded, of those"},
        {"--part N", OPTION_NUMBER, &part, OPTIONAL, "to write; part 0 has the words too (0)"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "this task's share (512M)"},
        {"--output PREFIX", OPTION_TEXT, &prefix, REQUIRED, "of the trimmed description"},
    };
    const struct command_spec command = {
        .usage = "trim-model --description PREFIX --chosen FILE --output PREFIX [FLAGS]",
        .summary = "Writes one part of a back-off model, closed to a vocabulary.",
        .example = "trim-model --description mixed --chosen chosen --output trimmed",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct description model = description_open(source);
    options_check_range("--part", part, 0, model.settings.part_count - 1);
    struct vocabulary chosen = vocabulary_open(chosen_path);
    uint64_t *excluded = excluded_path ? excluded_words_read(excluded_path, &chosen) : NULL;
    trim_write(&(struct trim_settings){&model, &chosen, excluded, prefix, part, memory_bytes});
    free(excluded);
    vocabulary_close(&chosen);
    description_close(&model);
    return 0;
}
