/* The last words that one user typed, in order, and what they say about the next one.
 *
 * This is the core of spillgram_history, apart from any kind of model, so that the commands can
 * learn over a model directory too. Each occurrence has a weight that falls with its age. All
 * weights are integers and follow from the sequence alone, so a history that was saved and loaded
 * answers exactly as before.
 *
 * </s> and <skip> are words here like any other. </s> also stands for the <s> after it. */
#ifndef LIB_QUERY_HISTORY_WORDS_H
#define LIB_QUERY_HISTORY_WORDS_H

#include "lib/model/word_id.h"
#include "lib/text/reader.h"

enum {
    RECENT_DEFAULT_CAPACITY = 1 << 15,
    RECENT_MAX_CAPACITY = 1 << 20,
    RECENT_MAX_WORD_BYTES = 255, /* a longer word is learned as <skip> */
    RECENT_CONTEXT_WORDS = 2,
};

#define RECENT_NO_ID UINT32_MAX

/* The model whose suggestions the words are mixed into. */
struct recent_model {
    void *model;
    /* Stores the word's id, or RECENT_NO_ID. Returns whether the word may be suggested. */
    bool (*look_up)(void *model, struct text word, word_id *id);
};

struct recent_word {
    char *bytes; /* the word, a NUL, its spelling, a NUL; NULL in a free slot */
    uint8_t length, spelling_length;
    bool may_suggest;
    word_id id;
    uint64_t latest; /* the position of its last occurrence */
    /* Its weights after the last word and the last two words of the context with this number. */
    uint64_t context_number;
    uint32_t weight_after[RECENT_CONTEXT_WORDS];
    uint64_t ranking_number; /* of the last ranking that it was offered to */
};

struct recent_occurrence {
    uint32_t slot;
    uint32_t distance; /* back to the same word; 0 if there is none */
};

/* A word keeps one slot of `words` and `weights` for as long as it occurs. */
struct recent_words {
    struct recent_model model;
    size_t capacity;
    uint64_t end;                   /* the position of the next occurrence */
    struct recent_occurrence *ring; /* by position, modulo the capacity */

    struct recent_word *words;
    uint32_t *weights;
    uint32_t *sorted; /* the words' slots in byte order, then the free slots */
    size_t word_count, slot_count;
    uint64_t total_weight;
    uint64_t context_count, ranking_count;
};

/* `capacity` is from 1 to RECENT_MAX_CAPACITY. Like all below, false means no memory. */
bool spillgram_recent_init(struct recent_words *recent, struct recent_model model, size_t capacity);
void spillgram_recent_free(struct recent_words *recent);

/* An empty spelling leaves the word's own as it is. */
bool spillgram_recent_add(struct recent_words *recent, struct text word, struct text spelling);
bool spillgram_recent_add_token(struct recent_words *recent, const struct text_token *token);
/* Turns each occurrence into <skip>. */
bool spillgram_recent_forget(struct recent_words *recent, struct text word);

/* The place in `sorted` of the first word that is not below this text. */
size_t spillgram_recent_place_of(const struct recent_words *recent, struct text text);
/* NULL for a word that does not occur. */
struct recent_word *spillgram_recent_find(const struct recent_words *recent, struct text word);
/* The latest occurrence has the age 0. */
uint32_t spillgram_recent_weight_at(uint64_t age);

static inline struct text recent_text(const struct recent_word *word)
{
    return (struct text){word->bytes, word->length};
}

static inline struct text recent_spelling(const struct recent_word *word)
{
    return (struct text){word->bytes + word->length + 1, word->spelling_length};
}

/* The position of the oldest occurrence. */
static inline uint64_t recent_start(const struct recent_words *recent)
{
    return recent->end - min_u64(recent->end, recent->capacity);
}

static inline struct recent_occurrence *recent_at(const struct recent_words *recent,
                                                  uint64_t position)
{
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the capacity is at least 1
    return &recent->ring[position % recent->capacity];
}

#endif
