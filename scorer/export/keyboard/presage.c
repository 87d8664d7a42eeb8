#include "scorer/export/keyboard/presage.h"

#include "common/backoff/ngrams.h"
#include "common/bit_set.h"
#include "common/output_file.h"
#include "scorer/export/counts_tsv.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdlib.h>

enum {
    PRESAGE_ORDER = 3,
    /* Presage sums the words' counts in an int, and adds to them as it learns. */
    LARGEST_TOTAL = 2000000000,
};

/* The file is renamed only when it is whole, so it needs no journal. Rows come in the order of
 * their UNIQUE index, which then only grows at its end, so the default cache is enough. */
static const char SET_UP[] =
    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
    "CREATE TABLE _1_gram (word TEXT, count INTEGER, UNIQUE(word));"
    "CREATE TABLE _2_gram (word_1 TEXT, word TEXT, count INTEGER, UNIQUE(word_1, word));"
    "CREATE TABLE _3_gram (word_2 TEXT, word_1 TEXT, word TEXT, count INTEGER,"
    " UNIQUE(word_2, word_1, word))";

static const char *const INSERTS[PRESAGE_ORDER + 1] = {
    [1] = "INSERT INTO _1_gram VALUES (?, ?)",
    [2] = "INSERT INTO _2_gram VALUES (?, ?, ?)",
    [3] = "INSERT INTO _3_gram VALUES (?, ?, ?, ?)",
};

struct presage {
    const struct presage_settings *settings;
    struct listed_words words;
    uint64_t divisor; /* of every count */
    sqlite3 *connection;
    sqlite3_stmt *inserts[PRESAGE_ORDER + 1];
};

/* Presage pastes words into its SQL unquoted, and aborts on an apostrophe. */
static bool format_can_hold(struct text word)
{
    return !memchr(word.bytes, '\'', word.length);
}

static void check(const struct presage *presage, int result)
{
    if (result == SQLITE_OK || result == SQLITE_DONE)
        return;
    errno = result == SQLITE_FULL ? ENOSPC : sqlite3_system_errno(presage->connection);
    if (errno)
        fail_errno("cannot write %s", presage->settings->path);
    fail("cannot write %s: %s", presage->settings->path, sqlite3_errmsg(presage->connection));
}

static void put_row(void *context, const word_id *ngram, unsigned order, uint64_t count)
{
    const struct presage *presage = context;
    sqlite3_stmt *insert = presage->inserts[order];
    if (count < presage->words.cutoffs.least_counts[order])
        return;
    for (unsigned i = 0; i < order; i++)
        if (!bit_set_has(presage->words.listed, ngram[i]))
            return;
    for (unsigned i = 0; i < order; i++) {
        const struct text word = vocabulary_word(&presage->words.model.vocabulary, ngram[i]);
        check(presage,
              sqlite3_bind_text(insert, (int)i + 1, word.bytes, (int)word.length, SQLITE_STATIC));
    }
    check(presage, sqlite3_bind_int64(insert, (int)order + 1,
                                      (int64_t)max_u64(count / presage->divisor, 1)));
    check(presage, sqlite3_step(insert));
    sqlite3_reset(insert);
}

static void put_counted_ngrams(struct presage *presage)
{
    const struct presage_settings *settings = presage->settings;
    const struct shard_set shards = {&presage->words.model.vocabulary, settings->shards.items,
                                     settings->shards.count,
                                     .model_order = (unsigned)settings->order};
    for (unsigned order = 2; order <= min_u64(settings->order, PRESAGE_ORDER); order++)
        counts_visit_in_text_order(shards, order, settings->listing.memory_bytes / 4 * 3,
                                   settings->path, put_row, presage);
}

static struct ngram_reader *open_order(const struct presage *presage, unsigned order)
{
    char *scratch_prefix = format_string("%s.%u", presage->settings->path, order);
    struct ngram_reader *reader =
        ngram_reader_open(&presage->words.model, order, IN_TEXT_ORDER,
                          presage->settings->listing.memory_bytes / 3, scratch_prefix);
    free(scratch_prefix);
    return reader;
}

/* An n-gram's expected count is its prefix's times its probability. In text order, the trigrams of
 * each bigram come together. */
static void put_expected_ngrams(struct presage *presage)
{
    const unsigned model_order = presage->words.model.settings.order;
    if (model_order < 2)
        return;
    struct ngram_reader *bigrams = open_order(presage, 2);
    struct ngram_reader *trigrams = model_order > 2 ? open_order(presage, 3) : NULL;
    const struct backoff_ngram *trigram = trigrams ? ngram_reader_next(trigrams) : NULL;
    for (const struct backoff_ngram *bigram; (bigram = ngram_reader_next(bigrams));) {
        const double count =
            (double)listed_words_count(&presage->words, bigram->words[0]) * bigram->probability;
        put_row(presage, bigram->words, 2, (uint64_t)(count + 0.5));
        for (; trigram && trigram->words[0] == bigram->words[0] &&
               trigram->words[1] == bigram->words[1];
             trigram = ngram_reader_next(trigrams))
            put_row(presage, trigram->words, 3, (uint64_t)(count * trigram->probability + 0.5));
    }
    if (trigrams)
        ngram_reader_close(trigrams);
    ngram_reader_close(bigrams);
}

static void open_database(struct presage *presage, const struct output_file *file)
{
    /* SQLite would take a path that starts with "file:" for a URI. */
    char *path =
        format_string("%s%s", *file->temporary_path == '/' ? "" : "./", file->temporary_path);
    check(presage, sqlite3_open_v2(path, &presage->connection,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
    free(path);
    check(presage, sqlite3_exec(presage->connection, SET_UP, NULL, NULL, NULL));
    for (unsigned order = 1; order <= PRESAGE_ORDER; order++)
        check(presage, sqlite3_prepare_v2(presage->connection, INSERTS[order], -1,
                                          &presage->inserts[order], NULL));
}

static void close_database(struct presage *presage)
{
    for (unsigned order = 1; order <= PRESAGE_ORDER; order++)
        sqlite3_finalize(presage->inserts[order]);
    check(presage, sqlite3_exec(presage->connection, "COMMIT", NULL, NULL, NULL));
    check(presage, sqlite3_close(presage->connection));
}

void presage_write(const struct presage_settings *settings)
{
    struct presage presage = {settings, listed_words_open(&settings->listing, format_can_hold),
                              .divisor = 1};
    if (!presage.words.has_model)
        presage.divisor += presage.words.total / LARGEST_TOTAL;
    struct output_file *file = output_file_create(settings->path);
    open_database(&presage, file);
    for (word_id word = 1; word <= presage.words.model.vocabulary.size; word++)
        put_row(&presage, &word, 1, listed_words_count(&presage.words, word));
    if (presage.words.has_model)
        put_expected_ngrams(&presage);
    else
        put_counted_ngrams(&presage);
    close_database(&presage);
    output_file_commit(file);
    listed_words_close(&presage.words);
}
