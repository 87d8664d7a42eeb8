#include "common/backoff/ngrams.h"

#include "common/backoff/contexts.h"
#include "common/backoff/ngram_sorter.h"
#include "common/memory.h"

#include <stdlib.h>

struct ngram_reader {
    const struct description *description;
    unsigned order;
    unsigned places[MAX_ORDER]; /* in the text, of each word of the sort key */
    struct backoff_ngram ngram;

    struct context_reader *contexts; /* NULL at order 1 */
    const struct backoff_context *context;
    size_t followers_read;
    struct ngram_sorter *sorted; /* NULL where the n-grams are stored in the wanted sequence */

    struct ngram_sorter *weights; /* NULL at the highest order */
    const struct sorted_row *next_weight;
};

static unsigned place_in_text(enum ngram_sequence sequence, unsigned order, unsigned key_place)
{
    return sequence == IN_TEXT_ORDER || key_place == order - 1 ? key_place : order - 2 - key_place;
}

ALWAYS_INLINE bool read_stored(struct ngram_reader *reader)
{
    struct backoff_ngram *ngram = &reader->ngram;
    if (reader->order == 1) {
        if (ngram->words[0] == reader->description->vocabulary.size)
            return false;
        ngram->probability = reader->description->probabilities[++ngram->words[0]];
        return true;
    }
    while (!reader->context || reader->followers_read == reader->context->follower_count) {
        if (!(reader->context = context_reader_next(reader->contexts)))
            return false;
        reader->followers_read = 0;
        for (unsigned i = 0; i + 1 < reader->order; i++)
            ngram->words[i] = reader->context->words[reader->order - 2 - i];
    }
    const struct backoff_follower follower = reader->context->followers[reader->followers_read++];
    ngram->words[reader->order - 1] = follower.word;
    ngram->probability = follower.probability;
    return true;
}

static bool read_sorted(struct ngram_reader *reader)
{
    const struct sorted_row *row = ngram_sorter_next(reader->sorted);
    if (!row)
        return false;
    for (unsigned i = 0; i < reader->order; i++)
        reader->ngram.words[reader->places[i]] = row->ids[i];
    reader->ngram.probability = float_of_bits(row->value);
    return true;
}

static void sort_ngrams(struct ngram_reader *reader)
{
    word_id key[MAX_ORDER];
    while (read_stored(reader)) {
        for (unsigned i = 0; i < reader->order; i++)
            key[i] = reader->ngram.words[reader->places[i]];
        ngram_sorter_add(reader->sorted, key, float_bits(reader->ngram.probability));
    }
}

static void sort_weights(struct ngram_reader *reader)
{
    struct context_reader *contexts = context_reader_open(reader->description, reader->order + 1);
    word_id key[MAX_ORDER];
    for (const struct backoff_context *context; (context = context_reader_next(contexts));) {
        for (unsigned i = 0; i < reader->order; i++)
            key[i] = context->words[reader->order - 1 - reader->places[i]];
        ngram_sorter_add(reader->weights, key, float_bits(context->weight));
    }
    context_reader_close(contexts);
    reader->next_weight = ngram_sorter_next(reader->weights);
}

struct ngram_reader *ngram_reader_open(const struct description *description, unsigned order,
                                       enum ngram_sequence sequence, size_t memory_bytes,
                                       const char *scratch_prefix)
{
    const unsigned word_bits = description->vocabulary.word_bits;
    const bool must_sort = order > 1 && sequence != IN_CONTEXT_ORDER;
    const bool has_weights = order < description->settings.order;
    const size_t share_bytes = memory_bytes >> (must_sort && has_weights);
    struct ngram_reader *reader = allocate(1, sizeof *reader);
    reader->description = description;
    reader->order = order;
    for (unsigned i = 0; i < order; i++)
        reader->places[i] = place_in_text(sequence, order, i);
    if (has_weights) {
        reader->weights = ngram_sorter_create(order, word_bits, share_bytes, scratch_prefix);
        sort_weights(reader);
    }
    if (order > 1)
        reader->contexts = context_reader_open(description, order);
    if (must_sort) {
        reader->sorted = ngram_sorter_create(order, word_bits, share_bytes, scratch_prefix);
        sort_ngrams(reader);
    }
    return reader;
}

static bool next_weight_is_its_own(const struct ngram_reader *reader)
{
    word_id differences = 0;
    for (unsigned i = 0; i < reader->order; i++)
        differences |= reader->next_weight->ids[i] ^ reader->ngram.words[reader->places[i]];
    return differences == 0;
}

const struct backoff_ngram *ngram_reader_next(struct ngram_reader *reader)
{
    struct backoff_ngram *ngram = &reader->ngram;
    if (!(reader->sorted ? read_sorted(reader) : read_stored(reader))) {
        if (reader->next_weight)
            fail_damaged(reader->description->head_path, "one of its contexts is no n-gram");
        return NULL;
    }
    ngram->is_context = reader->next_weight && next_weight_is_its_own(reader);
    ngram->weight = ngram->is_context ? float_of_bits(reader->next_weight->value) : 1;
    if (ngram->is_context)
        reader->next_weight = ngram_sorter_next(reader->weights);
    return ngram;
}

void ngram_reader_close(struct ngram_reader *reader)
{
    if (reader->contexts)
        context_reader_close(reader->contexts);
    if (reader->sorted)
        ngram_sorter_free(reader->sorted);
    if (reader->weights)
        ngram_sorter_free(reader->weights);
    free(reader);
}
