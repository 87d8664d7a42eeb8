/* Seeded rows with ids and counts of every width, read back by the views' SQL and by our own C. */
#include "common/database/follower_row.h"
#include "common/memory.h"
#include "common/random.h"
#include "scorer/export/sqlite/counts_schema.h"
#include "tests/unit/check.h"

#include <unistd.h>

enum {
    ROWS = 300
};

static struct follower_counts followers[ROWS][ROW_FOLLOWERS];
static size_t sizes[ROWS];

static void write_rows(const char *path, uint64_t seed, word_id last_word)
{
    char *schema = counts_schema(digits_of(last_word));
    struct page_file *file = page_file_create(path, schema);
    struct btree *tree = btree_create(file, "followers3", BTREE_INDEX);
    for (word_id row = 0; row < ROWS; row++) {
        sizes[row] = row % 3 == 0 ? 1 : 1 + random_below(&seed, ROW_FOLLOWERS);
        const uint64_t most = MAX_COUNT >> random_below(&seed, 56);
        for (size_t i = 0; i < sizes[row]; i++) {
            uint64_t count = i % 5 == 4 ? most : 1 + random_next(&seed) % most;
            uint64_t adjusted = row % 2 ? count : random_next(&seed) % (count + 1);
            followers[row][i] =
                (struct follower_counts){{count, adjusted}, 1 + random_below(&seed, last_word)};
        }
        follower_row_add(tree, (word_id[]){row, last_word, NO_WORD}, 3, followers[row], sizes[row],
                         digits_of(last_word), true);
    }
    btree_finish(tree);
    page_file_commit(file);
    free(schema);
}

static struct text blob_in(sqlite3_stmt *query, int column)
{
    return (struct text){sqlite3_column_blob(query, column),
                         (size_t)sqlite3_column_bytes(query, column)};
}

static void check_rows(sqlite3 *database, word_id last_word)
{
    sqlite3_stmt *table, *view;
    sqlite3_prepare_v2(database, "SELECT words, counts, repeats FROM followers3", -1, &table, NULL);
    sqlite3_prepare_v2(database, "SELECT next, count FROM grams3", -1, &view, NULL);
    for (size_t number = 0; number < ROWS; number++) {
        CHECK(sqlite3_step(table) == SQLITE_ROW);
        struct follower_row row = {blob_in(table, 0), blob_in(table, 1), blob_in(table, 2), 0};
        CHECK(follower_row_measure(&row, digits_of(last_word)) && row.size == sizes[number]);
        for (size_t i = 0; i < row.size; i++) {
            const struct follower_counts expected = followers[number][i];
            CHECK(follower_row_word(&row, i) == expected.word);
            for (enum count_kind kind = RAW_COUNTS; kind < COUNT_KINDS; kind++)
                CHECK(follower_row_count(&row, i, kind) == expected.counts[kind]);
            CHECK(sqlite3_step(view) == SQLITE_ROW);
            CHECK(sqlite3_column_int64(view, 0) == expected.word);
            CHECK((uint64_t)sqlite3_column_int64(view, 1) == expected.counts[RAW_COUNTS]);
        }
    }
    CHECK(sqlite3_step(view) == SQLITE_DONE);
    sqlite3_finalize(table);
    sqlite3_finalize(view);
}

static void every_width_comes_back_whole(void)
{
    static const word_id last_words[] = {127, 128, (1 << 21) - 1, 1 << 27, MAX_WORDS};
    const char *directory = getenv("TMPDIR");
    char *path =
        format_string("%s/spillgram-rows-%d.sqlite", directory ? directory : "/tmp", getpid());
    for (size_t i = 0; i < LENGTH_OF(last_words); i++) {
        sqlite3 *database;
        write_rows(path, i, last_words[i]);
        CHECK(sqlite3_open(path, &database) == SQLITE_OK);
        check_rows(database, last_words[i]);
        sqlite3_close(database);
    }
    unlink(path);
    free(path);
}

int main(void)
{
    RUN(every_width_comes_back_whole);
    return check_status();
}
