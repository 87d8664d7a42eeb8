/* How each layout scores.
 *
 * A word's score is the probability of the longest n-gram that ends in it, plus the sum of the
 * back-offs of the contexts that are too long, added from the shortest up. Every path keeps to that
 * order, so all give the same floats.
 *
 * A block is scored one order at a time, not one word at a time. Within an order no look-up waits
 * for another, so each step prefetches for the next and the cache misses overlap. */
#ifndef LIB_QUERY_SCORERS_H
#define LIB_QUERY_SCORERS_H

#include "lib/model/model.h"

enum {
    BLOCK_WORDS = 256,
    PREFETCH_TURNS = 20, /* a CPU drops prefetches that come in a longer burst */
};

struct word_block {
    uint16_t count;
    spillgram_word words[BLOCK_WORDS]; /* all are the model's */
    /* Whether a word follows the one before it. Also set, to false, for one past the last. */
    bool continues[BLOCK_WORDS + 1];
    float log10s[BLOCK_WORDS];
    uint8_t lengths[BLOCK_WORDS];
};

void spillgram_trie_score_block(const spillgram_model *model, struct word_block *block);
void spillgram_trie_score_block_bmi2(const spillgram_model *model, struct word_block *block);
void spillgram_hashed_score_block(const spillgram_model *model, struct word_block *block);

/* The word is the model's. `after` may be `before`. */
float spillgram_trie_step(const spillgram_model *model, const spillgram_state *before,
                          spillgram_word word, spillgram_state *after, uint32_t *ngram_length);
float spillgram_hashed_step(const spillgram_model *model, const spillgram_state *before,
                            spillgram_word word, spillgram_state *after, uint32_t *ngram_length);

#endif
