#include "scorer/export/combined.h"

int main(int argc, char **argv)
{
    static struct combined_settings settings = {
        .suggestions = SUGGESTION_DEFAULTS, .locale = "en", .memory_bytes = 512 << 20};
    const struct option_spec options[] = {
        {"--description PREFIX", OPTION_TEXT, &settings.description, REQUIRED,
         "of a back-off model"},
        {"--max-followers K", OPTION_NUMBER, &settings.suggestions.max_followers, OPTIONAL,
         "for a word (10)"},
        {"--excluded FILE", OPTION_TEXT, &settings.suggestions.excluded_path, OPTIONAL,
         "from find-excluded"},
        {"--memory SIZE", OPTION_SIZE, &settings.memory_bytes, OPTIONAL,
         "this task's share (512M)"},
        {"--locale TAG", OPTION_TEXT, &settings.locale, OPTIONAL, "such as en_US (en)"},
        {"--max-words N", OPTION_NUMBER, &settings.max_words, OPTIONAL,
         "keep only the commonest words"},
        {"--date SECONDS", OPTION_NUMBER, &settings.date, OPTIONAL,
         "for the header, since 1970 (0)"},
        EXPORT_FILE_OPTIONS(settings.file),
    };
    const struct command_spec command = {
        .usage = "export-combined --description PREFIX --output FILE [FLAGS]",
        .summary = "Writes the word list, with bigrams, that Android keyboards compile.",
        .example = "export-combined --description described/bigrams --output en.combined",
        .options = options,
        .option_count = LENGTH_OF(options)};
    options_parse(&command, argc, argv);
    suggestion_flags_check(&settings.suggestions);
    combined_write(&settings);
    return 0;
}
