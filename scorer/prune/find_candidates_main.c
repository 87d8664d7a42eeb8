#include "common/task_report.h"
#include "scorer/excluded_words.h"
#include "scorer/prune/candidates.h"

#include <stdlib.h>

static enum word_rule word_rule_named(const char *name)
{
    static const char *const names[] = {
        [WORDS_ALL] = "all", [WORDS_IF_ROOM] = "if-room", [WORDS_BY_COUNT] = "by-count"};
    for (size_t rule = 0; rule < LENGTH_OF(names); rule++)
        if (strcmp(name, names[rule]) == 0)
            return (enum word_rule)rule;
    fail_usage("--words takes all, if-room or by-count, not '%s'", name);
}

int main(int argc, char **argv)
{
    static struct prune_source_flags flags;
    static struct string_list inputs, thresholds;
    struct candidate_settings settings = {0};
    const char *excluded_path = NULL, *word_rule = "if-room";
    const struct option_spec options[] = {
        PRUNE_SOURCE_OPTIONS(flags),
        {"--input NAME...", OPTION_LIST, &inputs, REQUIRED,
         "the prefixes of shards, or the files of expect-counts"},
        {"--max-ngrams N", OPTION_NUMBER, &settings.most_ngrams, REQUIRED, "the most to be kept"},
        {"--words RULE", OPTION_TEXT, &word_rule, OPTIONAL, "all, if-room or by-count (if-room)"},
        {"--prune T...", OPTION_LIST, &thresholds, OPTIONAL, "count cut-offs by order"},
        {"--excluded FILE", OPTION_TEXT, &excluded_path, OPTIONAL, "from find-excluded"},
        {"--for-small-pack", OPTION_FLAG, &settings.is_for_small_pack, OPTIONAL,
         "weigh suggestions and bytes too"},
        {"--with-words", OPTION_FLAG, &settings.writes_words, OPTIONAL, "for one of the parts"},
        {"--output PREFIX", OPTION_TEXT, &settings.prefix, REQUIRED, "for rank-ngrams"},
    };
    const struct command_spec command = {
        .usage = "find-candidates SOURCE --input NAME... --max-ngrams N --output PREFIX [FLAGS]",
        .summary = "Works out what each n-gram gains over backing off.",
        .example = "find-candidates --vocabulary vocabulary --totals totals --input shards/0 "
                   "--max-ngrams 750000 --with-words --output candidates",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    settings.word_rule = word_rule_named(word_rule);
    settings.cutoffs = cutoffs_parse(thresholds);
    struct prune_source source;
    prune_source_open(&source, &flags);
    uint64_t *excluded =
        excluded_path ? excluded_words_read(excluded_path, source.vocabulary) : NULL;
    settings.cutoffs.excluded = excluded;
    if (source.is_counted)
        candidates_from_shards(&source, inputs, &settings);
    else
        candidates_from_tree(&source, &inputs, &settings);
    free(excluded);
    prune_source_close(&source);
    task_report_print();
    return 0;
}
