/* The bulk writer against libsqlite3: the same seeded rows go through both, and the library must
 * find our file sound and equal to its own. */
#include "common/database/btree.h"
#include "common/mapped_file.h"
#include "common/memory.h"
#include "common/random.h"
#include "tests/unit/check.h"

#include <unistd.h>

static const char SCHEMA[] =
    "CREATE TABLE texts(id INTEGER PRIMARY KEY, w TEXT, x REAL, data BLOB);"
    "CREATE UNIQUE INDEX texts_by_w ON texts(w);"
    "CREATE TABLE numbers(a INTEGER, b INTEGER, c INTEGER, PRIMARY KEY (a, b)) WITHOUT ROWID;";

enum {
    LONGEST_TEXT = 65535,
    DEFAULT_LOCK_BYTE = 1 << 30,
};

struct shape {
    uint64_t seed;
    uint32_t text_rows, shortest_text, longest_text;
    uint32_t number_rows;
    uint32_t lock_page; /* 0 leaves it at 1 GiB */
};

static char *path;

static sqlite3_stmt *prepare(sqlite3 *database, const char *sql)
{
    sqlite3_stmt *statement;
    CHECK(sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK);
    return statement;
}

static void run_and_reset(sqlite3_stmt *statement)
{
    CHECK(sqlite3_step(statement) == SQLITE_DONE);
    sqlite3_reset(statement);
}

static bool answers(sqlite3 *database, const char *sql, const char *expected)
{
    sqlite3_stmt *query = prepare(database, sql);
    const char *answer = sqlite3_step(query) == SQLITE_ROW
                             ? (const char *)sqlite3_column_text(query, 0)
                             : sqlite3_errmsg(database);
    bool equal = strcmp(answer, expected) == 0;
    if (!equal)
        printf("    %s: %.300s\n", sql, answer);
    sqlite3_finalize(query);
    return equal;
}

static void add_texts(struct page_file *file, sqlite3 *reference, struct shape shape)
{
    static char letters[LONGEST_TEXT + 1];
    for (size_t i = 0; i < LONGEST_TEXT; i++)
        letters[i] = (char)('a' + i % 23);
    struct btree *table = btree_create(file, "texts", BTREE_TABLE);
    struct btree *index = btree_create(file, "texts_by_w", BTREE_INDEX);
    sqlite3_stmt *insert = prepare(reference, "INSERT INTO texts VALUES (NULL, ?, ?, ?)");
    for (uint32_t row = 0; row < shape.text_rows; row++) {
        uint32_t spread = shape.longest_text - shape.shortest_text + 1;
        struct text word = {letters, shape.shortest_text + random_below(&shape.seed, spread)};
        snprintf(letters, sizeof letters, "%06u", row);
        double real = 1.0 / (row + 3);
        uint32_t blob_bytes = random_below(&shape.seed, 5);
        struct sql_value values[] = {sql_null(), sql_text(word), sql_real(real),
                                     sql_blob(letters, blob_bytes)};
        uint64_t rowid = btree_add_row(table, values, LENGTH_OF(values));
        btree_add_key(index, (struct sql_value[]){sql_text(word), sql_integer(rowid)}, 2);
        sqlite3_bind_text(insert, 1, word.bytes, (int)word.length, SQLITE_STATIC);
        sqlite3_bind_double(insert, 2, real);
        sqlite3_bind_blob(insert, 3, letters, (int)blob_bytes, SQLITE_STATIC);
        run_and_reset(insert);
    }
    sqlite3_finalize(insert);
    btree_finish(table);
    btree_finish(index);
}

/* Of any width, and often next to a power of two, where the encoding changes. */
static uint64_t random_integer(uint64_t *seed)
{
    uint64_t power = (uint64_t)1 << random_below(seed, random_below(seed, 4) ? 33 : 63);
    return random_below(seed, 2) ? power - random_below(seed, 2)
                                 : power | random_next(seed) % power;
}

static void add_numbers(struct page_file *file, sqlite3 *reference, struct shape shape)
{
    struct btree *tree = btree_create(file, "numbers", BTREE_INDEX);
    sqlite3_stmt *insert = prepare(reference, "INSERT INTO numbers VALUES (?, ?, ?)");
    for (uint32_t row = 0; row < shape.number_rows; row++) {
        uint64_t numbers[] = {row, random_integer(&shape.seed), random_integer(&shape.seed)};
        struct sql_value values[] = {sql_integer(row), sql_integer(numbers[1]),
                                     sql_integer(numbers[2])};
        btree_add_key(tree, values, LENGTH_OF(values));
        for (int i = 0; i < 3; i++)
            sqlite3_bind_int64(insert, i + 1, (sqlite3_int64)numbers[i]);
        run_and_reset(insert);
    }
    sqlite3_finalize(insert);
    btree_finish(tree);
}

static void check_table(sqlite3 *both, const char *table, const char *same_row, uint32_t rows)
{
    char *expected = format_string("%u %u", rows, rows);
    char *sql = format_string("SELECT (SELECT count(*) FROM ours.%s) || ' ' || count(*) "
                              "FROM main.%s AS r CROSS JOIN ours.%s AS o WHERE %s",
                              table, table, table, same_row);
    CHECK(answers(both, sql, expected));
    free(sql);
    free(expected);
}

