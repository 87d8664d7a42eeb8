#include "query/directory/capped_tables.h"

#include "common/buffer.h"
#include "common/checksum.h"
#include "common/mapped_file.h"
#include "common/model/order_names.h"

#include <ctype.h>
#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    KEPT_FOLLOWERS = 3
};

struct capped_tables {
    size_t count;
    char *paths[MAX_TABLE_ORDER - 1];
    struct mapped_file files[MAX_TABLE_ORDER - 1];
    struct cache *entries; /* never trimmed */
    struct buffer context;
};

struct capped_tables *capped_tables_open(const char *directory, unsigned order)
{
    struct capped_tables *tables = allocate(1, sizeof *tables);
    for (; tables->count < min_u64(order, MAX_TABLE_ORDER) - 1; tables->count++) {
        char *path =
            format_string("%s/%s.json", directory, order_name((unsigned)tables->count + MIN_ORDER));
        if (access(path, F_OK) != 0 && errno == ENOENT) {
            warning("%s is missing, so the capped tables are not measured", path);
            free(path);
            capped_tables_close(tables);
            return NULL;
        }
        tables->paths[tables->count] = path;
        tables->files[tables->count] = mapped_file_open(path);
    }
    return tables;
}

void capped_tables_close(struct capped_tables *tables)
{
    if (!tables)
        return;
    for (size_t i = 0; i < tables->count; i++) {
        mapped_file_close(&tables->files[i]);
        free(tables->paths[i]);
    }
    if (tables->entries)
        cache_free(tables->entries);
    free(tables->context.bytes);
    free(tables);
}

static uint64_t hash_of(struct text text)
{
    return checksum_bytes(text.bytes, text.length, 0);
}

static struct cache_key key_of(struct text context)
{
    struct cache_key key = {{0}};
    store_u64(key.parts, hash_of(context));
    return key;
}

static struct text text_of_json(const json_t *string)
{
    return (struct text){json_string_value(string), json_string_length(string)};
}

/* Skips white space, and then the character if it is there. */
static bool take(struct text *rest, char character)
{
    while (rest->length > 0 && isspace((unsigned char)*rest->bytes))
        *rest = text_between(rest->bytes + 1, text_end(*rest));
    if (rest->length == 0 || *rest->bytes != character)
        return false;
    *rest = text_between(rest->bytes + 1, text_end(*rest));
    return true;
}

static json_t *take_value(struct text *rest)
{
    json_error_t end;
    json_t *value = json_loadb(rest->bytes, min_u64(rest->length, INT_MAX),
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &end);
    if (value)
        *rest = text_between(rest->bytes + end.position, text_end(*rest));
    return value;
}

static bool take_entry(struct cache *entries, struct text *rest)
{
    json_t *context = take_value(rest);
    json_t *entry = json_is_string(context) && take(rest, ':') ? take_value(rest) : NULL;
    const json_t *followers = json_is_object(entry) ? json_object_get(entry, "followers") : entry;
    const bool is_whole = json_is_array(followers);
    if (is_whole) {
        const struct cache_key key = key_of(text_of_json(context));
        uint64_t *hashes = cache_add(entries, &key, KEPT_FOLLOWERS * sizeof *hashes);
        for (size_t i = 0; i < KEPT_FOLLOWERS; i++)
            hashes[i] = hash_of(text_of_json(json_array_get(json_array_get(followers, i), 0)));
    }
    json_decref(context);
    json_decref(entry);
    return is_whole;
}

/* Entry by entry, since a whole table as one JSON value takes many times its size. */
static bool read_table(struct cache *entries, struct text rest)
{
    if (!take(&rest, '{'))
        return false;
    for (bool is_first = true; !take(&rest, '}'); is_first = false)
        if (!(is_first || take(&rest, ',')) || !take_entry(entries, &rest))
            return false;
    return true;
}

static void read_tables(struct capped_tables *tables)
{
    size_t bytes = 0;
    for (size_t i = 0; i < tables->count; i++)
        bytes += tables->files[i].length;
    tables->entries = cache_create(4 * bytes);
    for (size_t i = 0; i < tables->count; i++)
        if (!read_table(tables->entries,
                        (struct text){tables->files[i].bytes, tables->files[i].length}))
            fail("%s is damaged; copy it again, or build the model again", tables->paths[i]);
}

static const uint64_t *find_entry(struct model *model, const struct context *before, size_t length)
{
    struct buffer *context = &model->capped_tables->context;
    context->length = 0;
    while (length-- > 0) {
        buffer_put(context, model->calls->entry(model, before->words[length])->word);
        buffer_put(context, text_of(length > 0 ? " " : ""));
    }
    const struct cache_key key = key_of(buffer_text(context));
    return cache_find(model->capped_tables->entries, &key);
}

size_t capped_tables_place(struct model *model, const struct context *before, word_id word)
{
    if (!model->capped_tables->entries)
        read_tables(model->capped_tables);
    const uint64_t *hashes = NULL;
    for (size_t length = min_u64(before->length, model->order - 1); !hashes && length > 0; length--)
        hashes = find_entry(model, before, length);
    const struct word_entry *entry = model->calls->entry(model, word);
    const uint64_t wanted = hash_of(model->usual_case ? entry->usual : entry->word);
    for (size_t place = 0; hashes && place < KEPT_FOLLOWERS; place++)
        if (hashes[place] == wanted)
            return place;
    return KEPT_FOLLOWERS;
}
