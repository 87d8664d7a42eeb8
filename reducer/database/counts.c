#include "reducer/database/counts.h"

#include "common/cpu.h"
#include "common/memory.h"
#include "common/progress.h"
#include "reducer/database/btree.h"
#include "reducer/database/schema.h"

#include <stdlib.h>

enum {
    ROWS_PER_PROGRESS_REPORT = 1 << 18
};

/* c1 is the context's last word, c2 the one before it, and so on. `adjusted` is NULL at the model's
 * highest order: those rows end before it, as SQLite allows for a column that was added later.
 *
 * The trigrams view joins grams2 only so that a look-up by w1 alone has an index to follow.
 * A look-up by ctx can have none. Given the statistics of a typical model, the planner at least
 * tries each context once, not each row. */
static const char TABLES[] =
    "CREATE TABLE words(id INTEGER PRIMARY KEY, w TEXT, count INTEGER, usual TEXT);"
    "CREATE UNIQUE INDEX words_by_w ON words(w);"

    "CREATE TABLE grams2(c1 INTEGER, next INTEGER, count INTEGER, adjusted INTEGER,\n"
    "  PRIMARY KEY (c1, next)) WITHOUT ROWID;"
    "CREATE TABLE grams3(c1 INTEGER, c2 INTEGER, next INTEGER, count INTEGER, adjusted INTEGER,\n"
    "  PRIMARY KEY (c1, c2, next)) WITHOUT ROWID;"
    "CREATE TABLE grams4(c1 INTEGER, c2 INTEGER, c3 INTEGER, next INTEGER, count INTEGER,\n"
    "  adjusted INTEGER, PRIMARY KEY (c1, c2, c3, next)) WITHOUT ROWID;"
    "CREATE TABLE grams5(c1 INTEGER, c2 INTEGER, c3 INTEGER, c4 INTEGER, next INTEGER,\n"
    "  count INTEGER, adjusted INTEGER, PRIMARY KEY (c1, c2, c3, c4, next)) WITHOUT ROWID;"

    "CREATE VIEW unigrams AS SELECT w, count FROM words WHERE count > 0;"
    "CREATE VIEW bigrams AS SELECT a.w AS ctx, z.w AS w, g.count AS count\n"
    "  FROM grams2 g JOIN words a ON a.id = g.c1 JOIN words z ON z.id = g.next;"
    "CREATE VIEW trigrams AS SELECT a.w || ' ' || b.w AS ctx, z.w AS w,\n"
    "  g.count AS count, a.w AS w1, b.w AS w2\n"
    "  FROM grams2 pair JOIN words a ON a.id = pair.c1 JOIN words b ON b.id = pair.next\n"
    "  JOIN grams3 g ON g.c1 = pair.next AND g.c2 = pair.c1 JOIN words z ON z.id = g.next;"
    "CREATE VIEW fourgrams AS SELECT a.w || ' ' || b.w || ' ' || c.w AS ctx, z.w AS w,\n"
    "  g.count AS count, a.w AS w1, b.w AS w2, c.w AS w3\n"
    "  FROM grams4 g JOIN words a ON a.id = g.c3 JOIN words b ON b.id = g.c2\n"
    "  JOIN words c ON c.id = g.c1 JOIN words z ON z.id = g.next;"
    "CREATE VIEW fivegrams AS SELECT a.w || ' ' || b.w || ' ' || c.w || ' ' || d.w AS ctx,\n"
    "  z.w AS w, g.count AS count, a.w AS w1, b.w AS w2, c.w AS w3, d.w AS w4\n"
    "  FROM grams5 g JOIN words a ON a.id = g.c4 JOIN words b ON b.id = g.c3\n"
    "  JOIN words c ON c.id = g.c2 JOIN words d ON d.id = g.c1 JOIN words z ON z.id = g.next;"

    "ANALYZE sqlite_master;"
    "INSERT INTO sqlite_stat1 VALUES ('words', 'words_by_w', '300000 1'),"
    "  ('grams2', 'grams2', '6000000 20 1'), ('grams3', 'grams3', '20000000 70 3 1');";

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
ALWAYS_INLINE void copy_rows(struct shard_reader *reader, struct btree *tree, unsigned order,
                             bool has_adjusted)
{
    const unsigned word_bits = reader->set.vocabulary->word_bits;
    for (uint64_t rows = 0; !shard_reader_at_end(reader);) {
        uint64_t columns[MAX_ORDER + 2];
        gram_key rest = reader->stream.gram.rest;
#pragma GCC unroll 4
        for (unsigned i = order - 1; i > 0; i--) {
            columns[i] = gram_key_last_word(rest, word_bits);
            rest = gram_key_drop_word(rest, word_bits);
        }
        columns[0] = reader->pivot;
        columns[order] = reader->stream.gram.count;
        columns[order + 1] = reader->adjusted;
        /* First, so that its loads need not wait for the addresses of this row's stores. */
        shard_reader_advance(reader);
        btree_add_integers(tree, columns, order + 1 + has_adjusted);
        if (UNLIKELY(++rows % ROWS_PER_PROGRESS_REPORT == 0))
            report_progress(reader, order);
    }
}

ALWAYS_INLINE void copy_order(struct shard_reader *reader, struct btree *tree, unsigned order)
{
    if (reader->has_adjusted)
        copy_rows(reader, tree, order, true);
    else
        copy_rows(reader, tree, order, false);
}

HOT_LOOPS static void load_grams(struct page_file *file, struct shard_set shards, unsigned order)
{
    char *name = format_string("grams%u", order);
    struct btree *tree = btree_create(file, name, BTREE_INDEX);
    struct shard_reader reader;
    shard_reader_open(&reader, shards, order);
    if (order == 2)
        copy_order(&reader, tree, 2);
    else if (order == 3)
        copy_order(&reader, tree, 3);
    else if (order == 4)
        copy_order(&reader, tree, 4);
    else
        copy_rows(&reader, tree, MAX_ORDER, false);
    shard_reader_close(&reader);
    btree_finish(tree);
    free(name);
}

void counts_load(struct shard_set shards, const char *path)
{
    struct page_file *file = schema_create_database(path, COUNTS_APPLICATION_ID, TABLES, shards);
    load_words(file, shards.vocabulary);
    for (unsigned order = MIN_ORDER; order <= shards.model_order; order++)
        load_grams(file, shards, order);
    page_file_commit(file);
}
