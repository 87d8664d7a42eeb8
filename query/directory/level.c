#include "query/directory/level.h"

#include "common/memory.h"

#include <stdlib.h>

static const struct database *database_of(const struct directory *directory, struct context context)
{
    return context.length == 0 ? &directory->normalized : &directory->counts;
}

/* The context's words are parameters 1 to 4, and the follower's bounds 5 and 6. */
static sqlite3_stmt *statement_for(struct directory *directory, struct context context)
{
    static const char conditions[] = "c1 = ?1 AND c2 = ?2 AND c3 = ?3 AND c4 = ?4 AND ";
    const unsigned order = context.length + 1;
    if (!directory->followers[order]) {
        int used_bytes = (int)(strlen(conditions) / (MAX_TABLE_ORDER - 1) * context.length);
        char *sql = format_string(
            "SELECT words, counts, repeats FROM followers%u WHERE %.*s first < ?6 AND first >= "
            "CASE ?5 WHEN 1 THEN 0 ELSE "
            "(SELECT max(first) FROM followers%u WHERE %.*s first <= ?5) END ORDER BY first",
            order, used_bytes, conditions, order, used_bytes, conditions);
        directory->followers[order] = database_prepare(database_of(directory, context), sql);
        free(sql);
    }
    return directory->followers[order];
}

static void bind_words(sqlite3_stmt *statement, const word_id *words, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        sqlite3_bind_int64(statement, (int)i + 1, words[i]);
}

struct follower_scan level_scan(struct directory *directory, const struct level *level,
                                struct word_range range)
{
    sqlite3_stmt *statement = statement_for(directory, level->context);
    bind_words(statement, level->context.words, level->context.length);
    sqlite3_bind_int64(statement, 5, range.first);
    sqlite3_bind_int64(statement, 6, range.end);
    return (struct follower_scan){.directory = directory,
                                  .database = database_of(directory, level->context),
                                  .statement = statement,
                                  .kind = level->kind,
                                  .range = range};
}

/* Moves to the next row, and in it to the first word that is not below the range. */
static bool read_row(struct follower_scan *scan)
{
    sqlite3_stmt *statement = scan->statement;
    if (!database_next_row(scan->database, statement))
        return false;
    scan->row = (struct follower_row){.words = column_bytes(statement, 0),
                                      .counts = column_bytes(statement, 1),
                                      .repeats = column_bytes(statement, 2)};
    if (!follower_row_measure(&scan->row, digits_of(scan->directory->model.last_word)))
        database_fail_damaged(scan->database, "a row of followers is malformed");
    scan->place = 0;
    for (size_t high = scan->row.size; scan->place < high;) {
        size_t middle = scan->place + (high - scan->place) / 2;
        if (follower_row_word(&scan->row, middle) < scan->range.first)
            scan->place = middle + 1;
        else
            high = middle;
    }
    return true;
}

bool level_scan_next(struct follower_scan *scan, struct counted_word *follower)
{
    while (scan->place == scan->row.size)
        if (!read_row(scan))
            return false;
    uint64_t word = follower_row_word(&scan->row, scan->place);
    if (word == NO_WORD || word > scan->directory->model.last_word)
        database_fail_damaged(scan->database, "a row names a word that does not exist");
    if (word >= scan->range.end) {
        sqlite3_reset(scan->statement);
        return false;
    }
    *follower = (struct counted_word){follower_row_count(&scan->row, scan->place++, scan->kind),
                                      (word_id)word};
    return true;
}

struct cache_key level_key(enum cached what, struct context context, enum count_kind kind)
{
    const word_id *words = context.words;
    return (struct cache_key){{what | kind << 8, words[0], words[1], words[2], words[3]}};
}

/* Completes `draft` from the tally, and gives it a place in the cache with room for its list. */
static struct level *add_level(struct directory *directory, struct level *draft,
                               const struct follower_tally *tally)
{
    draft->discounts = &directory->discounts[draft->context.length + 1][draft->kind];
    draft->weights = context_weights_of(tally, draft->discounts);
    draft->total = tally->total;
    draft->follower_count = tally->at_least[0];
    struct cache_key key = level_key(CACHED_LEVEL, draft->context, draft->kind);
    struct level *level = cache_add(directory->model.cache, &key,
                                    sizeof *level + draft->listed_count * sizeof *level->listed);
    *level = *draft;
    return level;
}

