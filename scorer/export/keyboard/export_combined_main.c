#include "scorer/export/keyboard/combined.h"

int main(int argc, char **argv)
{
    static struct combined_settings settings = {
        .listing = LISTING_DEFAULTS,
        .locale = "en",
        .limits = {.max_followers = 100, .max_bigrams = 80000}};
    const struct option_spec options[] = {
        LISTING_OPTIONS(settings.listing),
        {"--max-followers K", OPTION_NUMBER, &settings.limits.max_followers, OPTIONAL,
         "for a word (100)"},
        {"--max-bigrams N", OPTION_NUMBER, &settings.limits.max_bigrams, OPTIONAL,
         "in all (80000)"},
        {"--locale TAG", OPTION_TEXT, &settings.locale, OPTIONAL, "such as en_US (en)"},
        {"--date SECONDS", OPTION_NUMBER, &settings.date, OPTIONAL,
         "for the header, since 1970 (0)"},
        EXPORT_FILE_OPTIONS(settings.file),
    };
    const struct command_spec command = {
        .usage = "export-combined --description PREFIX --output FILE [FLAGS]",
        .summary = "Writes the word list, with bigrams, that Android keyboards compile.",
        .example = "export-combined --description described/bigrams --output en.combined",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--max-followers", settings.limits.max_followers, 1, INT64_MAX);
    if (!settings.listing.description)
        fail_usage("--description is required");
    combined_write(&settings);
    return 0;
}
