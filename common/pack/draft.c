#include "common/pack/draft.h"

#include "common/backoff/contexts.h"
#include "lib/model/hash_table.h"

#include <stdlib.h>

enum {
    LEAST_SPOOL_BYTES = 16 << 10
};

static void start_orders(struct draft *draft)
{
    for (unsigned i = 0; i < draft->order; i++) {
        struct draft_order *order = &draft->orders[i];
        uint64_t count = description_size(draft->description, i + 1).ngrams;
        if (count > UINT32_MAX)
            fail("a pack holds at most %u n-grams of one order; use --prune or --max-ngrams",
                 UINT32_MAX);
        order->probabilities.bits = draft->shape->probability_bits;
        order->weights.bits = i + 1 < draft->order ? draft->shape->backoff_bits : 0;
        order->stated = (struct pack_order){.count = (uint32_t)count,
                                            .probability_bits = (uint8_t)order->probabilities.bits,
                                            .backoff_bits = (uint8_t)order->weights.bits};
        order->sections = draft->sections + pack_section_count(i);
    }
}

static void note_numbers(struct draft *draft)
{
    const struct description *description = draft->description;
    for (word_id id = 1; id <= description->vocabulary.size; id++)
        if (id != description->vocabulary.start)
            quantizer_note(&draft->orders[0].probabilities, description->probabilities[id]);
    for (unsigned i = draft->first ? draft->first : 1; i <= draft->end && i < draft->order; i++) {
        struct context_reader *reader = context_reader_open(description, i + 1);
        for (const struct backoff_context *context; (context = context_reader_next(reader));) {
            quantizer_note(&draft->orders[i - 1].weights, context->weight);
            for (size_t j = 0; j < context->follower_count; j++)
                quantizer_note(&draft->orders[i].probabilities, context->followers[j].probability);
        }
        context_reader_close(reader);
    }
}

static void draft_scales(struct draft *draft)
{
    if (draft->shape->probability_bits != PACK_EXACT_BITS ||
        draft->shape->backoff_bits != PACK_EXACT_BITS)
        note_numbers(draft);
    for (unsigned i = draft->first; i < draft->end; i++) {
        struct draft_order *order = &draft->orders[i];
        quantizer_fit(&order->probabilities, FOR_PROBABILITIES,
                      &order->sections[SECTION_PROBABILITY_SCALE]);
        if (order->weights.bits)
            quantizer_fit(&order->weights,
                          draft->shape->layout == PACK_FAST ? FOR_WEIGHTS_FROM_CODE_1 : FOR_WEIGHTS,
                          &order->sections[SECTION_BACKOFF_SCALE]);
    }
}

static int compare_numbers(const void *a, const void *b)
{
    return (load_u32(a) > load_u32(b)) - (load_u32(a) < load_u32(b));
}

static void put_distinct(struct bit_spool *out, struct buffer *numbers)
{
    const size_t size = sizeof(uint32_t);
    qsort(buffer_reserve(numbers, 0) - numbers->length, numbers->length / size, size,
          compare_numbers);
    for (size_t at = 0; at < numbers->length; at += size)
        if (!at || compare_numbers(numbers->bytes + at - size, numbers->bytes + at))
            bit_spool_put_bytes(out, numbers->bytes + at, size);
    free(numbers->bytes);
}

static void append_number(struct buffer *numbers, uint32_t number)
{
    buffer_put(numbers, (struct text){(const char *)&number, sizeof number});
}

static void draft_barred_words(struct draft *draft)
{
    const struct vocabulary *vocabulary = &draft->description->vocabulary;
    struct buffer ids = {0}, hashes = {0};
    for (word_id id = 1; id <= vocabulary->size; id++)
        if (vocabulary_is_marker(vocabulary, id) || draft->description->flags[id] & WORD_OFFENSIVE)
            append_number(&ids, pack_word_of(id));
    for (size_t i = 0; i < draft->shape->barred_count; i++) {
        struct text word = draft->shape->barred_words[i];
        word_id id = vocabulary_find(vocabulary, word);
        if (id == NO_WORD)
            append_number(&hashes, (uint32_t)hash_of_text(word));
        else
            append_number(&ids, pack_word_of(id));
    }
    put_distinct(&draft->sections[SECTION_BARRED_IDS], &ids);
    put_distinct(&draft->sections[SECTION_BARRED_HASHES], &hashes);
}

struct draft *draft_create(const struct pack_shape *shape, unsigned order,
                           struct pack_resources resources, enum draft_use use)
{
    struct draft *draft = allocate(1, sizeof *draft);
    draft->shape = shape;
    draft->order = draft->end = order;
    draft->sorting = (struct pack_resources){resources.memory_bytes / 2, resources.scratch_prefix};
    const unsigned section_count = pack_section_count(order);
    for (unsigned i = 0; i < section_count; i++) {
        draft->sections[i].limit_bytes =
            max_u64(LEAST_SPOOL_BYTES, resources.memory_bytes / 4 / section_count);
        if (use == FOR_ITS_BYTES)
            draft->sections[i].path = format_string("%s.section%u", resources.scratch_prefix, i);
    }
    return draft;
}

struct draft *draft_of(const struct description *description, const struct pack_shape *shape,
                       struct pack_resources resources, enum draft_use use)
{
    struct draft *draft = draft_create(shape, description->settings.order, resources, use);
    draft->description = description;
    if (shape->only_order) {
        draft->first = shape->only_order - 1;
        draft->end = shape->only_order;
    }
    start_orders(draft);
    if (draft->first == 0) {
        const char *settings = description->settings.tokenizer;
        bit_spool_put_bytes(&draft->sections[SECTION_TEXT_SETTINGS], settings, strlen(settings));
        draft_dictionary(draft);
        draft_barred_words(draft);
    }
    draft_scales(draft);
    if (shape->layout == PACK_FAST)
        draft_hash_tables(draft);
    else
        draft_trie(draft);
    return draft;
}

void draft_free(struct draft *draft)
{
    for (unsigned i = 0; i < draft->order; i++) {
        quantizer_free(&draft->orders[i].probabilities);
        quantizer_free(&draft->orders[i].weights);
    }
    for (unsigned i = 0; i < PACK_MOST_SECTIONS; i++)
        bit_spool_free(&draft->sections[i]);
    free(draft);
}