/* NULL for a context that has no summary. */
static const struct level *read_summary(struct directory *directory, struct level *draft)
{
    const struct database *database = database_of(directory, draft->context);
    sqlite3_stmt **statement = &directory->summaries[draft->context.length + 1];
    if (!*statement)
        *statement = database_prepare(
            database, "SELECT total, at_least_1, at_least_2, at_least_3, support, floor, frequent "
                      "FROM contexts JOIN summaries ON id = summary "
                      "WHERE (c1, c2, c3, c4, adjusted, n) = (?, ?, ?, ?, ?, ?)");
    sqlite3_stmt *row = *statement;
    bind_words(row, draft->context.words, MAX_TABLE_ORDER - 1);
    sqlite3_bind_int(row, 5, (int)draft->kind);
    sqlite3_bind_int(row, 6, (int)draft->context.length + 1);
    if (!database_next_row(database, row))
        return NULL;
    struct follower_tally tally = {
        column_number(row, 0),
        {column_number(row, 1), column_number(row, 2), column_number(row, 3)}};
    struct text frequent = column_bytes(row, 6);
    draft->support = column_number(row, 4);
    draft->floor = column_number(row, 5);
    draft->listed_count = frequent_length(frequent);
    struct level *level = add_level(directory, draft, &tally);
    if (!frequent_read(frequent, directory->model.last_word, level->listed))
        database_fail_damaged(database, "a list of followers is malformed");
    sqlite3_reset(row);
    return level;
}

static const struct level *read_all_followers(struct directory *directory, struct level *draft)
{
    const struct model *model = &directory->model;
    struct counted_word followers[FEW_FOLLOWERS], follower;
    struct follower_tally tally = {0};
    struct follower_scan scan = level_scan(directory, draft, words_all(directory));
    while (level_scan_next(&scan, &follower)) {
        if (draft->listed_count == FEW_FOLLOWERS)
            database_fail_damaged(scan.database, "a row is missing");
        followers[draft->listed_count++] = follower;
        follower_tally_add(&tally, follower.count);
        if (follower.word != model->end && follower.word != model->skip &&
            follower.word != model->unknown)
            draft->support += follower.count;
    }
    draft->lists_all = true;
    struct level *level = add_level(directory, draft, &tally);
    memcpy(level->listed, followers, level->listed_count * sizeof *followers);
    return level;
}

/* A context has no more followers than the one that it backs off to. */
static bool may_have_summary(const struct directory *directory, struct context context)
{
    if (context.length < 2)
        return true;
    struct cache_key key =
        level_key(CACHED_LEVEL, context_cut(context, context.length - 1), ADJUSTED_COUNTS);
    const struct level *shorter = cache_find(directory->model.cache, &key);
    return !shorter || !shorter->lists_all;
}

const struct level *level_get(struct directory *directory, struct context context,
                              enum count_kind kind)
{
    struct cache_key key = level_key(CACHED_LEVEL, context, kind);
    const struct level *level = cache_find(directory->model.cache, &key);
    if (level)
        return level;
    struct level draft = {.context = context, .kind = kind};
    level = may_have_summary(directory, context) ? read_summary(directory, &draft) : NULL;
    return level ? level : read_all_followers(directory, &draft);
}

size_t level_place_of(const struct level *level, word_id word)
{
    size_t low = 0;
    for (size_t high = level->listed_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (level->listed[middle].word < word)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool level_knows_count(const struct level *level, word_id word, uint64_t *count)
{
    size_t place = level_place_of(level, word);
    bool is_listed = place < level->listed_count && level->listed[place].word == word;
    *count = is_listed ? level->listed[place].count : 0;
    return is_listed || level->floor == 0;
}

uint64_t level_count_in_order(struct directory *directory, const struct level *level, word_id word,
                              struct counted_word *ahead)
{
    uint64_t count;
    if (level_knows_count(level, word, &count))
        return count;
    if (ahead->word < word) {
        struct word_range rest = {word, directory->model.last_word + 1};
        struct follower_scan scan = level_scan(directory, level, rest);
        if (!level_scan_next(&scan, ahead))
            ahead->word = rest.end;
        sqlite3_reset(scan.statement);
    }
    return ahead->word == word ? ahead->count : 0;
}

uint64_t level_count(struct directory *directory, const struct level *level, word_id word)
{
    return level_count_in_order(directory, level, word, &(struct counted_word){0});
}
