/* The vocabulary file: every word of the corpus, numbered from 1 in byte order. The markers <s>,
 * </s> and <unk> are always among them, and <skip> if it was seen. In a closed vocabulary <unk> has
 * a count and n-grams like any word, and a listed word may have the count 0. An array file of:
 *
 *   0  a record for each word: u16 length, the word, u16 length, its usual spelling (empty where
 *      that is the word itself), its count as a varint
 *   1  u64 offset of each word's record, by id; element 0 is unused
 *   2  a struct word_slot for each id. The writers of big texts look up words at random, and with
 *      this copy a word costs them one cache miss, which they can see coming. */
#ifndef COMMON_MODEL_VOCABULARY_H
#define COMMON_MODEL_VOCABULARY_H

#include "common/array_file.h"
#include "common/grams/gram.h"

#define START_MARKER "<s>"
#define END_MARKER "</s>"
#define SKIP_MARKER "<skip>"
#define UNKNOWN_MARKER "<unk>"

enum {
    MARKER_COUNT = 4
};

struct word_slot {
    uint8_t length; /* 0 for a word that does not fit */
    char bytes[15];
};

struct vocabulary {
    word_id size; /* the last id */
    unsigned word_bits;
    word_id start, end, unknown, skip; /* `skip` may be NO_WORD */
    const char *records;
    const uint64_t *offsets;
    const struct word_slot *slots;
    struct array_file file;
};

struct vocabulary vocabulary_open(const char *path);
void vocabulary_close(struct vocabulary *vocabulary);

static inline struct text vocabulary_field_at(const char *field)
{
    uint16_t length;
    memcpy(&length, field, sizeof length);
    return (struct text){field + sizeof length, length};
}

/* Words and spellings are followed by at least 16 readable bytes. */
static inline struct text vocabulary_word(const struct vocabulary *vocabulary, word_id id)
{
    const struct word_slot *slot = &vocabulary->slots[id];
    if (LIKELY(slot->length))
        return (struct text){slot->bytes, slot->length};
    return vocabulary_field_at(vocabulary->records + vocabulary->offsets[id]);
}

static inline void vocabulary_prefetch_word(const struct vocabulary *vocabulary, word_id id)
{
    __builtin_prefetch(&vocabulary->slots[id]);
}

/* How the corpus mostly writes the word, away from sentence starts. */
static inline struct text vocabulary_spelling(const struct vocabulary *vocabulary, word_id id)
{
    struct text word = vocabulary_field_at(vocabulary->records + vocabulary->offsets[id]);
    struct text spelling = vocabulary_field_at(word.bytes + word.length);
    return spelling.length ? spelling : word;
}

static inline bool vocabulary_is_marker(const struct vocabulary *vocabulary, word_id id)
{
    return (id == vocabulary->start) | (id == vocabulary->end) | (id == vocabulary->skip) |
           (id == vocabulary->unknown);
}

uint64_t vocabulary_count(const struct vocabulary *vocabulary, word_id id);
/* NO_WORD for a word that is not there. */
word_id vocabulary_find(const struct vocabulary *vocabulary, struct text word);

/* Fails, naming the limit, if so many words do not fit the keys of this order. */
void vocabulary_check_fits_order(uint64_t size, unsigned order);
/* Asks for more memory, for a task whose tables by word outgrow its `memory_bytes`. */
_Noreturn void vocabulary_fail_too_large(const struct vocabulary *vocabulary, size_t memory_bytes);
/* The same, where it knows its need. */
_Noreturn void vocabulary_fail_needing(const struct vocabulary *vocabulary, size_t needed_bytes,
                                       size_t memory_bytes);

/* The shard of every n-gram whose pivot is this word. */
size_t shard_of_word(struct text word, size_t shard_count);

struct vocabulary_writer {
    struct array_writer arrays;
    word_id size;
};

struct vocabulary_writer vocabulary_writer_create(const char *path);
/* Words come in byte order. Returns the word's id. */
word_id vocabulary_writer_add(struct vocabulary_writer *writer, struct text word,
                              struct text spelling, uint64_t count);
void vocabulary_writer_commit(struct vocabulary_writer *writer);

#endif
