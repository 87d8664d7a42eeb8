#include "jobs/wiki/wikitext/names.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "jobs/wiki/wikitext/marks.h"

#include <stdlib.h>
#include <utf8proc.h>

struct name_entry {
    unsigned value; /* 0 in a free slot */
    uint8_t length;
    uint8_t folded[NAME_MAX_BYTES + 4];
};

static bool fold(struct text name, struct name_entry *entry)
{
    if (name.length > 4 * NAME_MAX_BYTES)
        return false;
    const uint8_t *at = (const uint8_t *)name.bytes, *end = at + name.length;
    size_t length = 0;
    while (at < end && length <= NAME_MAX_BYTES) {
        if (*at <= ' ' || *at == '_') {
            if (length > 0 && entry->folded[length - 1] != ' ')
                entry->folded[length++] = ' ';
            at++;
        } else if (*at < 0x80) {
            entry->folded[length++] = is_letter((char)*at) ? *at | 0x20 : *at;
            at++;
        } else {
            utf8proc_int32_t code_point;
            utf8proc_ssize_t step = utf8proc_iterate(at, end - at, &code_point);
            if (step < 0)
                return false;
            length +=
                (size_t)utf8proc_encode_char(utf8proc_tolower(code_point), entry->folded + length);
            at += step;
        }
    }
    entry->length = (uint8_t)(length - (length > 0 && entry->folded[length - 1] == ' '));
    return length > 0 && length <= NAME_MAX_BYTES;
}

static struct name_entry *slot_of(const struct name_table *table, const struct name_entry *key)
{
    for (uint64_t index = checksum_bytes(key->folded, key->length, 0);; index++) {
        struct name_entry *slot = &table->slots[index & (table->capacity - 1)];
        if (!slot->value ||
            (slot->length == key->length && memcmp(slot->folded, key->folded, key->length) == 0))
            return slot;
    }
}

static void grow(struct name_table *table)
{
    struct name_table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 16;
    table->slots = allocate(table->capacity, sizeof *table->slots);
    for (size_t index = 0; index < old.capacity; index++)
        if (old.slots[index].value)
            *slot_of(table, &old.slots[index]) = old.slots[index];
    free(old.slots);
}

void name_table_add(struct name_table *table, struct text name, unsigned value)
{
    struct name_entry entry = {.value = value};
    if (!fold(name, &entry))
        return;
    if (2 * table->count >= table->capacity)
        grow(table);
    struct name_entry *slot = slot_of(table, &entry);
    table->count += !slot->value;
    *slot = entry;
}

void name_table_add_all(struct name_table *table, const char *names, unsigned value)
{
    while (*names) {
        size_t length = strcspn(names, "|");
        name_table_add(table, (struct text){names, length}, value);
        names += length + (names[length] == '|');
    }
}

unsigned name_table_find(const struct name_table *table, struct text name)
{
    struct name_entry key;
    return table->count && fold(name, &key) ? slot_of(table, &key)->value : 0;
}

void name_table_free(struct name_table *table)
{
    free(table->slots);
    *table = (struct name_table){0};
}

static utf8proc_int32_t with_plain_space(utf8proc_int32_t code_point, void *context)
{
    (void)context;
    return code_point == 0xa0 || code_point == 0x202f ? ' ' : code_point;
}

void name_put_normalized(struct buffer *buffer, struct text text)
{
    size_t ascii_bytes = 0;
    while (ascii_bytes < text.length && is_ascii(text.bytes[ascii_bytes]))
        ascii_bytes++;
    utf8proc_uint8_t *normal = NULL;
    utf8proc_ssize_t length =
        ascii_bytes == text.length
            ? -1
            : utf8proc_map_custom((const utf8proc_uint8_t *)text.bytes,
                                  (utf8proc_ssize_t)text.length, &normal,
                                  UTF8PROC_STABLE | UTF8PROC_COMPOSE, with_plain_space, NULL);
    buffer_put(buffer, length < 0 ? text : (struct text){(const char *)normal, (size_t)length});
    free(normal);
}

bool name_list_holds(struct name_list *list, struct text name)
{
    if (!list->table.count)
        name_table_add_all(&list->table, list->names, 1);
    return name_table_find(&list->table, name);
}
