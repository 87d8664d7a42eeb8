/* Back-off weights for the ARPA file.
 *
 * An n-gram's line holds its probability, which is known in the shard of its last word but one,
 * and its weight as a context, which is known in the shard of its last word. So the weights are
 * worked out first and sorted into the n-grams' own order. The file is a block file of sorted runs
 * in which each count is a weight, as the bits of a float. */
#ifndef SCORER_EXPORT_BACKOFFS_H
#define SCORER_EXPORT_BACKOFFS_H

#include "common/grams/gram_merger.h"
#include "common/model/merged_model.h"

/* For the n-grams of `order`, which is below the model's. */
void backoffs_write(const struct merged_model *model, unsigned order, const char *path);

struct backoff_reader {
    struct gram_merger *merger;
    struct gram_batch unread;
};

/* `paths` has the files of all orders, the lowest first: for each, one or one for each shard. */
struct backoff_reader backoff_reader_open(const struct merged_model *model, unsigned order,
                                          struct string_list paths, const char *scratch_prefix);
void backoff_reader_close(struct backoff_reader *reader);

/* Must be called for every n-gram of the order in turn. A unigram is its own pivot. An n-gram that
 * nothing follows has the weight 1. */
static inline double backoff_reader_take(struct backoff_reader *reader, word_id pivot,
                                         gram_key rest)
{
    const struct gram *next = reader->unread.grams;
    if (!reader->unread.count || next->pivot != pivot || next->rest != rest)
        return 1;
    float weight;
    store_u32(&weight, (uint32_t)next->count);
    reader->unread.grams++;
    if (--reader->unread.count == 0)
        reader->unread = gram_merger_read(reader->merger);
    return weight;
}

#endif
