/* Writes the `small` layout, as lib/model/trie.h reads it.
 *
 * A description has its contexts in context order, which is where a follower's place in the shorter
 * context is at hand; the trie wants text order. So one walk deals the n-grams to a sorter for each
 * order, and those are then read side by side, each n-gram before its followers. A row whose last
 * id is NO_WORD stands for a context, and so sorts before that context's n-grams. */
#include "common/backoff/contexts.h"
#include "common/backoff/ngram_sorter.h"
#include "common/pack/draft.h"
#include "common/progress.h"
#include "lib/model/trie.h"

#include <stdlib.h>

enum {
    GROUP_MOST_NGRAMS = 1 << GROUP_MOST_SHIFT,
    /* More would make each search slower; fewer, the groups' headers dearer. */
    GROUP_USUAL_CONTEXTS = 64,
    PROGRESS_STEP = 1 << 16,
};

/* The two ends count from the group's start. */
struct group_row {
    uint32_t backoff_code;
    uint64_t followers_end, list_end;
};

struct level_writer {
    struct draft_order *order;
    bool is_only_counted;          /* it lies just above the orders that are drafted */
    struct ngram_sorter *sorter;   /* of this order's n-grams; NULL for the words */
    const struct sorted_row *next; /* its row that is not yet taken */
    uint32_t written, maximum;

    /* The open group, and the followers of its last context. */
    uint64_t flags[GROUP_MOST_NGRAMS / 64];
    struct group_row rows[GROUP_MOST_NGRAMS];
    unsigned row_count;
    uint32_t first_follower;
    struct bit_spool lists;
    uint32_t *places;
    size_t places_capacity;
};

static void deal_context(struct level_writer *levels, const struct backoff_context *context)
{
    struct level_writer *level = &levels[context->length];
    word_id ids[MAX_ORDER];
    for (unsigned i = 0; i < context->length; i++)
        ids[i] = context->words[context->length - 1 - i];
    ids[context->length] = NO_WORD;
    uint64_t backoff_code = quantizer_code(&level[-1].order->weights, context->weight);
    ngram_sorter_add(level->sorter, ids, backoff_code << 32 | context->follower_count);
    size_t place = 0;
    for (size_t i = 0; i < context->follower_count; i++) {
        struct backoff_follower follower = context->followers[i];
        place = context->shorter ? backoff_context_seek(context->shorter, place, follower.word)
                                 : pack_word_of(follower.word);
        uint64_t code = quantizer_code(&level->order->probabilities, follower.probability);
        ids[context->length] = follower.word;
        ngram_sorter_add(level->sorter, ids, code << 32 | place);
    }
}

static void put_list(struct bit_spool *out, const uint32_t *numbers, uint32_t count)
{
    if (count <= 1) {
        uint32_t marked = count ? numbers[0] + 1 : 1;
        bit_spool_put(out, lowest_bits(marked, bit_width(marked / 2)), bit_width(marked / 2));
        return;
    }
    unsigned low_bits = bit_width(numbers[count - 1] / count / 2);
    uint32_t before = 0;
    for (uint64_t sample = 1; sample <= list_sample_count(count); sample++) {
        while (before < count && numbers[before] >> low_bits < sample << LIST_SAMPLE_SHIFT)
            before++;
        bit_spool_put(out, before, bit_width(count));
    }
    for (uint32_t i = 0; i < count; i++)
        bit_spool_put(out, lowest_bits(numbers[i], low_bits), low_bits);
    for (uint32_t i = 0, bucket = 0; i < count; bucket = numbers[i++] >> low_bits)
        bit_spool_put_unary(out, (numbers[i] >> low_bits) - bucket);
}

/* Writes the shape of a sequence that ends in `last`. Returns how many of its bits are low. */
static unsigned put_shape(const struct level_writer *level, struct bit_spool *out, uint64_t last)
{
    unsigned low_bits = bit_width(last / level->row_count / 2);
    bit_spool_put(out, low_bits, GROUP_LOW_WIDTH_BITS);
    bit_spool_put(out, last >> low_bits, level->order->stated.group_shift + 1u);
    return low_bits;
}

static void put_group(struct level_writer *level, struct bit_spool *out)
{
    const struct group_row *rows = level->rows, *end = rows + level->row_count, *row;
    bit_spool_put(out, level->first_follower, bit_width(level[1].order->stated.count));
    unsigned follower_bits = put_shape(level, out, end[-1].followers_end);
    unsigned list_bits = put_shape(level, out, end[-1].list_end);
    for (row = rows; row < end; row++) {
        bit_spool_put(out, row->backoff_code, level->order->stated.backoff_bits);
        bit_spool_put(out, lowest_bits(row->followers_end, follower_bits), follower_bits);
        bit_spool_put(out, lowest_bits(row->list_end, list_bits), list_bits);
    }
    uint64_t high = 0;
    for (row = rows; row < end; high = row++->followers_end >> follower_bits)
        bit_spool_put_unary(out, (row->followers_end >> follower_bits) - high);
    for (row = rows, high = 0; row < end; high = row++->list_end >> list_bits)
        bit_spool_put_unary(out, (row->list_end >> list_bits) - high);
    bit_spool_take(out, &level->lists);
}

static void close_group(struct level_writer *level)
{
    const struct pack_order *stated = &level->order->stated;
    struct bit_spool *directory = &level->order->sections[SECTION_DIRECTORY];
    struct bit_spool *groups = &level->order->sections[SECTION_GROUPS];
    bit_spool_put_bytes(directory, level->flags, (1u << stated->group_shift) / 8);
    bit_spool_put(directory, groups->bits, 8u * stated->offset_bytes);
    if (level->row_count)
        put_group(level, groups);
    memset(level->flags, 0, sizeof level->flags);
    level->row_count = 0;
    level->first_follower = level[1].written;
}

