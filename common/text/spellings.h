/* The table from a word's bytes, exactly as the text has them, to its token. Because the key is
 * the raw form, a word is checked, normalized and lower-cased only when it is first met.
 *
 * Open addressing, at most half full. A slot holds a short key whole, so most look-ups touch one
 * cache line; for a long key it holds the hash and the place of the record. All memory is reserved
 * at the start and touched as the table grows, which it does in place, from the records. */
#ifndef COMMON_TEXT_SPELLINGS_H
#define COMMON_TEXT_SPELLINGS_H

#include "lib/base/bytes.h"

enum {
    KEY_INLINE_BYTES = 12,
    /* A slot's `tail`, from its lowest bit: four bytes of the key or the record's offset, the
     * length code (one more than the length, so never 0), the needs_rules flag, the token. */
    TAIL_LENGTH_SHIFT = 32,
    TAIL_FLAG_SHIFT = 40,
    TAIL_TOKEN_SHIFT = 41,
    LONG_KEY_CODE = 0xff,
};

/* Also a key, whose flag and token are 0. */
struct spelling_slot {
    uint64_t head, tail;
};

struct spellings {
    struct spelling_slot *slots;
    size_t slot_mask, slot_limit;
    uint32_t *record_offsets; /* by token */
    uint32_t token_limit;
    char *records;
    size_t record_bytes, record_limit_bytes;
};

struct spelling {
    struct text raw, normalized, word;
    bool needs_rules;
};

struct spellings spellings_create(size_t budget_bytes);
void spellings_free(struct spellings *table);
/* Grows the table for so many more spellings, whose three forms have so many bytes in all. False
 * if they would pass the budget. Only this and spellings_forget() move slots. */
bool spellings_make_room(struct spellings *table, size_t count, size_t bytes);
/* The raw form is new, and there is room. Returns its slot. */
const struct spelling_slot *spellings_add(struct spellings *table, const struct spelling *spelling);
struct spelling spellings_get(const struct spellings *table, uint32_t token);
void spellings_forget(struct spellings *table, uint32_t *kept, size_t kept_count);

uint64_t spellings_hash_long(struct text raw);
bool spellings_record_is(const struct spellings *table, uint32_t offset, struct text raw);

/* For each length, what to keep of a key's first 16 bytes, and its length code in place. */
extern const struct spellings_key_parts {
    uint64_t head_masks[KEY_INLINE_BYTES + 1], tail_masks[KEY_INLINE_BYTES + 1];
    uint64_t length_codes[KEY_INLINE_BYTES + 1];
} spellings_key_parts;

/* Reads 16 bytes, whatever the length. */
static inline struct spelling_slot spellings_key(struct text raw)
{
    const struct spellings_key_parts *parts = &spellings_key_parts;
    if (UNLIKELY(raw.length > KEY_INLINE_BYTES))
        return (struct spelling_slot){spellings_hash_long(raw),
                                      (uint64_t)LONG_KEY_CODE << TAIL_LENGTH_SHIFT};
    return (struct spelling_slot){
        load_u64(raw.bytes) & parts->head_masks[raw.length],
        (load_u64(raw.bytes + 8) & parts->tail_masks[raw.length]) | parts->length_codes[raw.length],
    };
}

/* Where the search for a key begins. Both halves of the product count, so every bit of the key
 * reaches the bits that are kept. */
static inline size_t spellings_home(struct spelling_slot key, size_t slot_mask)
{
    unsigned __int128 product =
        (unsigned __int128)(key.head ^ 0x9e3779b97f4a7cf5) * (key.tail ^ 0xd6e8feb86659fd93);
    return (((uint64_t)(product >> 64) ^ (uint64_t)product) * 0xbf58476d1ce4e5b9 >> 40) & slot_mask;
}

/* Whether the slot holds this short key, and needs no rules. No long key passes: no record has
 * offset 0. */
static inline bool spellings_slot_is_plainly(const struct spelling_slot *slot,
                                             struct spelling_slot key)
{
    return !((slot->head ^ key.head) | (slot->tail ^ key.tail) << (64 - TAIL_TOKEN_SHIFT));
}

/* NULL if the raw form, whose key and home slot these are, is not in the table. */
static inline const struct spelling_slot *spellings_probe(const struct spellings *table,
                                                          const struct spelling_slot *slot,
                                                          struct spelling_slot key, struct text raw)
{
    for (; slot->tail; slot = slot == table->slots + table->slot_mask ? table->slots : slot + 1) {
        if (slot->head != key.head || (uint8_t)((slot->tail ^ key.tail) >> TAIL_LENGTH_SHIFT))
            continue;
        if (raw.length > KEY_INLINE_BYTES ? spellings_record_is(table, (uint32_t)slot->tail, raw)
                                          : (uint32_t)slot->tail == (uint32_t)key.tail)
            return slot;
    }
    return NULL;
}

static inline const struct spelling_slot *spellings_find(const struct spellings *table,
                                                         struct text raw)
{
    struct spelling_slot key = spellings_key(raw);
    return spellings_probe(table, table->slots + spellings_home(key, table->slot_mask), key, raw);
}

static inline uint32_t spellings_slot_token(const struct spelling_slot *slot)
{
    return (uint32_t)(slot->tail >> TAIL_TOKEN_SHIFT);
}

static inline bool spellings_slot_needs_rules(const struct spelling_slot *slot)
{
    return slot->tail >> TAIL_FLAG_SHIFT & 1;
}

#endif
