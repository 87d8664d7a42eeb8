/* Tells convert and mix what they need to declare their tasks. The first line is the tokenizer's
 * settings that all models share. Then each has a line: its kind, its order, its size in bytes, its
 * letter case, and for a directory its smoothing, discount, numbers of excluded and of offensive
 * words, --max-followers and --min-bigram-count. */
#include "common/backoff/arpa_reader.h"
#include "common/text/tokenizer.h"
#include "scorer/import/kept_work.h"
#include "scorer/import/pack_import.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct shared_tokenizer {
    struct text_settings settings;
    const char *source; /* NULL until a model has one */
};

/* English has no rules of its own. */
static const char *language_rules(const struct text_settings *settings)
{
    return strcmp(settings->locale, "en") == 0 ? "" : settings->locale;
}

static void share_tokenizer(struct shared_tokenizer *shared, struct text_settings own,
                            const char *name)
{
    const struct text_settings *first = &shared->settings;
    char one[TEXT_SETTINGS_BYTES], other[TEXT_SETTINGS_BYTES];
    if (shared->source) {
        spillgram_text_settings_format(first, one);
        spillgram_text_settings_format(&own, other);
        if (own.kind != first->kind || own.keep_case != first->keep_case ||
            own.emoji != first->emoji || strcmp(language_rules(&own), language_rules(first)) != 0)
            fail("the models have different tokenizers, so their words do not match: %s has %s and "
                 "%s has %s; build them with the same --tokenizer, --locale, --case and --emoji",
                 shared->source, one, name, other);
        if (own.rules != first->rules)
            warning("%s and %s have different versions of one tokenizer (%s and %s); text is cut "
                    "by the newer",
                    shared->source, name, one, other);
    }
    if (!shared->source || own.rules > first->rules)
        *shared = (struct shared_tokenizer){own, name};
}

static uint64_t size_of_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        fail_errno("cannot read %s", path);
    return (uint64_t)status.st_size;
}

static char *inspect_directory(const char *name, const char *path, struct shared_tokenizer *shared)
{
    struct model_json model = model_directory_read(path);
    uint64_t bytes = model_directory_database_bytes(path, &model);
    if (bytes == 0) {
        struct kept_work work;
        kept_work_open(&work, path, &model);
        bytes = 2 * kept_work_bytes(&work); /* as a database would be */
        kept_work_close(&work);
    }
    share_tokenizer(shared, model.text, name);
    char *line =
        format_string("directory %u %" PRIu64 " %s %s %.15g %zu %zu %lld %lld", model.order, bytes,
                      model.usual_case ? "usual" : "lower", model.smoothing, model.discount,
                      json_array_size(model.excluded_words), json_array_size(model.offensive_words),
                      model.max_followers, model.min_bigram_count);
    model_json_free(&model);
    return line;
}

static char *inspect_file(const char *name, const char *path, struct shared_tokenizer *shared)
{
    spillgram_model *pack = pack_open_to_list(path, name);
    char *line;
    if (pack) {
        share_tokenizer(shared, *spillgram_model_text_settings(pack), name);
        line = format_string("pack %u %" PRIu64 " %s", spillgram_order(pack), size_of_file(path),
                             spillgram_shows_spellings(pack) ? "usual" : "lower");
        spillgram_close(pack);
    } else {
        struct arpa_reader *reader = arpa_reader_open(path, name);
        line = format_string("arpa %u %" PRIu64 " lower", reader->order, size_of_file(path));
        arpa_reader_close(reader);
    }
    return line;
}

int main(int argc, char **argv)
{
    static struct string_list paths, names;
    const char *tokenizer = NULL;
    const struct option_spec options[] = {
        {"--model MODEL...", OPTION_LIST, &paths, REQUIRED, "directories, packs or ARPA files"},
        {"--name TEXT...", OPTION_LIST, &names, OPTIONAL, "of each, for messages (its path)"},
        {"--tokenizer SETTINGS", OPTION_TEXT, &tokenizer, OPTIONAL,
         "if all are ARPA files (whitespace)"},
    };
    const struct command_spec command = {
        .usage = "inspect-models --model MODEL... [FLAGS]",
        .summary = "Prints the tokenizer that the models share, then each one's kind and order.",
        .example = "inspect-models --model model lm.arpa",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct shared_tokenizer shared = {tokenizer ? text_settings_from(tokenizer, "--tokenizer")
                                                : text_settings_named("whitespace"),
                                      NULL};
    const enum tokenizer_kind given_kind = shared.settings.kind;
    char **lines = allocate(paths.count, sizeof *lines), settings[TEXT_SETTINGS_BYTES];
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i], *name = i < names.count ? names.items[i] : path;
        struct stat status;
        const bool is_directory = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
        lines[i] = (is_directory ? inspect_directory : inspect_file)(name, path, &shared);
    }
    spillgram_text_settings_format(&shared.settings, settings);
    if (tokenizer && given_kind != shared.settings.kind)
        fail_usage("%s was built with the tokenizer %s; --tokenizer is for ARPA files, so drop it",
                   shared.source, settings);
    puts(settings);
    for (size_t i = 0; i < paths.count; i++) {
        puts(lines[i]);
        free(lines[i]);
    }
    free(lines);
    finish_stdout();
    return 0;
}
