#include "query/directory/model_json.h"

#include "common/memory.h"
#include "common/text/tokenizer.h"

#include <errno.h>
#include <stdlib.h>

enum {
    MODEL_JSON_VERSION = 1,
};

static void add_barred(struct model_json *settings, const char *key)
{
    const json_t *words = json_object_get(settings->root, key);
    for (size_t i = 0; i < json_array_size(words); i++)
        json_object_set_new(settings->barred_words, json_string_value(json_array_get(words, i)),
                            json_true());
}

static json_t *load(const char *directory, const char *path, json_error_t *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file && errno == ENOENT)
        fail("'%s' holds no finished model (no model.json); give --model the --out-dir of a run, "
             "or build one with: spillgram --input FILE --out-dir DIR",
             directory);
    if (!file)
        fail_errno("cannot read %s", path);
    json_t *root = json_loadf(file, 0, error);
    fclose(file);
    return root;
}

struct model_json model_json_read(const char *directory)
{
    char *path = format_string("%s/model.json", directory);
    json_error_t error;
    struct model_json settings = {load(directory, path, &error), .barred_words = json_object()};
    if (json_integer_value(json_object_get(settings.root, "version")) > MODEL_JSON_VERSION)
        fail("%s was written by a newer spillgram; use a newer one to read it", path);
    const char *letter_case, *tokenizer, *text_settings = NULL;
    if (!settings.root ||
        json_unpack_ex(settings.root, &error, 0, "{s:s, s:I, s:I, s:I, s:I, s:s, s:s, s?s, s:[]}",
                       "model_id", &settings.model_id, "order", &settings.order, "max_followers",
                       &settings.max_followers, "min_bigram_count", &settings.min_bigram_count,
                       "min_ngram_count", &settings.min_ngram_count, "case", &letter_case,
                       "tokenizer", &tokenizer, "text_settings", &text_settings,
                       "excluded_words") != 0)
        fail("%s is damaged (%s); copy it again, or build the model again", path, error.text);
    /* Format 1 names only the tokenizer, which then has its first rules. */
    settings.text = text_settings_from(text_settings ? text_settings : tokenizer, path);
    settings.usual_case = strcmp(letter_case, "usual") == 0;
    settings.caps_tables = json_integer_value(json_object_get(settings.root, "max_size")) > 0;
    add_barred(&settings, "excluded_words");
    add_barred(&settings, "offensive_words");
    free(path);
    return settings;
}

void model_json_free(struct model_json *settings)
{
    json_decref(settings->root);
    json_decref(settings->barred_words);
}
