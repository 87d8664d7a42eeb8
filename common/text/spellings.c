#include "common/text/spellings.h"

#include "common/memory.h"
#include "common/text/tokenizer.h"

#include <assert.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    FIRST_SLOT_COUNT = 1 << 10,
    RECORD_PADDING_BYTES = 16,
    RECORDS_MAX_BYTES = 1 << 30,
    REBUILD_LOOKAHEAD = 16,
};

/* Followed by the raw form, then by each other form that differs from the one before it. */
struct record {
    uint16_t raw_length, normalized_length, word_length;
    bool needs_rules : 1, own_normalized : 1, own_word : 1;
};

#define FOR_EACH_LENGTH(f)                                                                         \
    f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12)
#define KEY_MASK(length) (((unsigned __int128)1 << 8 * (length)) - 1)
#define HEAD_MASK(length) ((uint64_t)KEY_MASK(length))
#define TAIL_MASK(length) ((uint64_t)(KEY_MASK(length) >> 64))
#define LENGTH_CODE(length) ((uint64_t)((length) + 1) << TAIL_LENGTH_SHIFT)

const struct spellings_key_parts spellings_key_parts = {
    {FOR_EACH_LENGTH(HEAD_MASK)},
    {FOR_EACH_LENGTH(TAIL_MASK)},
    {FOR_EACH_LENGTH(LENGTH_CODE)},
};

static void put_bytes(struct spellings *table, const void *bytes, size_t length)
{
    memcpy(table->records + table->record_bytes, bytes, length);
    table->record_bytes += length;
}

static uint32_t put_record(struct spellings *table, const struct spelling *spelling)
{
    struct record record = {
        .raw_length = (uint16_t)spelling->raw.length,
        .normalized_length = (uint16_t)spelling->normalized.length,
        .word_length = (uint16_t)spelling->word.length,
        .needs_rules = spelling->needs_rules,
        .own_normalized = !text_equal(spelling->normalized, spelling->raw),
        .own_word = !text_equal(spelling->word, spelling->normalized),
    };
    table->record_offsets[table->token_limit] = (uint32_t)table->record_bytes;
    put_bytes(table, &record, sizeof record);
    put_bytes(table, spelling->raw.bytes, record.raw_length);
    if (record.own_normalized)
        put_bytes(table, spelling->normalized.bytes, record.normalized_length);
    if (record.own_word)
        put_bytes(table, spelling->word.bytes, record.word_length);
    assert(table->record_bytes + RECORD_PADDING_BYTES <= table->record_limit_bytes);
    return table->token_limit++;
}

static inline struct spelling read_record(const char *at)
{
    struct record record;
    memcpy(&record, at, sizeof record);
    const char *raw = at + sizeof record;
    const char *normalized = raw + (record.own_normalized ? record.raw_length : 0);
    const char *word = normalized + (record.own_word ? record.normalized_length : 0);
    return (struct spelling){{raw, record.raw_length},
                             {normalized, record.normalized_length},
                             {word, record.word_length},
                             record.needs_rules};
}

struct spelling spellings_get(const struct spellings *table, uint32_t token)
{
    return read_record(table->records + table->record_offsets[token]);
}

uint64_t spellings_hash_long(struct text raw)
{
    return XXH3_64bits(raw.bytes, raw.length);
}

bool spellings_record_is(const struct spellings *table, uint32_t offset, struct text raw)
{
    return text_equal(read_record(table->records + offset).raw, raw);
}

static const struct spelling_slot *give_slot(struct spellings *table, uint32_t token)
{
    struct spelling spelling = spellings_get(table, token);
    struct spelling_slot key = spellings_key(spelling.raw);
    size_t i = spellings_home(key, table->slot_mask);
    while (table->slots[i].tail)
        i = (i + 1) & table->slot_mask;
    if (spelling.raw.length > KEY_INLINE_BYTES)
        key.tail |= table->record_offsets[token];
    key.tail |= (uint64_t)spelling.needs_rules << TAIL_FLAG_SHIFT;
    key.tail |= (uint64_t)token << TAIL_TOKEN_SHIFT;
    table->slots[i] = key;
    return &table->slots[i];
}

