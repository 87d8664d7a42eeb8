#include "query/directory/directory.h"

#include "common/bit_set.h"
#include "common/database/schema.h"
#include "common/job/results_lock.h"
#include "common/model/smoothing_names.h"
#include "common/text/icu_words.h"
#include "lib/model/listing.h"
#include "query/directory/capped_tables.h"
#include "query/directory/suggest.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static struct database open_database(const struct directory *directory, const char *name,
                                     uint32_t application_id)
{
    const char *place = directory->request.path;
    char *path = format_string("%s/%s", place, name);
    if (access(path, F_OK) != 0 && errno == ENOENT)
        fail("the model in %s has no %s, which queries need; %s, or build it with --pack FILE and "
             "give --model that file",
             place, name,
             directory->settings.order > MAX_TABLE_ORDER ? "lower its --order to 5"
                                                         : "build it again without --no-sqlite");
    free(path);
    return database_open(place, name, application_id, directory->settings.model_id);
}

/* A run swaps its results under the lock, and files that are open stay whole. */
static void open_files(struct directory *directory)
{
    const char *path = directory->request.path;
    const int lock = results_lock_for_reading(path);
    directory->settings =
        model_json_read(path, "or build one with: spillgram --input FILE --out-dir DIR");
    directory->counts = open_database(directory, "counts.sqlite", COUNTS_APPLICATION_ID);
    directory->normalized =
        open_database(directory, "normalized.sqlite", NORMALIZED_APPLICATION_ID);
    if (directory->request.wants_capped_tables && directory->settings.caps_tables)
        directory->model.capped_tables = capped_tables_open(path, directory->settings.order);
    if (lock >= 0)
        close(lock);
}

static void read_settings(struct directory *directory)
{
    const struct database *database = &directory->normalized;
    sqlite3_stmt *row =
        database_prepare(database, "SELECT smoothing, ngram_order, vocabulary_size FROM settings "
                                   "WHERE smoothing IN ('kn', 'mkn', 'legacy')");
    database_need_row(database, row);
    uint64_t order = column_number(row, 1), size = column_number(row, 2);
    if (order < MIN_ORDER || order > MAX_TABLE_ORDER || size > MAX_WORDS)
        database_fail_damaged(database, "its settings are impossible");
    directory->smoothing = smoothing_named((const char *)sqlite3_column_text(row, 0));
    directory->model.order = (unsigned)order;
    directory->model.last_word = (word_id)size;
    sqlite3_finalize(row);
}

static void read_discounts(struct directory *directory)
{
    sqlite3_stmt *row =
        database_prepare(&directory->normalized, "SELECT n, d1, d2, d3, adjusted FROM discounts");
    while (database_next_row(&directory->normalized, row)) {
        uint64_t order = column_number(row, 0), kind = column_number(row, 4);
        if (order > directory->model.order || kind >= COUNT_KINDS)
            database_fail_damaged(&directory->normalized, "its discounts are impossible");
        for (int count = 1; count <= DISCOUNT_CLASSES; count++)
            directory->discounts[order][kind].by_count[count] = sqlite3_column_double(row, count);
    }
    sqlite3_finalize(row);
}

static void bar_listed(struct directory *directory, const json_t *words)
{
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        if (json_object_set_new(directory->barred_words, word, json_true()) == 0)
            bit_set_add(directory->barred, words_find(&directory->model, text_of(word)));
    }
}

static void bar_words(struct directory *directory)
{
    struct model *model = &directory->model;
    directory->barred = bit_set_create(model->last_word);
    const word_id markers[] = {model->start, model->end, model->unknown, model->skip};
    for (size_t i = 0; i < LENGTH_OF(markers); i++)
        bit_set_add(directory->barred, markers[i]);
    directory->barred_words = json_object();
    bar_listed(directory, directory->settings.excluded_words);
    bar_listed(directory, directory->settings.offensive_words);
}

static void count_words(struct directory *directory)
{
    struct model *model = &directory->model;
    const struct level *unigrams = level_get(directory, (struct context){0}, RAW_COUNTS);
    const uint64_t unknown_words = words_get(model, model->unknown)->count;
    model->corpus_words = unigrams->support + unknown_words;
    const uint64_t uncounted_markers = 1 + (unknown_words == 0); /* <s>, and often <unk> */
    directory->has_uncounted_words =
        unigrams->follower_count + uncounted_markers < model->last_word;
}

static bool is_barred(struct model *model, struct text word, word_id id)
{
    const struct directory *directory = directory_of(model);
    if (id != model->unknown)
        return bit_set_has(directory->barred, id);
    char buffer[TEXT_FOLDED_BYTES];
    word = spillgram_barred_form(directory->settings.text, word, buffer);
    return json_object_getn(directory->barred_words, word.bytes, word.length);
}

static struct model *open_twin(struct model *model)
{
    struct model *twin = directory_open(&directory_of(model)->request);
    if (json_equal(directory_of(twin)->settings.root, directory_of(model)->settings.root))
        return twin;
    model_close(twin);
    return NULL;
}

static void close_directory(struct model *model)
{
    struct directory *directory = directory_of(model);
    database_close(&directory->counts);
    database_close(&directory->normalized);
    capped_tables_close(model->capped_tables);
    model_json_free(&directory->settings);
    json_decref(directory->barred_words);
    free(directory->barred);
    free(directory);
}

static const struct model_calls CALLS = {.find = words_find,
                                         .entry = words_get,
                                         .is_barred = is_barred,
                                         .probability = probability_of,
                                         .suggest = suggest_from_directory,
                                         .held_context = probability_held_context,
                                         .lengthen = probability_lengthen,
                                         .visit_keypad = words_visit_keypad,
                                         .score_texts = probability_score_texts,
                                         .open_twin = open_twin,
                                         .close = close_directory};

struct model *directory_open(const struct model_request *request)
{
    struct directory *directory = allocate(1, sizeof *directory);
    directory->request = *request;
    open_files(directory);
    struct model *model = &directory->model;
    model->calls = &CALLS;
    model->path = request->path;
    model->text = directory->settings.text;
    model->default_top = max_u64(1, (uint64_t)directory->settings.max_followers);
    model->most_shown = model->default_top;
    model->usual_case = directory->settings.usual_case;
    model->cache = cache_create(request->cache_bytes);
    read_settings(directory);
    read_discounts(directory);
    words_prepare(directory);
    model_finish_opening(model);
    text_reader_cut_as_corpus(&model->reader);
    if (model->unknown == NO_WORD)
        database_fail_damaged(&directory->counts, "a row is missing");
    bar_words(directory);
    count_words(directory);
    return model;
}
