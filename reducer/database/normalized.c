#include "reducer/database/normalized.h"

#include "common/model/context_walk.h"
#include "reducer/database/btree.h"
#include "reducer/database/frequent.h"
#include "reducer/database/keypad_index.h"
#include "reducer/database/schema.h"

#include <stdlib.h>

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
    "CREATE TABLE contexts(c1 INTEGER, c2 INTEGER, c3 INTEGER, c4 INTEGER, adjusted INTEGER,\n"
    "  summary INTEGER, PRIMARY KEY (c1, c2, c3, c4, adjusted)) WITHOUT ROWID;"
    "CREATE TABLE summaries(id INTEGER PRIMARY KEY, total INTEGER, at_least_1 INTEGER,\n"
    "  at_least_2 INTEGER, at_least_3 INTEGER, support INTEGER, floor INTEGER, frequent BLOB);"
    "CREATE TABLE keypad(code INTEGER, word INTEGER, PRIMARY KEY (code, word)) WITHOUT ROWID;";

struct summary_writer {
    struct btree *contexts, *summaries;
    struct frequent_writer frequent;
};

/* <s> is never predicted, so the unigram level gives it no count. */
static uint64_t unigram_count(const struct merged_model *model, word_id word, enum count_kind kind)
{
    if (word == model->vocabulary.start)
        return 0;
    return kind == RAW_COUNTS ? vocabulary_count(&model->vocabulary, word)
                              : model->totals.continuations[word];
}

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
            count_histogram_add(&histogram, unigram_count(model, word, RAW_COUNTS));
        discounts_estimate(&histogram, &discounts);
    }
    return discounts;
}

/* Adjusted counts exist only below the highest order. */
static enum count_kind last_kind(const struct merged_model *model, unsigned order)
{
    return order < model->order ? ADJUSTED_COUNTS : RAW_COUNTS;
}

static void load_discounts(struct page_file *file, const struct merged_model *model)
{
    struct btree *table = btree_create(file, "discounts", BTREE_TABLE);
    for (unsigned order = 1; order <= model->order; order++) {
        for (enum count_kind kind = RAW_COUNTS; kind <= last_kind(model, order); kind++) {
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
        uint64_t continuations = unigram_count(model, word, ADJUSTED_COUNTS);
        struct sql_value row[] = {sql_null(), sql_integer(unigram_count(model, word, RAW_COUNTS)),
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

/* `words` are the context's, nearest first. The frequent followers must have been offered. */
static void add_summary(struct summary_writer *writer, const word_id words[static MAX_ORDER - 1],
                        enum count_kind kind, const struct follower_tally *tally, uint64_t support)
{
    struct sql_value row[] = {sql_null(),
                              sql_integer(tally->total),
                              sql_integer(tally->at_least[0]),
                              sql_integer(tally->at_least[1]),
                              sql_integer(tally->at_least[2]),
                              sql_integer(support),
                              sql_integer(writer->frequent.floor),
                              sql_blob(writer->frequent.bytes, writer->frequent.length)};
    uint64_t id = btree_add_row(writer->summaries, row, LENGTH_OF(row));
    uint64_t key[] = {words[0], words[1], words[2], words[3], kind, id};
    btree_add_integers(writer->contexts, key, LENGTH_OF(key));
}

static void summarize_unigrams(struct summary_writer *writer, const struct merged_model *model,
                               enum count_kind kind)
{
    const struct vocabulary *vocabulary = &model->vocabulary;
    struct follower_tally tally = {0};
    struct count_widths widths = {{0}};
    uint64_t support = 0;
    for (word_id word = 1; word <= vocabulary->size; word++) {
        follower_tally_add(&tally, unigram_count(model, word, kind));
        count_widths_add(&widths, unigram_count(model, word, kind));
        support += vocabulary_is_marker(vocabulary, word) ? 0 : vocabulary_count(vocabulary, word);
    }
    frequent_start(&writer->frequent, &widths);
    for (word_id word = 1; word <= vocabulary->size; word++)
        frequent_offer(&writer->frequent, word, unigram_count(model, word, kind));
    add_summary(writer, (word_id[MAX_ORDER - 1]){0}, kind, &tally, support);
}

static void summarize_context(struct summary_writer *writer, const struct context *context,
                              enum count_kind kind)
{
    const struct follower *followers = context->followers;
    struct follower_tally tally = {0};
    struct count_widths widths = {{0}};
    for (size_t i = 0; i < context->follower_count; i++) {
        follower_tally_add(&tally, followers[i].counts[kind]);
        count_widths_add(&widths, followers[i].counts[kind]);
    }
    frequent_start(&writer->frequent, &widths);
    for (size_t i = 0; i < context->follower_count; i++)
        frequent_offer(&writer->frequent, followers[i].word, followers[i].counts[kind]);

    word_id words[MAX_ORDER - 1] = {0};
    gram_unpack(&(struct gram){.pivot = context->pivot, .rest = context->earlier_words},
                context->order - 1, context->model->vocabulary.word_bits, words);
    add_summary(writer, words, kind, &tally, context->support);
}

static void add_bigram_context(struct btree *tree, const struct context *context)
{
    uint64_t total = 0;
    for (size_t i = 0; i < context->follower_count; i++)
        total += context->followers[i].counts[RAW_COUNTS];
    struct sql_value row[] = {
        sql_text(vocabulary_word(&context->model->vocabulary, context->pivot)), sql_integer(total),
        sql_integer(context->follower_count)};
    btree_add_key(tree, row, LENGTH_OF(row));
}

/* The walk visits each context right before its extensions, which is the order of their keys. */
static void load_contexts(struct page_file *file, const struct merged_model *model)
{
    struct btree *bigram_contexts = btree_create(file, "bigram_ctx", BTREE_INDEX);
    struct summary_writer writer = {.contexts = btree_create(file, "contexts", BTREE_INDEX),
                                    .summaries = btree_create(file, "summaries", BTREE_TABLE)};
    summarize_unigrams(&writer, model, RAW_COUNTS);
    summarize_unigrams(&writer, model, ADJUSTED_COUNTS);

    struct context_walk walk;
    context_walk_open(&walk, model, model->order, model->memory_bytes / 4 * 3);
    for (const struct context *context; (context = context_walk_next(&walk));) {
        if (context->order == MIN_ORDER)
            add_bigram_context(bigram_contexts, context);
        if (context->follower_count > FEW_FOLLOWERS)
            for (enum count_kind kind = RAW_COUNTS; kind <= last_kind(model, context->order);
                 kind++)
                summarize_context(&writer, context, kind);
    }
    context_walk_close(&walk);
    btree_finish(bigram_contexts);
    btree_finish(writer.contexts);
    btree_finish(writer.summaries);
    free(writer.frequent.bytes);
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
    load_contexts(file, model);
    page_file_commit(file);
}
