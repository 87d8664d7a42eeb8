#include "common/options.h"
#include "common/task_report.h"
#include "scorer/excluded_words.h"

#include <inttypes.h>

int main(int argc, char **argv)
{
    static struct string_list lists;
    const char *vocabulary_path = NULL, *path = NULL, *tokenizer = "words";
    bool are_offensive = false;
    const struct option_spec options[] = {
        {"--words FILE...", OPTION_LIST, &lists, REQUIRED, "one word a line"},
        {"--vocabulary FILE", OPTION_TEXT, &vocabulary_path, REQUIRED, "from merge-vocabulary"},
        {"--tokenizer SETTINGS", OPTION_TEXT, &tokenizer, OPTIONAL,
         "as the text was counted (words)"},
        {"--offensive", OPTION_FLAG, &are_offensive, OPTIONAL, "report them as offensive words"},
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "for score and the exports"},
    };
    const struct command_spec command = {
        .usage = "find-excluded --words FILE --vocabulary FILE --output FILE [FLAGS]",
        .summary = "Looks up the words that must never be suggested.",
        .example = "find-excluded --words rude.txt --vocabulary vocabulary --output excluded",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct vocabulary vocabulary = vocabulary_open(vocabulary_path);
    const struct list_tally tally = excluded_words_write(
        path, lists, text_settings_from(tokenizer, "--tokenizer"), &vocabulary);
    task_report_add_total(are_offensive ? "offensive_words" : "excluded_words", tally.found);
    if (tally.found == 0 && !are_offensive)
        task_report_add_warning(
            "none of the %" PRIu64 " words in --exclude-words occurs in the text", tally.listed);
    vocabulary_close(&vocabulary);
    task_report_print();
    return 0;
}