/* Returns the reference, with our file attached as `ours`. */
static sqlite3 *build_and_compare(struct shape shape)
{
    sqlite3 *both;
    sqlite3_open(":memory:", &both);
    sqlite3_exec(both, SCHEMA, NULL, NULL, NULL);
    struct page_file *file = page_file_create(path, SCHEMA);
    if (shape.lock_page)
        file->lock_page = shape.lock_page;
    sqlite3_exec(both, "BEGIN", NULL, NULL, NULL);
    add_texts(file, both, shape);
    add_numbers(file, both, shape);
    sqlite3_exec(both, "COMMIT", NULL, NULL, NULL);
    page_file_commit(file);

    char *attach = sqlite3_mprintf("ATTACH %Q AS ours", path);
    CHECK(sqlite3_exec(both, attach, NULL, NULL, NULL) == SQLITE_OK);
    sqlite3_free(attach);
    CHECK(answers(both, "PRAGMA ours.integrity_check", "ok"));
    check_table(both, "texts", "(o.id, o.w, o.x, o.data) = (r.id, r.w, r.x, r.data)",
                shape.text_rows);
    check_table(both, "numbers", "(o.a, o.b, o.c) = (r.a, r.b, r.c)", shape.number_rows);
    return both;
}

static void check_shape(struct shape shape)
{
    sqlite3_close(build_and_compare(shape));
}

/* Four such keys fill a page, so these sizes end a tree in every way, up to four levels deep. */
static void every_small_number_of_rows_makes_a_sound_tree(void)
{
    for (uint32_t rows = 0; rows < 100; rows++)
        check_shape((struct shape){rows, rows, 900, 990, 5 * rows, 0});
}

static void many_short_rows_make_a_sound_tree(void)
{
    check_shape((struct shape){1, 30000, 6, 40, 60000, 0});
}

static void texts_around_each_overflow_limit_come_back_whole(void)
{
    static const uint32_t limits[] = {1002, 4061, 4581, 5094, 8153};
    for (size_t i = 0; i < LENGTH_OF(limits); i++)
        check_shape((struct shape){i, 200, limits[i] - 24, limits[i] + 4, 0, 0});
    check_shape((struct shape){7, 100, 6, LONGEST_TEXT, 0, 0});
    check_shape((struct shape){8, 10, LONGEST_TEXT, LONGEST_TEXT, 0, 0});
}

/* SQLite lets a test move the lock byte, which saves writing a gigabyte. It falls in turn on
 * leaves, on interior pages, and on each place in an overflow chain. */
static void the_lock_byte_page_is_left_out(void)
{
    for (uint32_t page = 20; page < 60; page++) {
        sqlite3_test_control(SQLITE_TESTCTRL_PENDING_BYTE, (page - 1) * PAGE_BYTES);
        check_shape((struct shape){3, 12, 500, 14000, 4000, page});
    }
    sqlite3_test_control(SQLITE_TESTCTRL_PENDING_BYTE, DEFAULT_LOCK_BYTE);
}

static void sqlite_can_go_on_to_change_the_file(void)
{
    sqlite3 *both = build_and_compare((struct shape){5, 500, 6, 3000, 5000, 0});
    CHECK(sqlite3_exec(both,
                       "DELETE FROM ours.texts WHERE id % 3 = 0;"
                       "DELETE FROM ours.numbers WHERE a > 2500;"
                       "INSERT INTO ours.numbers SELECT a, -1, c FROM main.numbers;",
                       NULL, NULL, NULL) == SQLITE_OK);
    CHECK(answers(both, "PRAGMA ours.integrity_check", "ok"));
    CHECK(answers(both, "SELECT count(*) FROM ours.numbers", "7501"));
    sqlite3_close(both);
}

static void pages_land_in_place_on_both_sides_of_each_megabyte(void)
{
    const uint32_t counts[] = {255, 256, 257, 511, 512, 513, 1537};
    for (size_t i = 0; i < LENGTH_OF(counts); i++) {
        struct page_file *file = page_file_create(path, SCHEMA);
        const uint32_t first = page_file_next_number(file);
        for (uint32_t number = first; number <= counts[i]; number++)
            store_u32(memset(page_file_append(file), 0, PAGE_BYTES), number);
        page_file_commit(file);
        struct mapped_file written = mapped_file_open(path);
        if (CHECK(written.length == (size_t)counts[i] * PAGE_BYTES))
            for (uint32_t number = first; number <= counts[i]; number++)
                CHECK(load_u32(written.bytes + (size_t)(number - 1) * PAGE_BYTES) == number);
        mapped_file_close(&written);
    }
}

int main(void)
{
    const char *directory = getenv("TMPDIR");
    path = format_string("%s/spillgram-btree-%d.sqlite", directory ? directory : "/tmp", getpid());
    RUN(every_small_number_of_rows_makes_a_sound_tree);
    RUN(many_short_rows_make_a_sound_tree);
    RUN(texts_around_each_overflow_limit_come_back_whole);
    RUN(pages_land_in_place_on_both_sides_of_each_megabyte);
    RUN(the_lock_byte_page_is_left_out);
    RUN(sqlite_can_go_on_to_change_the_file);
    unlink(path);
    free(path);
    return check_status();
}
