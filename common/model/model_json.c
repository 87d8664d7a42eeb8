#include "common/model/model_json.h"

#include "common/files.h"
#include "common/grams/gram.h"
#include "common/memory.h"
#include "common/text/tokenizer.h"

#include <errno.h>
#include <stdlib.h>

/* Under mkn it has no effect, but is part of the model's id. */
#define DEFAULT_DISCOUNT 0.75

static _Noreturn void fail_unreadable(const char *path, const char *cause)
{
    fail("%s is damaged (%s); copy it again, or build the model again", path, cause);
}

static json_t *load(const char *directory, const char *path, const char *alternative)
{
    size_t length;
    char *text = read_whole_file(path, &length);
    if (!text && errno == ENOENT)
        fail(
            "'%s' holds no finished model (no model.json); give --model the --out-dir of a run, %s",
            directory, alternative);
    if (!text)
        fail_errno("cannot read %s", path);
    json_error_t error;
    json_t *root = json_loadb(text, length, 0, &error);
    if (!root)
        fail_unreadable(path, error.text);
    if (json_integer_value(json_object_get(root, "version")) > MODEL_JSON_VERSION)
        fail("%s was written by a newer spillgram; use a newer one to read it", path);
    free(text);
    return root;
}

struct model_json model_json_read(const char *directory, const char *alternative)
{
    char *path = format_string("%s/model.json", directory);
    struct model_json model = {.root = load(directory, path, alternative)};
    const char *letter_case, *tokenizer, *text_settings = NULL;
    json_t *discount;
    json_error_t error;
    json_int_t order;
    if (json_unpack_ex(model.root, &error, 0, "{ss sI ss s?s ss so sI sI sI ss s[]}", "model_id",
                       &model.model_id, "order", &order, "tokenizer", &tokenizer, "text_settings",
                       &text_settings, "smoothing", &model.smoothing, "discount", &discount,
                       "max_followers", &model.max_followers, "min_bigram_count",
                       &model.min_bigram_count, "min_ngram_count", &model.min_ngram_count, "case",
                       &letter_case, "excluded_words") != 0)
        fail_unreadable(path, error.text);
    if (order < MIN_ORDER || order > MAX_ORDER)
        fail_unreadable(path, "its order is impossible");
    model.order = (unsigned)order;
    /* Format 1 names only the tokenizer, which then has its first rules. */
    model.text = text_settings_from(text_settings ? text_settings : tokenizer, path);
    model.discount = json_is_number(discount) ? json_number_value(discount) : DEFAULT_DISCOUNT;
    model.usual_case = strcmp(letter_case, "usual") == 0;
    model.caps_tables = json_integer_value(json_object_get(model.root, "max_size")) > 0;
    model.excluded_words = json_object_get(model.root, "excluded_words");
    model.offensive_words = json_object_get(model.root, "offensive_words");
    free(path);
    return model;
}

void model_json_free(struct model_json *model)
{
    json_decref(model->root);
}
