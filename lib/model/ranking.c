#include "lib/model/ranking.h"

#include <stdlib.h>

static int compare_ranks(const void *a, const void *b)
{
    const struct ranked_word *first = a, *second = b;
    return ranks_before(*second, *first) - ranks_before(*first, *second);
}

void spillgram_ranking_settle_long(struct ranking *ranking)
{
    qsort(ranking->words, ranking->count, sizeof *ranking->words, compare_ranks);
    if (ranking->count >= ranking->limit) {
        ranking->count = ranking->limit;
        ranking->cutoff = ranking->words[ranking->limit - 1].probability;
    }
}

void spillgram_ranking_add_to_long(struct ranking *ranking, struct ranked_word entry)
{
    ranking->words[ranking->count++] = entry;
    if (ranking->count == 2 * ranking->limit)
        spillgram_ranking_settle_long(ranking);
}
