#include "scorer/import/model_directory.h"

#include "common/files.h"
#include "common/grams/gram.h"
#include "common/memory.h"
#include "common/model/smoothing_names.h"
#include "common/text/tokenizer.h"

#include <errno.h>
#include <stdlib.h>

enum {
    NEWEST_VERSION = 1
};

/* Under mkn it has no effect, but is part of the model's id. */
#define DEFAULT_DISCOUNT 0.75

static json_t *load_json(const char *directory, const char *path)
{
    size_t length;
    char *text = read_whole_file(path, &length);
    if (!text && errno == ENOENT)
        fail("%s holds no finished model (no model.json); give --model the --out-dir of a run, a "
             "pack or an ARPA file",
             directory);
    if (!text)
        fail_errno("cannot read %s", path);
    json_error_t error;
    json_t *root = json_loadb(text, length, 0, &error);
    if (!root)
        fail("%s is damaged (%s); copy it again, or build the model again", path, error.text);
    if (json_integer_value(json_object_get(root, "version")) > NEWEST_VERSION)
        fail("%s was written by a newer spillgram; use a newer one to read it", path);
    free(text);
    return root;
}

static void check_usable(const struct model_directory *model, const char *directory)
{
    if (smoothing_named(model->smoothing) == SMOOTHING_LEGACY)
        fail("the model in %s has legacy scores, which are no probabilities; build it with "
             "--smoothing kn or mkn",
             directory);
    if (model->text.kind == TOKENIZER_LEGACY)
        fail("the model in %s has no sentence markers; build it with --tokenizer words or "
             "whitespace",
             directory);
}

struct model_directory model_directory_read(const char *directory)
{
    char *path = format_string("%s/model.json", directory);
    struct model_directory model = {.root = load_json(directory, path)};
    const char *tokenizer, *text_settings = NULL;
    json_t *discount;
    json_error_t error;
    int order;
    if (json_unpack_ex(model.root, &error, 0, "{ss si ss s?s ss so sI sI ss so}", "model_id",
                       &model.model_id, "order", &order, "tokenizer", &tokenizer, "text_settings",
                       &text_settings, "smoothing", &model.smoothing, "discount", &discount,
                       "max_followers", &model.max_followers, "min_bigram_count",
                       &model.min_bigram_count, "case", &model.letter_case, "excluded_words",
                       &model.excluded_words) != 0 ||
        order < MIN_ORDER || order > MAX_ORDER)
        fail("%s is damaged (%s); copy it again, or build the model again", path,
             *error.text ? error.text : "its order is impossible");
    model.offensive_words = json_object_get(model.root, "offensive_words");
    model.order = (unsigned)order;
    model.text = text_settings_from(text_settings ? text_settings : tokenizer, path);
    model.discount = json_is_number(discount) ? json_number_value(discount) : DEFAULT_DISCOUNT;
    check_usable(&model, directory);
    char *counts = format_string("%s/counts.sqlite", directory);
    struct stat status;
    if (model.order <= MAX_TABLE_ORDER && stat(counts, &status) == 0)
        model.database_bytes = max_u64(1, (uint64_t)status.st_size);
    free(counts);
    free(path);
    return model;
}

void model_directory_free(struct model_directory *model)
{
    json_decref(model->root);
}