static void put_probability(struct level_writer *level, uint32_t code)
{
    struct draft_order *order = level->order;
    bit_spool_put(&order->sections[SECTION_VALUES], code, order->stated.probability_bits);
    level->maximum = (uint32_t)max_u64(level->maximum, code);
    level->written++;
    if (!lowest_bits(level->written, MAXIMUM_SHIFT) || level->written == order->stated.count) {
        bit_spool_put(&order->sections[SECTION_MAXIMA], level->maximum,
                      order->stated.probability_bits);
        level->maximum = 0;
    }
    if (level->written % PROGRESS_STEP == 0)
        progress_tick();
}

static void put_ngram(struct level_writer *level, const word_id *ids, unsigned length,
                      uint32_t code);

/* The n-gram that was put last is a context, whose row is the longer order's next. */
static void put_context(struct level_writer *level, unsigned length)
{
    struct level_writer *longer = level + 1;
    uint32_t backoff_code = (uint32_t)(longer->next->value >> 32);
    uint32_t count = (uint32_t)longer->next->value;
    level->places = grow_array(level->places, &level->places_capacity, count + 1, sizeof count);
    for (uint32_t i = 0; i < count; i++) {
        const struct sorted_row *row = ngram_sorter_next(longer->sorter);
        level->places[i] = (uint32_t)row->value;
        put_ngram(longer, row->ids, length + 1, (uint32_t)(row->value >> 32));
    }
    longer->next = ngram_sorter_next(longer->sorter);
    put_list(&level->lists, level->places, count);
    uint64_t in_group = lowest_bits(level->written - 1, level->order->stated.group_shift);
    level->flags[in_group / 64] |= UINT64_C(1) << in_group % 64;
    level->rows[level->row_count++] = (struct group_row){
        backoff_code, longer->written - level->first_follower, level->lists.bits};
}

static void put_ngram(struct level_writer *level, const word_id *ids, unsigned length,
                      uint32_t code)
{
    if (level->is_only_counted) {
        level->written++;
        return;
    }
    put_probability(level, code);
    if (!level[1].order)
        return;
    if (level[1].next && memcmp(level[1].next->ids, ids, length * sizeof *ids) == 0)
        put_context(level, length);
    const struct pack_order *stated = &level->order->stated;
    if (!lowest_bits(level->written, stated->group_shift) || level->written == stated->count)
        close_group(level);
}

/* `followers` is the size of the next order. */
static void shape_groups(struct pack_order *stated, struct description_size followers,
                         unsigned word_bits)
{
    stated->group_shift = GROUP_LEAST_SHIFT;
    while (stated->group_shift < GROUP_MOST_SHIFT &&
           followers.contexts << (stated->group_shift + 1) <=
               (uint64_t)stated->count * GROUP_USUAL_CONTEXTS)
        stated->group_shift++;
    /* More than a context's header, row and high bits can take, and a follower's bits. */
    uint64_t most_bits = 200 * followers.contexts + (word_bits + 4) * followers.ngrams;
    stated->offset_bytes = (uint8_t)((bit_width(most_bits) + 7) / 8);
}

static void put_lowest_order(struct draft *draft, struct level_writer *level)
{
    const unsigned length = draft->first + 1;
    for (word_id id = 1; length == 1 && id <= draft->description->vocabulary.size; id++)
        put_ngram(level, &id, 1, draft_word_code(draft, id));
    for (; level->next; level->next = ngram_sorter_next(level->sorter))
        if (level->next->ids[length - 1] != NO_WORD)
            put_ngram(level, level->next->ids, length, (uint32_t)(level->next->value >> 32));
}

void draft_trie(struct draft *draft)
{
    const struct description *description = draft->description;
    const unsigned word_bits = description->vocabulary.word_bits;
    const unsigned first_sorted = draft->first ? draft->first : 1;
    const unsigned end = draft->end + (draft->end < draft->order);
    struct level_writer *levels = allocate(draft->order + 1, sizeof *levels);
    for (unsigned i = 0; i < end; i++) {
        levels[i].order = &draft->orders[i];
        levels[i].is_only_counted = i == draft->end;
    }
    for (unsigned i = first_sorted; i < end; i++) {
        shape_groups(&draft->orders[i - 1].stated, description_size(description, i + 1), word_bits);
        levels[i].sorter = ngram_sorter_create(i + 1, word_bits,
                                               draft->sorting.memory_bytes / (end - first_sorted),
                                               draft->sorting.scratch_prefix);
    }
    struct backoff_walk *walk = backoff_walk_open(description, end);
    for (const struct backoff_context *context; (context = backoff_walk_next(walk));)
        if (context->length >= first_sorted)
            deal_context(levels, context);
    backoff_walk_close(walk);

    for (unsigned i = first_sorted; i < end; i++)
        levels[i].next = ngram_sorter_next(levels[i].sorter);
    put_lowest_order(draft, &levels[draft->first]);
    for (unsigned i = 0; i < end; i++) {
        if (levels[i].next)
            fail_damaged(description->head_path, "one of its contexts is no n-gram");
        if (levels[i].sorter)
            ngram_sorter_free(levels[i].sorter);
        bit_spool_free(&levels[i].lists);
        free(levels[i].places);
    }
    free(levels);
}
