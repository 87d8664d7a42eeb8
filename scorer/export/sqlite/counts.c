#include "scorer/export/sqlite/counts.h"

#include "common/cpu.h"
#include "common/database/follower_row.h"
#include "common/database/schema.h"
#include "common/memory.h"
#include "common/progress.h"
#include "scorer/export/sqlite/counts_schema.h"
#include "scorer/export/sqlite/summaries.h"

#include <stdlib.h>

enum {
    BATCHES_PER_PROGRESS_REPORT = 1 << 10
};

/* Ids follow byte order, so the table and its index are filled in the same pass. */
static void load_words(struct page_file *file, const struct vocabulary *vocabulary)
{
    struct btree *table = btree_create(file, "words", BTREE_TABLE);
    struct btree *index = btree_create(file, "words_by_w", BTREE_INDEX);
    for (word_id id = 1; id <= vocabulary->size; id++) {
        struct text word = vocabulary_word(vocabulary, id);
        struct text usual = vocabulary_spelling(vocabulary, id);
        struct sql_value row[] = {sql_null(), sql_text(word),
                                  sql_integer(vocabulary_count(vocabulary, id)),
                                  text_equal(usual, word) ? sql_null() : sql_text(usual)};
        btree_add_row(table, row, LENGTH_OF(row));
        btree_add_key(index, (struct sql_value[]){sql_text(word), sql_integer(id)}, 2);
    }
    btree_finish(table);
    btree_finish(index);
}

/* Each order counts as an equal part of the task. */
static void report_progress(const struct shard_reader *reader, unsigned order)
{
    progress_report((order - MIN_ORDER) * reader->bytes + shard_reader_position(reader),
                    (reader->set.model_order - 1) * reader->bytes);
}

/* Inlined with constant arguments, so that the loops over the columns unroll. */
ALWAYS_INLINE void add_groups(struct btree *tree, const struct follower_batch *batch,
                              const struct vocabulary *vocabulary, unsigned order,
                              bool has_adjusted)
{
    const unsigned word_bits = vocabulary->word_bits, word_digits = digits_of(vocabulary->size);
    for (size_t group = 0; group < batch->group_count; group++) {
        word_id key[MAX_TABLE_ORDER];
        const struct gram context = follower_batch_context(batch, group);
        gram_unpack(&context, order - 1, word_bits, key);
        const struct follower_counts *next = batch->followers + batch->borders[group];
        const struct follower_counts *end = batch->followers + batch->borders[group + 1];
        for (bool is_first = group > 0 || !batch->resumes; next < end; is_first = false) {
            size_t size = min_u64((size_t)(end - next), ROW_FOLLOWERS);
            key[order - 1] = is_first ? NO_WORD : next->word;
            follower_row_add(tree, key, order, next, size, word_digits, has_adjusted);
            next += size;
        }
    }
}

ALWAYS_INLINE void add_groups_of_order(struct btree *tree, const struct follower_batch *batch,
                                       struct shard_set shards, unsigned order)
{
    if (order < shards.model_order)
        add_groups(tree, batch, shards.vocabulary, order, true);
    else
        add_groups(tree, batch, shards.vocabulary, order, false);
}

HOT_LOOPS static void load_grams(struct page_file *file, struct summarizer *summarizer,
                                 struct shard_set shards, unsigned order)
{
    char *name = format_string("followers%u", order);
    struct btree *tree = btree_create(file, name, BTREE_INDEX);
    struct shard_reader reader;
    struct follower_batch batch = {0};
    shard_reader_open(&reader, shards, order);
    for (uint64_t batches = 1; follower_batch_read(&batch, &reader, order); batches++) {
        if (order == 2)
            add_groups_of_order(tree, &batch, shards, 2);
        else if (order == 3)
            add_groups_of_order(tree, &batch, shards, 3);
        else if (order == 4)
            add_groups_of_order(tree, &batch, shards, 4);
        else
            add_groups(tree, &batch, shards.vocabulary, MAX_TABLE_ORDER, false);
        summarizer_add_batch(summarizer, &batch, order);
        if (batches % BATCHES_PER_PROGRESS_REPORT == 0)
            report_progress(&reader, order);
    }
    shard_reader_close(&reader);
    btree_finish(tree);
    free(name);
}

void counts_load(struct shard_set shards, const char *model_id, size_t memory_bytes,
                 const char *path)
{
    char *schema = counts_schema(digits_of(shards.vocabulary->size));
    struct page_file *file = schema_create_database(path, COUNTS_APPLICATION_ID, schema, model_id);
    free(schema);
    load_words(file, shards.vocabulary);
    struct summarizer *summarizer = summarizer_create(file, shards, memory_bytes);
    for (unsigned order = MIN_ORDER; order <= shards.model_order; order++)
        load_grams(file, summarizer, shards, order);
    summarizer_finish(summarizer);
    page_file_commit(file);
}
