#include "scorer/export/keyboard/presage.h"

int main(int argc, char **argv)
{
    static struct presage_settings settings = {.listing = LISTING_DEFAULTS, .order = 3};
    const struct option_spec options[] = {
        LISTING_OPTIONS(settings.listing),
        {"--shards PREFIX...", OPTION_LIST, &settings.shards, OPTIONAL,
         "with --vocabulary, in order"},
        {"--order N", OPTION_NUMBER, &settings.order, OPTIONAL, "as they were counted (3)"},
        {"--output FILE", OPTION_TEXT, &settings.path, REQUIRED, "the database"},
    };
    const struct command_spec command = {
        .usage = "export-presage (--description PREFIX | --vocabulary FILE --shards PREFIX...) "
                 "--output FILE",
        .summary = "Writes the database of Presage's n-gram predictor.",
        .example = "export-presage --vocabulary vocabulary --shards shards/0 --output en.db",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--order", settings.order, MIN_ORDER, MAX_ORDER);
    if (settings.listing.vocabulary && !settings.shards.count)
        fail_usage("--vocabulary needs --shards");
    presage_write(&settings);
    return 0;
}
