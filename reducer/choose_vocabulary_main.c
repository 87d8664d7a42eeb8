#include "common/lexicon/word_choice.h"
#include "common/model/merged_model.h"

int main(int argc, char **argv)
{
    static struct word_choice choice;
    const char *seen_path = NULL, *path = NULL, *tokenizer = "words";
    uint64_t memory_bytes = DEFAULT_TASK_MEMORY;
    const struct option_spec options[] = {
        WORD_CHOICE_OPTIONS(choice),
        {"--seen FILE", OPTION_TEXT, &seen_path, OPTIONAL, "the vocabulary of the whole text"},
        {"--tokenizer SETTINGS", OPTION_TEXT, &tokenizer, OPTIONAL, "of the text (words)"},
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "for count and merge-vocabulary"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "this task's share (512M)"},
    };
    const struct command_spec command = {
        .usage = "choose-vocabulary --output FILE [FLAGS]",
        .summary = "Chooses the words that are not counted as <unk>.",
        .example = "choose-vocabulary --seen survey/seen --vocab-size 64000 --output chosen",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct vocabulary seen = seen_path ? vocabulary_open(seen_path) : (struct vocabulary){0};
    struct word_collector collector = {.settings = text_settings_from(tokenizer, "--tokenizer"),
                                       .memory_bytes = memory_bytes};
    word_choice_write(&choice, collector, &seen, path);
    if (seen_path)
        vocabulary_close(&seen);
    return 0;
}