const struct spelling_slot *spellings_add(struct spellings *table, const struct spelling *spelling)
{
    assert(table->token_limit < (table->slot_mask + 1) / 2);
    return give_slot(table, put_record(table, spelling));
}

/* In order of first appearance, which leaves the commonest words in their home slots. */
static void rebuild_slots(struct spellings *table, size_t slot_count)
{
    table->slot_mask = slot_count - 1;
    memset(table->slots, 0, slot_count * sizeof *table->slots);
    for (uint32_t token = TOKEN_FIRST_SPELLING; token < table->token_limit; token++) {
        if (token + REBUILD_LOOKAHEAD < table->token_limit) {
            struct text later = spellings_get(table, token + REBUILD_LOOKAHEAD).raw;
            __builtin_prefetch(table->slots + spellings_home(spellings_key(later), slot_count - 1));
        }
        give_slot(table, token);
    }
}

bool spellings_make_room(struct spellings *table, size_t count, size_t bytes)
{
    size_t slots_needed = 2 * (table->token_limit + count + 1);
    size_t bytes_needed = count * sizeof(struct record) + bytes + RECORD_PADDING_BYTES;
    if (slots_needed > table->slot_limit ||
        bytes_needed > table->record_limit_bytes - table->record_bytes)
        return false;
    if (slots_needed > table->slot_mask + 1)
        rebuild_slots(table, (size_t)1 << bit_width(slots_needed - 1));
    return true;
}

/* The markers have records, so that every token has a word, but no slots. */
static void reset(struct spellings *table)
{
    table->token_limit = 0;
    table->record_bytes = 0;
    for (uint32_t token = 0; token < TOKEN_FIRST_SPELLING; token++) {
        struct text marker = token_marker_text(token);
        put_record(table, &(struct spelling){marker, marker, marker, false});
    }
    rebuild_slots(table, FIRST_SLOT_COUNT);
}

static size_t offsets_bytes(const struct spellings *table)
{
    return table->slot_limit / 2 * sizeof *table->record_offsets;
}

struct spellings spellings_create(size_t budget_bytes)
{
    assert(budget_bytes >= TOKENIZER_MIN_BUDGET);
    /* A word of ordinary length needs about as much for its record as for its two slots. */
    size_t affordable = budget_bytes / 16 * 9 / sizeof(struct spelling_slot);
    struct spellings table = {
        .slot_limit = min_u64((size_t)1 << bit_width(affordable / 2), 2 * TOKENIZER_MAX_TOKENS),
    };
    size_t slots_bytes = table.slot_limit * sizeof *table.slots;
    table.record_limit_bytes =
        min_u64(budget_bytes - slots_bytes - offsets_bytes(&table), RECORDS_MAX_BYTES);
    table.slots = pages_allocate(slots_bytes);
    table.record_offsets = pages_allocate(offsets_bytes(&table));
    table.records = pages_allocate(table.record_limit_bytes);
    reset(&table);
    return table;
}

void spellings_free(struct spellings *table)
{
    pages_free(table->slots, table->slot_limit * sizeof *table->slots);
    pages_free(table->record_offsets, offsets_bytes(table));
    pages_free(table->records, table->record_limit_bytes);
}

static size_t record_length(const struct spellings *table, uint32_t token)
{
    size_t end =
        token + 1 < table->token_limit ? table->record_offsets[token + 1] : table->record_bytes;
    return end - table->record_offsets[token];
}

void spellings_forget(struct spellings *table, uint32_t *kept, size_t kept_count)
{
    assert(kept_count < FIRST_SLOT_COUNT / 4);
    char **copies = allocate(kept_count, sizeof *copies);
    for (size_t i = 0; i < kept_count; i++) {
        size_t length = record_length(table, kept[i]);
        copies[i] = allocate(length + RECORD_PADDING_BYTES, 1);
        memcpy(copies[i], table->records + table->record_offsets[kept[i]], length);
    }
    reset(table);
    for (size_t i = 0; i < kept_count; i++) {
        if (kept[i] >= TOKEN_FIRST_SPELLING) {
            struct spelling spelling = read_record(copies[i]);
            const struct spelling_slot *slot = spellings_find(table, spelling.raw);
            kept[i] = spellings_slot_token(slot ? slot : spellings_add(table, &spelling));
        }
        free(copies[i]);
    }
    free(copies);
}
