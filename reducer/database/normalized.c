#include "reducer/database/normalized.h"

#include "reducer/database/btree.h"
#include "reducer/database/keypad_index.h"
#include "reducer/database/schema.h"
#include "reducer/database/summaries.h"

/* `adjusted` in `discounts` and `contexts` is an enum count_kind. A context's words are those of
 * counts.sqlite, with 0 for each that it lacks; the empty context is the unigram level. */
static const char TABLES[] =
    "CREATE TABLE cont_p(w TEXT PRIMARY KEY, p REAL) WITHOUT ROWID;"
    "CREATE TABLE bigram_ctx(ctx TEXT PRIMARY KEY, total INTEGER, distinct_n INTEGER)\n"
    "  WITHOUT ROWID;"
    "CREATE TABLE settings(tokenizer TEXT, smoothing TEXT, ngram_order INTEGER,\n"
    "  vocabulary_size INTEGER);"
    "CREATE TABLE discounts(n INTEGER, adjusted INTEGER, d1 REAL, d2 REAL, d3 REAL);"
    "CREATE TABLE grams1(next INTEGER PRIMARY KEY, count INTEGER, adjusted INTEGER);"
    "CREATE TABLE contexts(n INTEGER, c1 INTEGER, c2 INTEGER, c3 INTEGER, c4 INTEGER,\n"
    "  adjusted INTEGER, summary INTEGER, PRIMARY KEY (n, c1, c2, c3, c4, adjusted)) WITHOUT ROWID;"
    "CREATE TABLE summaries(id INTEGER PRIMARY KEY, total INTEGER, at_least_1 INTEGER,\n"
    "  at_least_2 INTEGER, at_least_3 INTEGER, support INTEGER, floor INTEGER, frequent BLOB);"
    "CREATE TABLE keypad(code INTEGER, word INTEGER, PRIMARY KEY (code, word)) WITHOUT ROWID;";

static void load_settings(struct page_file *file, const struct merged_model *model,
                          enum tokenizer_kind tokenizer)
{
    struct btree *table = btree_create(file, "settings", BTREE_TABLE);
    struct sql_value row[] = {
        sql_text(text_of(tokenizer_kind_name(tokenizer))),
        sql_text(text_of(smoothing_name((enum smoothing)model->totals.summary->smoothing))),
        sql_integer(model->order), sql_integer(model->vocabulary.size)};
    btree_add_row(table, row, LENGTH_OF(row));
    btree_finish(table);
}

/* Only queries use a model of order 1, so nothing has estimated its discounts yet. */
static struct discounts raw_unigram_discounts(const struct merged_model *model)
{
    struct discounts discounts = model->totals.summary->discounts[MIN_ORDER][RAW_COUNTS];
    if (model->totals.summary->smoothing == SMOOTHING_MKN) {
        struct count_histogram histogram = {{0}};
        for (word_id word = 1; word <= model->vocabulary.size; word++)
            count_histogram_add(&histogram, summaries_unigram_count(model, word, RAW_COUNTS));
        discounts_estimate(&histogram, &discounts);
    }
    return discounts;
}

static void load_discounts(struct page_file *file, const struct merged_model *model)
{
    struct btree *table = btree_create(file, "discounts", BTREE_TABLE);
    for (unsigned order = 1; order <= model->order; order++) {
        for (enum count_kind kind = RAW_COUNTS; kind <= summaries_last_kind(model, order); kind++) {
            struct discounts discounts = order == 1 && kind == RAW_COUNTS
                                             ? raw_unigram_discounts(model)
                                             : model->totals.summary->discounts[order][kind];
            struct sql_value row[] = {
                sql_integer(order), sql_integer(kind), sql_real(discounts.by_count[1]),
                sql_real(discounts.by_count[2]), sql_real(discounts.by_count[3])};
            btree_add_row(table, row, LENGTH_OF(row));
        }
    }
    btree_finish(table);
}

static void load_unigrams(struct page_file *file, const struct merged_model *model)
{
    struct btree *counts = btree_create(file, "grams1", BTREE_TABLE);
    struct btree *shares = btree_create(file, "cont_p", BTREE_INDEX);
    const double distinct_bigrams = count_as_real(model->totals.summary->grams[2]);
    for (word_id word = 1; word <= model->vocabulary.size; word++) {
        uint64_t continuations = summaries_unigram_count(model, word, ADJUSTED_COUNTS);
        struct sql_value row[] = {sql_null(),
                                  sql_integer(summaries_unigram_count(model, word, RAW_COUNTS)),
                                  sql_integer(continuations)};
        btree_add_row(counts, row, LENGTH_OF(row));
        if (continuations > 0) {
            struct sql_value share[] = {sql_text(vocabulary_word(&model->vocabulary, word)),
                                        sql_real(count_as_real(continuations) / distinct_bigrams)};
            btree_add_key(shares, share, LENGTH_OF(share));
        }
    }
    btree_finish(counts);
    btree_finish(shares);
}

void normalized_load(const struct merged_model *model, enum tokenizer_kind tokenizer,
                     const char *path)
{
    struct page_file *file =
        schema_create_database(path, NORMALIZED_APPLICATION_ID, TABLES, model->shards);
    load_settings(file, model, tokenizer);
    load_discounts(file, model);
    load_unigrams(file, model);
    keypad_index_load(file, &model->vocabulary, model->memory_bytes / 2);
    summaries_load(file, model);
    page_file_commit(file);
}
