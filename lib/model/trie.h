/* The `small` layout. Each order's n-grams are numbered in text order, so a context's followers
 * are in a row in the next order, and an n-gram's number finds its probability.
 *
 * A follower is not stored as a word, but as its place among the followers of the context's suffix,
 * which is a far smaller number. If "the" is followed by "cat dog end", then "of the end" is a 2.
 *
 * Most n-grams of a pruned model are no contexts, and cost one flag in the directory. The n-grams
 * are cut into groups, whose contexts share a record:
 *
 *   the number of the first follower; the shape of two rising sequences, which say where each
 *   context's followers and its list end; a row for each context, with its back-off and the low
 *   bits of both ends; the high bits of each sequence in unary; the lists */
#ifndef LIB_MODEL_TRIE_H
#define LIB_MODEL_TRIE_H

#include "lib/model/id_list.h"
#include "lib/model/model.h"

enum {
    GROUP_LEAST_SHIFT = 6,
    GROUP_MOST_SHIFT = 9,
    GROUP_LOW_WIDTH_BITS = 5,
    MAXIMUM_SHIFT = 7, /* the highest probability of every 128 n-grams is kept for the top K */
};

/* Where a context is within its group. */
struct context_place {
    uint64_t group;
    unsigned row, rows;
};

struct trie_context {
    uint64_t list_start;
    uint32_t list_bits;
    uint32_t first, count; /* its followers, as n-grams of the next order */
};

ALWAYS_INLINE uint32_t trie_code(const struct level *level, uint32_t ngram)
{
    return (uint32_t)bits_item(level->values, ngram, level->probability.bits);
}

ALWAYS_INLINE const uint8_t *trie_entry(const struct level *level, uint32_t ngram)
{
    return level->directory.bytes + (size_t)(ngram >> level->group_shift) * level->entry_bytes;
}

/* The n-gram must exist, and be below the highest order. */
ALWAYS_INLINE bool trie_is_context(const struct level *level, uint32_t ngram)
{
    return trie_entry(level, ngram)[lowest_bits(ngram, level->group_shift) / 8] >> ngram % 8 & 1;
}

/* Of an n-gram that is a context. */
ALWAYS_INLINE struct context_place trie_locate(const struct level *level, uint32_t ngram)
{
    const uint8_t *entry = trie_entry(level, ngram);
    unsigned words = 1u << (level->group_shift - 6), own = ngram / 64 & (words - 1);
    struct context_place place = {lowest_bits(load_u64(entry + 8 * words), level->offset_bits),
                                  count_ones(lowest_bits(load_u64(entry + 8 * own), ngram % 64)),
                                  0};
    for (unsigned word = 0; word < words; word++) {
        unsigned ones = count_ones(load_u64(entry + 8 * word));
        place.rows += ones;
        place.row += word < own ? ones : 0;
    }
    return place;
}

/* One of a group's two sequences. */
struct group_sequence {
    unsigned low_bits;
    uint64_t highs, end;
};

struct group {
    struct group_sequence followers, lists;
    uint64_t row; /* the position of one context's */
    unsigned row_bits;
};

ALWAYS_INLINE struct group group_open(const struct level *level, struct context_place place)
{
    unsigned shape_bits = GROUP_LOW_WIDTH_BITS + level->group_shift + 1;
    uint64_t shapes = bits_from(level->groups, place.group + level->child_bits);
    uint64_t followers = lowest_bits(shapes, shape_bits);
    uint64_t lists = lowest_bits(shapes >> shape_bits, shape_bits);
    uint64_t rows = place.group + level->child_bits + 2 * shape_bits;
    struct group group;
    group.followers.low_bits = (unsigned)lowest_bits(followers, GROUP_LOW_WIDTH_BITS);
    group.lists.low_bits = (unsigned)lowest_bits(lists, GROUP_LOW_WIDTH_BITS);
    group.row_bits = level->backoff.bits + group.followers.low_bits + group.lists.low_bits;
    group.row = rows + place.row * group.row_bits;
    group.followers.highs = rows + place.rows * group.row_bits;
    group.followers.end = group.followers.highs + place.rows + (followers >> GROUP_LOW_WIDTH_BITS);
    group.lists.highs = group.followers.end;
    group.lists.end = group.lists.highs + place.rows + (lists >> GROUP_LOW_WIDTH_BITS);
    return group;
}

ALWAYS_INLINE float group_backoff(const struct level *level, const struct group *group)
{
    uint64_t code = bits_field(level->groups, group->row, level->backoff.bits);
    return scale_value(&level->backoff, (uint32_t)code);
}

struct span {
    uint64_t start, length;
};

/* From the end of the row before to that of this one, whose low bits are at `low`. */
ALWAYS_INLINE struct span sequence_span(struct section groups, struct group_sequence sequence,
                                        unsigned row, uint64_t low, unsigned row_bits)
{
    uint64_t before = bits_skip(groups, sequence.highs, sequence.end, ONES, row);
    uint64_t own = bits_next_one(groups, before, sequence.end);
    uint64_t low_before = bits_field(groups, low - row_bits, row ? sequence.low_bits : 0);
    uint64_t start = (before - sequence.highs - row) << sequence.low_bits | low_before;
    uint64_t end = (own - sequence.highs - row) << sequence.low_bits |
                   bits_field(groups, low, sequence.low_bits);
    return (struct span){start, end - start};
}

/* Followers that the next order cannot hold are none. */
ALWAYS_INLINE struct trie_context
group_context(const struct level *level, struct context_place place, const struct group *group)
{
    uint64_t low = group->row + level->backoff.bits;
    struct span followers =
        sequence_span(level->groups, group->followers, place.row, low, group->row_bits);
    struct span list = sequence_span(level->groups, group->lists, place.row,
                                     low + group->followers.low_bits, group->row_bits);
    uint32_t first =
        (uint32_t)(bits_field(level->groups, place.group, level->child_bits) + followers.start);
    uint32_t count = (uint32_t)followers.length;
    return (struct trie_context){group->lists.end + list.start, (uint32_t)list.length, first,
                                 (uint64_t)first + count <= level[1].count ? count : 0};
}

ALWAYS_INLINE struct id_list trie_list(const spillgram_model *model, const struct level *level,
                                       const struct trie_context *context)
{
    return list_open(level->groups, context->list_start, context->list_bits, context->count,
                     model_word_count(model));
}

/* A context, ready to be searched. */
struct open_context {
    struct id_list list;
    uint32_t first;
    float backoff;
};

/* Opens the n-grams `ngrams[0]` of order 1, `ngrams[1]` of order 2 and so on, for as long as they
 * are contexts. Returns how many. The numbers may be any. */
unsigned spillgram_trie_open_contexts(const spillgram_model *model, const uint32_t *ngrams,
                                      uint32_t count, struct open_context *contexts);

#endif
