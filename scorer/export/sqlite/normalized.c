#include "scorer/export/sqlite/normalized.h"

#include "common/database/follower_row.h"
#include "common/database/schema.h"
#include "common/memory.h"
#include "common/model/smoothing_names.h"
#include "common/text/tokenizer.h"
#include "scorer/export/sqlite/keypad_index.h"
#include "scorer/export/sqlite/summaries.h"

#include <stdlib.h>

/* `adjusted` is an enum count_kind. */
static const char TABLES[] =
    "CREATE TABLE cont_p(w TEXT PRIMARY KEY, p REAL) WITHOUT ROWID;"
    "CREATE TABLE bigram_ctx(ctx TEXT PRIMARY KEY, total INTEGER, distinct_n INTEGER)\n"
    "  WITHOUT ROWID;"
    "CREATE TABLE settings(tokenizer TEXT, smoothing TEXT, ngram_order INTEGER,\n"
    "  vocabulary_size INTEGER, text_settings TEXT);"
    "CREATE TABLE discounts(n INTEGER, adjusted INTEGER, d1 REAL, d2 REAL, d3 REAL);"
    "CREATE TABLE keypad(code INTEGER, word INTEGER, PRIMARY KEY (code, word)) WITHOUT "
    "ROWID;" SUMMARY_TABLES;

static void load_settings(struct page_file *file, const struct merged_model *model,
                          const char *tokenizer)
{
    struct btree *table = btree_create(file, "settings", BTREE_TABLE);
    struct sql_value row[] = {
        sql_text(text_of(
            spillgram_tokenizer_kind_name(text_settings_from(tokenizer, "--tokenizer").kind))),
        sql_text(text_of(smoothing_name((enum smoothing)model->totals.summary->smoothing))),
        sql_integer(model->order), sql_integer(model->vocabulary.size),
        sql_text(text_of(tokenizer))};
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
        spillgram_discounts_estimate(&histogram, &discounts);
    }
    return discounts;
}

static void load_discounts(struct page_file *file, const struct merged_model *model)
{
    struct btree *table = btree_create(file, "discounts", BTREE_TABLE);
    for (unsigned order = 1; order <= model->order; order++) {
        for (enum count_kind kind = RAW_COUNTS; kind <= summaries_last_kind(model->shards, order);
             kind++) {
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

/* The followers of the empty context. */
static void load_unigrams(struct page_file *file, const struct merged_model *model)
{
    struct btree *table = btree_create(file, "followers1", BTREE_INDEX);
    const word_id last = model->vocabulary.size;
    for (word_id word = 1, first = NO_WORD; word <= last; first = word) {
        struct follower_counts followers[ROW_FOLLOWERS];
        size_t size = 0;
        for (; word <= last && size < ROW_FOLLOWERS; word++) {
            followers[size] =
                (struct follower_counts){{summaries_unigram_count(model, word, RAW_COUNTS),
                                          summaries_unigram_count(model, word, ADJUSTED_COUNTS)},
                                         word};
            size += followers[size].counts[RAW_COUNTS] > 0;
        }
        if (size > 0)
            follower_row_add(table, &first, 1, followers, size, digits_of(last), true);
    }
    btree_finish(table);
}

static void load_continuation_shares(struct page_file *file, const struct merged_model *model)
{
    struct btree *shares = btree_create(file, "cont_p", BTREE_INDEX);
    const double distinct_bigrams = count_as_real(model->totals.summary->grams[2]);
    for (word_id word = 1; word <= model->vocabulary.size; word++) {
        uint64_t continuations = summaries_unigram_count(model, word, ADJUSTED_COUNTS);
        if (continuations > 0) {
            struct sql_value share[] = {sql_text(vocabulary_word(&model->vocabulary, word)),
                                        sql_real(count_as_real(continuations) / distinct_bigrams)};
            btree_add_key(shares, share, LENGTH_OF(share));
        }
    }
    btree_finish(shares);
}

static void load_bigram_contexts(struct page_file *file, const struct merged_model *model)
{
    struct btree *table = btree_create(file, "bigram_ctx", BTREE_INDEX);
    struct shard_reader reader;
    struct follower_batch batch = {0};
    uint64_t total = 0, distinct = 0;
    shard_reader_open(&reader, model->shards, MIN_ORDER);
    while (follower_batch_read(&batch, &reader, MIN_ORDER)) {
        for (size_t i = 0; i < follower_batch_length(&batch, 0); i++)
            total += batch.followers[i].counts[RAW_COUNTS];
        distinct += follower_batch_length(&batch, 0);
        if (reader.pivot == batch.pivot)
            continue;
        struct sql_value row[] = {sql_text(vocabulary_word(&model->vocabulary, batch.pivot)),
                                  sql_integer(total), sql_integer(distinct)};
        btree_add_key(table, row, LENGTH_OF(row));
        total = distinct = 0;
    }
    shard_reader_close(&reader);
    btree_finish(table);
}

void normalized_load(const struct merged_model *model, const char *model_id, const char *tokenizer,
                     const char *path)
{
    char *unigrams = follower_table_sql(1), *schema = format_string("%s%s", TABLES, unigrams);
    struct page_file *file =
        schema_create_database(path, NORMALIZED_APPLICATION_ID, schema, model_id);
    free(schema);
    free(unigrams);
    load_settings(file, model, tokenizer);
    load_discounts(file, model);
    load_unigrams(file, model);
    load_continuation_shares(file, model);
    keypad_index_load(file, &model->vocabulary, model->memory_bytes / 2);
    load_bigram_contexts(file, model);
    struct summarizer *summarizer = summarizer_create(file, model->shards, 0);
    summarizer_add_unigrams(summarizer, model);
    summarizer_finish(summarizer);
    page_file_commit(file);
}
