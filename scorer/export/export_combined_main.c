#include "scorer/export/combined.h"

int main(int argc, char **argv)
{
    static struct combined_settings settings = {.suggestions = SUGGESTION_DEFAULTS, .locale = "en"};
    const struct option_spec options[] = {
        MERGED_MODEL_OPTIONS(settings.model),
        SUGGESTION_OPTIONS(settings.suggestions),
        {"--locale TAG", OPTION_TEXT, &settings.locale, OPTIONAL, "such as en_US (en)"},
        {"--max-words N", OPTION_NUMBER, &settings.max_words, OPTIONAL,
         "keep only the commonest words"},
        {"--date SECONDS", OPTION_NUMBER, &settings.date, OPTIONAL,
         "for the header, since 1970 (0)"},
        {"--gzip", OPTION_FLAG, &settings.gzip, OPTIONAL, "compress it"},
        {"--output FILE", OPTION_TEXT, &settings.path, REQUIRED, "the word list"},
    };
    const struct command_spec command = {
        .usage = "export-combined --vocabulary FILE --totals FILE --shards PREFIX... --output FILE "
                 "[FLAGS]",
        .summary = "Writes the word list, with bigrams, that Android keyboards compile.",
        .example = "export-combined --vocabulary vocabulary --totals totals --shards shards/0 "
                   "--output en.combined",
        .options = options,
        .option_count = LENGTH_OF(options)};
    options_parse(&command, argc, argv);
    suggestion_flags_check(&settings.suggestions);
    combined_write(&settings);
    return 0;
}
