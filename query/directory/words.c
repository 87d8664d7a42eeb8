#include "query/directory/words.h"

#include "common/memory.h"

#include <stdlib.h>

void words_prepare(struct directory *directory)
{
    directory->first_word_from =
        database_prepare(&directory->counts, "SELECT id, w FROM words WHERE w >= ? ORDER BY w");
    directory->word_by_id = database_prepare(
        &directory->counts, "SELECT w, ifnull(usual, w), count FROM words WHERE id = ?");
    directory->words_by_code =
        database_prepare(&directory->normalized, "SELECT word FROM keypad WHERE code = ?");
}

static word_id word_in_column(const struct directory *directory, const struct database *database,
                              sqlite3_stmt *statement, int column)
{
    uint64_t id = column_number(statement, column);
    if (id == NO_WORD || id > directory->model.last_word)
        database_fail_damaged(database, "a row names a word that does not exist");
    return (word_id)id;
}

/* The first word that is not below `text`, or one past the last. */
static word_id first_from(struct directory *directory, struct text text, bool *is_equal)
{
    sqlite3_stmt *query = directory->first_word_from;
    sqlite3_bind_text64(query, 1, text.bytes, text.length, SQLITE_STATIC, SQLITE_UTF8);
    *is_equal = false;
    if (!database_next_row(&directory->counts, query))
        return directory->model.last_word + 1;
    word_id id = word_in_column(directory, &directory->counts, query, 0);
    *is_equal = text_equal(column_bytes(query, 1), text);
    sqlite3_reset(query);
    return id;
}

/* The word's id alone, or an empty range. */
static struct word_range look_up_word(struct directory *directory, struct text word)
{
    bool found;
    const word_id id = first_from(directory, word, &found);
    return (struct word_range){id, id + found};
}

static struct word_range look_up_prefix(struct directory *directory, struct text prefix)
{
    /* No UTF-8 text holds the byte 0xff, so this lies above all words with the prefix. */
    struct text beyond = {allocate(prefix.length + 1, 1), prefix.length + 1};
    memset(mempcpy((char *)beyond.bytes, prefix.bytes, prefix.length), 0xff, 1);
    bool unused;
    struct word_range range = {first_from(directory, prefix, &unused),
                               first_from(directory, beyond, &unused)};
    free((char *)beyond.bytes);
    return range;
}

/* A text too long for a key is looked up each time. */
static struct word_range cached_range(struct directory *directory, enum cached what,
                                      struct text text,
                                      struct word_range (*look_up)(struct directory *, struct text))
{
    struct cache_key key = {{what, (uint32_t)text.length}};
    if (text.length > sizeof key - 2 * sizeof *key.parts)
        return look_up(directory, text);
    memcpy(key.parts + 2, text.bytes, text.length);
    struct word_range *range = cache_find(directory->model.cache, &key);
    if (!range) {
        range = cache_add(directory->model.cache, &key, sizeof *range);
        *range = look_up(directory, text);
    }
    return *range;
}

word_id words_find(struct model *model, struct text word)
{
    const struct word_range found =
        cached_range(directory_of(model), CACHED_ID, word, look_up_word);
    return found.end > found.first ? found.first : model->unknown;
}

struct word_range words_with_prefix(struct directory *directory, struct text prefix)
{
    return prefix.length == 0 ? words_all(directory)
                              : cached_range(directory, CACHED_PREFIX, prefix, look_up_prefix);
}

const struct word_entry *words_get(struct model *model, word_id id)
{
    struct directory *directory = directory_of(model);
    const struct cache_key key = {{CACHED_WORD, id}};
    struct word_entry *entry = cache_find(directory->model.cache, &key);
    if (entry)
        return entry;
    sqlite3_stmt *query = directory->word_by_id;
    sqlite3_bind_int64(query, 1, id);
    database_need_row(&directory->counts, query);
    struct text word = column_bytes(query, 0), usual = column_bytes(query, 1);
    entry = cache_add(directory->model.cache, &key, sizeof *entry + word.length + usual.length);
    char *word_copy = (char *)(entry + 1);
    char *usual_copy = mempcpy(word_copy, word.bytes, word.length);
    memcpy(usual_copy, usual.bytes, usual.length);
    *entry = (struct word_entry){
        {word_copy, word.length}, {usual_copy, usual.length}, column_number(query, 2)};
    sqlite3_reset(query);
    return entry;
}

void words_visit_keypad(struct model *model, uint32_t code, word_visitor *visit, void *user)
{
    struct directory *directory = directory_of(model);
    sqlite3_stmt *query = directory->words_by_code;
    sqlite3_bind_int64(query, 1, code);
    while (database_next_row(&directory->normalized, query))
        visit(user, word_in_column(directory, &directory->normalized, query, 0));
}
