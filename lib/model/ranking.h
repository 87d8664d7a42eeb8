/* The K most probable words out of any number offered: best first, ties in byte order. */
#ifndef LIB_MODEL_RANKING_H
#define LIB_MODEL_RANKING_H

#include "lib/model/word_id.h"

struct ranked_word {
    double probability;
    word_id word;
};

struct ranking {
    struct ranked_word *words; /* in order, and at most `limit`, after ranking_settle() */
    size_t count, limit;
    double cutoff; /* a word below this cannot enter */
};

/* A short list is kept in order as it grows. A long one collects twice its limit, then is sorted.
 */
enum {
    RANKING_SHORT_LIMIT = 64
};

void spillgram_ranking_add_to_long(struct ranking *ranking, struct ranked_word entry);
void spillgram_ranking_settle_long(struct ranking *ranking);

static inline size_t ranking_memory_bytes(size_t limit)
{
    return 2 * limit * sizeof(struct ranked_word);
}

/* `memory` stays the caller's, and holds ranking_memory_bytes(). */
static inline struct ranking ranking_in(void *memory, size_t limit)
{
    return (struct ranking){.words = memory, .limit = limit};
}

static inline void ranking_clear(struct ranking *ranking)
{
    ranking->count = 0;
    ranking->cutoff = 0;
}

static inline bool ranks_before(struct ranked_word a, struct ranked_word b)
{
    return a.probability > b.probability || (a.probability >= b.probability && a.word < b.word);
}

ALWAYS_INLINE void ranking_offer(struct ranking *ranking, word_id word, double probability)
{
    if (probability < ranking->cutoff)
        return;
    struct ranked_word entry = {probability, word}, *words = ranking->words;
    if (UNLIKELY(ranking->limit > RANKING_SHORT_LIMIT)) {
        spillgram_ranking_add_to_long(ranking, entry);
        return;
    }
    size_t place = ranking->count;
    for (; place > 0 && ranks_before(entry, words[place - 1]); place--)
        words[place] = words[place - 1];
    words[place] = entry;
    if (ranking->count < ranking->limit)
        ranking->count++;
    if (ranking->count == ranking->limit)
        ranking->cutoff = words[ranking->limit - 1].probability;
}

static inline void ranking_settle(struct ranking *ranking)
{
    if (UNLIKELY(ranking->limit > RANKING_SHORT_LIMIT))
        spillgram_ranking_settle_long(ranking);
}

#endif
