#include "query/model.h"

#include "common/bit_set.h"
#include "common/database/schema.h"
#include "common/model/smoothing_names.h"
#include "common/model/vocabulary.h"
#include "query/words.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    MANIFEST_VERSION = 1,
};

static bool holds(const char *directory, const char *name)
{
    char *path = format_string("%s/%s", directory, name);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        fail_errno("cannot read %s", path);
    free(path);
    return exists;
}

static void check_files(const char *directory)
{
    struct stat status;
    if (stat(directory, &status) == 0 && !S_ISDIR(status.st_mode))
        fail("%s is a file, not a model; give --model the directory that holds the model's files",
             directory);
    if (!*directory || !holds(directory, "model.json"))
        fail(
            "'%s' holds no finished model (no model.json); give --model the --out-dir of a run, or "
            "build one with: spillgram --input FILE --out-dir DIR",
            directory);
    const char *const databases[] = {"counts.sqlite", "normalized.sqlite"};
    for (size_t i = 0; i < LENGTH_OF(databases); i++)
        if (!holds(directory, databases[i]))
            fail(
                "the model in %s has no %s, which queries need; build it again without --no-sqlite",
                directory, databases[i]);
}

/* model.json. The strings and the list belong to `root`. */
struct manifest {
    json_t *root, *excluded_words;
    const char *model_id, *letter_case;
    json_int_t max_followers, min_bigram_count, min_ngram_count;
};

static struct manifest read_manifest(const char *directory)
{
    char *path = format_string("%s/model.json", directory);
    FILE *file = fopen(path, "rbe");
    if (!file)
        fail_errno("cannot read %s", path);
    json_error_t error;
    struct manifest manifest = {.root = json_loadf(file, 0, &error)};
    fclose(file);
    if (json_integer_value(json_object_get(manifest.root, "version")) > MANIFEST_VERSION)
        fail("%s was written by a newer spillgram; use a newer one to read it", path);
    if (!manifest.root ||
        json_unpack_ex(manifest.root, &error, 0, "{s:s, s:I, s:I, s:I, s:s, s:o}", "model_id",
                       &manifest.model_id, "max_followers", &manifest.max_followers,
                       "min_bigram_count", &manifest.min_bigram_count, "min_ngram_count",
                       &manifest.min_ngram_count, "case", &manifest.letter_case, "excluded_words",
                       &manifest.excluded_words) != 0)
        fail("%s is damaged (%s); copy it again, or build the model again", path, error.text);
    free(path);
    return manifest;
}

static void read_settings(struct model *model)
{
    const struct database *database = &model->normalized;
    sqlite3_stmt *row = database_prepare(
        database, "SELECT tokenizer, smoothing, ngram_order, vocabulary_size FROM settings "
                  "WHERE tokenizer IN ('words', 'whitespace', 'legacy') "
                  "AND smoothing IN ('kn', 'mkn', 'legacy')");
    database_need_row(database, row);
    uint64_t order = column_number(row, 2), size = column_number(row, 3);
    if (order < MIN_ORDER || order > MAX_TABLE_ORDER || size > MAX_WORDS)
        database_fail_damaged(database, "its settings are impossible");
    model->tokenizer = tokenizer_kind_named((const char *)sqlite3_column_text(row, 0));
    model->smoothing = smoothing_named((const char *)sqlite3_column_text(row, 1));
    model->order = (unsigned)order;
    model->last_word = (word_id)size;
    sqlite3_finalize(row);
}

static void read_discounts(struct model *model)
{
    sqlite3_stmt *row =
        database_prepare(&model->normalized, "SELECT n, d1, d2, d3, adjusted FROM discounts");
    while (database_next_row(&model->normalized, row)) {
        uint64_t order = column_number(row, 0), kind = column_number(row, 4);
        if (order > model->order || kind >= COUNT_KINDS)
            database_fail_damaged(&model->normalized, "its discounts are impossible");
        for (int count = 1; count <= DISCOUNT_CLASSES; count++)
            model->discounts[order][kind].by_count[count] = sqlite3_column_double(row, count);
    }
    sqlite3_finalize(row);
}

static void find_markers(struct model *model)
{
    model->unknown = words_find(model, text_of(UNKNOWN_MARKER));
    if (model->unknown == NO_WORD)
        database_fail_damaged(&model->counts, "a row is missing");
    model->start = words_find(model, text_of(START_MARKER));
    model->end = words_find(model, text_of(END_MARKER));
    model->skip = words_find(model, text_of(SKIP_MARKER));
}

static void apply_manifest(struct model *model, const struct manifest *manifest)
{
    model->max_followers = max_u64(1, (uint64_t)manifest->max_followers);
    model->min_bigram_count = (uint64_t)manifest->min_bigram_count;
    model->min_ngram_count = (uint64_t)manifest->min_ngram_count;
    model->usual_case = strcmp(manifest->letter_case, "usual") == 0;

    model->barred = bit_set_create(model->last_word);
    const word_id markers[] = {model->start, model->end, model->unknown, model->skip};
    for (size_t i = 0; i < LENGTH_OF(markers); i++)
        bit_set_add(model->barred, markers[i]);
    for (size_t i = 0; i < json_array_size(manifest->excluded_words); i++) {
        const char *word = json_string_value(json_array_get(manifest->excluded_words, i));
        bit_set_add(model->barred, words_find(model, text_of(word ? word : "")));
    }
}

struct model *model_open(const char *directory, size_t cache_bytes)
{
    check_files(directory);
    struct manifest manifest = read_manifest(directory);
    struct model *model = allocate(1, sizeof *model);
    model->cache = cache_create(cache_bytes);
    model->counts =
        database_open(directory, "counts.sqlite", COUNTS_APPLICATION_ID, manifest.model_id);
    model->normalized =
        database_open(directory, "normalized.sqlite", NORMALIZED_APPLICATION_ID, manifest.model_id);
    model->first_word_from =
        database_prepare(&model->counts, "SELECT id, w FROM words WHERE w >= ? ORDER BY w");
    model->word_by_id = database_prepare(
        &model->counts, "SELECT w, ifnull(usual, w), count FROM words WHERE id = ?");
    read_settings(model);
    read_discounts(model);
    find_markers(model);
    apply_manifest(model, &manifest);
    json_decref(manifest.root);
    return model;
}

void model_close(struct model *model)
{
    database_close(&model->counts);
    database_close(&model->normalized);
    cache_free(model->cache);
    free(model->barred);
    free(model);
}
