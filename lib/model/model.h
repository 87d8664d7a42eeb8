/* An open pack: views of its sections, and the few tables that opening works out. */
#ifndef LIB_MODEL_MODEL_H
#define LIB_MODEL_MODEL_H

#include "lib/model/dictionary.h"
#include "lib/model/format.h"
#include "lib/model/hash_table.h"
#include "lib/text/settings.h"

/* Turns codes into log10 values. */
struct scale {
    const uint8_t *floats;
    uint32_t last_code;
    unsigned bits;
};

/* The n-grams of one order. */
struct level {
    uint32_t count;
    struct scale probability, backoff;
    struct section values;
    struct hash_table table; /* `fast`; at order 1 only its value_bytes */
    /* The rest is of `small`; see trie.h. */
    struct section maxima, directory, groups;
    unsigned group_shift, offset_bits, entry_bytes, child_bits;
};

struct spillgram_model {
    enum pack_layout layout;
    unsigned order;
    bool shows_spellings, uses_bmi2;
    struct text_settings text_settings;
    spillgram_word start, end, unknown;
    spillgram_word skip;                      /* `unknown` if the model has no <skip> */
    struct level levels[SPILLGRAM_MAX_ORDER]; /* the words first */
    struct hash_table word_table;             /* `fast` */
    struct section barred_ids, barred_hashes;
    struct dictionary dictionary;
    void *mapping; /* NULL for a block of memory */
    size_t mapping_bytes;
};

ALWAYS_INLINE float scale_value(const struct scale *scale, uint32_t code)
{
    if (scale->bits == PACK_EXACT_BITS)
        return exact_value_of(code);
    return load_float(scale->floats + sizeof(float) * (size_t)min_u64(code, scale->last_code));
}

ALWAYS_INLINE uint32_t model_word_count(const spillgram_model *model)
{
    return model->levels[0].count;
}

/* `fast` only. */
ALWAYS_INLINE spillgram_word model_word_by_hash(const spillgram_model *model, uint64_t hash)
{
    spillgram_word word;
    return hash_table_find(&model->word_table, hash, &word) && word < model_word_count(model)
               ? word
               : SPILLGRAM_NO_WORD;
}

#endif
