/* The contexts of a description: their writer, a reader of one order, and a walk over all orders.
 *
 * PREFIX.ORDER.PART is a block file. Its first section has the contexts of ORDER - 1 words:
 *
 *   byte     how many words, from the pivot on, are those of the context before
 *   varints  the other words; the first of them less the previous context's word at that place
 *   float    the back-off weight
 *   varint   the number of followers
 *   for each follower, a varint of its id less the previous one's, and its float probability
 *
 * A block may end after every 256 followers. The second section has the numbers of n-grams and of
 * contexts. */
#ifndef COMMON_BACKOFF_CONTEXTS_H
#define COMMON_BACKOFF_CONTEXTS_H

#include "common/backoff/description.h"

struct backoff_follower {
    word_id word;
    float probability;
};

struct backoff_context {
    unsigned length;          /* in words; its n-grams have one more */
    word_id words[MAX_ORDER]; /* backwards: the pivot first */
    float weight;
    size_t follower_count;
    struct backoff_follower *followers;    /* by rising id */
    const struct backoff_context *shorter; /* only in a walk, and NULL there at length 1 */
};

static inline int word_ids_compare(const word_id *a, const word_id *b, unsigned length)
{
    for (unsigned i = 0; i < length; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

/* Writes one part, for orders 2 to `order`. The contexts of each length must come in context
 * order; the lengths may be interleaved in any way. */
struct context_writer;

struct context_writer *context_writer_create(const char *prefix, size_t part, unsigned order);
void context_writer_put(struct context_writer *writer, const struct backoff_context *context);
void context_writer_commit(struct context_writer *writer);

/* Reads the contexts of one order's n-grams from all parts, in context order. Memory: BLOCK_BYTES
 * for each part, and the longest list of followers. */
struct context_reader;

struct context_reader *context_reader_open(const struct description *description, unsigned order);
/* The words of the context that comes next, or NULL. */
const word_id *context_reader_peek(const struct context_reader *reader);
/* NULL at the end. Valid until the next call. */
const struct backoff_context *context_reader_next(struct context_reader *reader);
void context_reader_close(struct context_reader *reader);

/* Visits the contexts of orders 2 to `max_order`, each right before the longer ones that back off
 * to it: "the", "of the", "one of the", "to the", "then"... Memory: a reader for each order. */
struct backoff_walk;

struct backoff_walk *backoff_walk_open(const struct description *description, unsigned max_order);
struct backoff_walk *backoff_walk_open_parts(const struct description *description,
                                             unsigned max_order, size_t first, size_t count);
/* NULL at the end. A context and its shorter ones are valid until the next call. */
const struct backoff_context *backoff_walk_next(struct backoff_walk *walk);
void backoff_walk_close(struct backoff_walk *walk);

/* The place of the first follower whose id is at least `word`; it is at `from` or later. The time
 * grows with the logarithm of the distance, so pass the last result when the words rise. */
size_t backoff_context_seek(const struct backoff_context *context, size_t from, word_id word);
/* NULL for a word that is no follower. */
const struct backoff_follower *backoff_context_find(const struct backoff_context *context,
                                                    word_id word);

/* Any word's probability after a context of a walk, backed off as needed. NULL is the empty one. */
double backoff_context_probability(const struct description *description,
                                   const struct backoff_context *context, word_id word);

#endif
