#include "common/model/ranking.h"

#include "common/memory.h"

#include <stdlib.h>

struct ranking ranking_create(size_t limit)
{
    return (struct ranking){.words = allocate(ranking_memory_bytes(limit), 1), .limit = limit};
}

static int compare_ranks(const void *a, const void *b)
{
    const struct ranked_word *first = a, *second = b;
    return ranks_before(*second, *first) - ranks_before(*first, *second);
}

void ranking_settle_long(struct ranking *ranking)
{
    qsort(ranking->words, ranking->count, sizeof *ranking->words, compare_ranks);
    if (ranking->count >= ranking->limit) {
        ranking->count = ranking->limit;
        ranking->cutoff = ranking->words[ranking->limit - 1].probability;
    }
}

void ranking_add_to_long(struct ranking *ranking, struct ranked_word entry)
{
    ranking->words[ranking->count++] = entry;
    if (ranking->count == 2 * ranking->limit)
        ranking_settle_long(ranking);
}

void ranking_free(struct ranking *ranking)
{
    free(ranking->words);
}
