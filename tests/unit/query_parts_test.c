/* The parts of the databases that a small model does not strain. */
#include "common/database/frequent.h"
#include "common/memory.h"
#include "common/random.h"
#include "query/cache.h"
#include "scorer/export/sqlite/keypad_index.h"
#include "tests/unit/check.h"

#include <unistd.h>

static char *temporary_path(const char *name)
{
    const char *directory = getenv("TMPDIR");
    return format_string("%s/spillgram-%d-%s", directory ? directory : "/tmp", getpid(), name);
}

static void the_frequent_followers_are_exactly_those_above_the_floor(void)
{
    enum {
        MOST = 2000,
        STEP = 300
    };
    static uint64_t counts[MOST];
    static struct counted_word listed[MOST];
    struct frequent_writer writer = {0};
    for (uint64_t round = 0, seed = 1; round < 200; round++) {
        uint32_t followers = 1 + random_below(&seed, MOST), widest = 1 + random_below(&seed, 56);
        struct count_widths widths = {{0}};
        for (uint32_t i = 0; i < followers; i++) {
            counts[i] = random_next(&seed) >> (63 - random_below(&seed, widest));
            count_widths_add(&widths, counts[i]);
        }
        frequent_start(&writer, &widths);
        for (uint32_t i = 0; i < followers; i++)
            frequent_offer(&writer, (i + 1) * STEP, counts[i]);

        struct text blob = {(const char *)writer.bytes, writer.length};
        CHECK(frequent_read(blob, MOST * STEP, listed));
        size_t above = 0;
        for (uint32_t i = 0; i < followers; i++) {
            if (counts[i] > writer.floor) {
                CHECK(listed[above].word == (i + 1) * STEP && listed[above].count == counts[i]);
                above++;
            }
        }
        CHECK(above == frequent_length(blob) && above <= max_u64(32, followers / 8));
    }
    free(writer.bytes);
}

/* The markers, then every word of three letters: word 4 is "aaa". */
static struct vocabulary three_letter_words(const char *path)
{
    const char *const markers[] = {END_MARKER, START_MARKER, UNKNOWN_MARKER};
    struct vocabulary_writer writer = vocabulary_writer_create(path);
    for (size_t i = 0; i < LENGTH_OF(markers); i++)
        vocabulary_writer_add(&writer, text_of(markers[i]), text_of(markers[i]), 1);
    for (int i = 0; i < 26 * 26 * 26; i++) {
        char word[] = {(char)('a' + i / 676), (char)('a' + i / 26 % 26), (char)('a' + i % 26), 0};
        vocabulary_writer_add(&writer, text_of(word), text_of(word), 1);
    }
    vocabulary_writer_commit(&writer);
    return vocabulary_open(path);
}

static void the_keypad_index_is_whole_when_it_takes_many_passes(void)
{
    char *words_path = temporary_path("words"), *path = temporary_path("keypad");
    struct vocabulary vocabulary = three_letter_words(words_path);
    struct page_file *file = page_file_create(
        path, "CREATE TABLE keypad(code, word, PRIMARY KEY (code, word)) WITHOUT ROWID");
    keypad_index_load(file, &vocabulary, 200 << 10);
    page_file_commit(file);

    sqlite3 *database;
    sqlite3_stmt *row;
    sqlite3_open(path, &database);
    sqlite3_prepare_v2(database, "SELECT code, word - 4 FROM keypad", -1, &row, NULL);
    const char keys[] = "22233344455566677778889999";
    int rows = 0;
    for (int previous = 0; sqlite3_step(row) == SQLITE_ROW; rows++) {
        int code = sqlite3_column_int(row, 0), i = sqlite3_column_int(row, 1);
        CHECK(code ==
              (keys[i / 676] - '0') * 100 + (keys[i / 26 % 26] - '0') * 10 + keys[i % 26] - '0');
        CHECK(code * 100000 + i > previous);
        previous = code * 100000 + i;
    }
    CHECK(rows == 26 * 26 * 26);
    sqlite3_finalize(row);
    sqlite3_close(database);
    vocabulary_close(&vocabulary);
    unlink(words_path);
    unlink(path);
    free(words_path);
    free(path);
}

static void the_cache_forgets_only_when_trimmed_over_its_budget(void)
{
    struct cache *cache = cache_create(4096);
    const struct cache_key first = {{0}};
    *(uint32_t *)cache_add(cache, &first, sizeof(uint32_t)) = 0;
    cache_trim(cache);
    for (uint32_t i = 1; i < 500; i++)
        *(uint32_t *)cache_add(cache, &(struct cache_key){.parts[9] = i}, sizeof i) = i;
    for (uint32_t i = 0; i < 500; i++)
        CHECK(*(uint32_t *)cache_find(cache, &(struct cache_key){.parts[9] = i}) == i);
    cache_trim(cache);
    CHECK(cache_find(cache, &first) == NULL);
    cache_free(cache);
}

int main(void)
{
    RUN(the_frequent_followers_are_exactly_those_above_the_floor);
    RUN(the_keypad_index_is_whole_when_it_takes_many_passes);
    RUN(the_cache_forgets_only_when_trimmed_over_its_budget);
    return check_status();
}
