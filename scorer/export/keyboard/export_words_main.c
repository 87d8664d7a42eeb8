#include "scorer/export/keyboard/words_tsv.h"

int main(int argc, char **argv)
{
    static struct listing_flags listing = LISTING_DEFAULTS;
    struct export_file file = {0};
    const struct option_spec options[] = {LISTING_OPTIONS(listing), EXPORT_FILE_OPTIONS(file)};
    const struct command_spec command = {
        .usage = "export-words (--description PREFIX | --vocabulary FILE) --output FILE [FLAGS]",
        .summary = "Writes each word and its count, commonest first.",
        .example = "export-words --vocabulary vocabulary --output words.tsv",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    words_tsv_write(&listing, &file);
    return 0;
}
