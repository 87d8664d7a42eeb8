/* Contexts with their followers' counts: the form in which the stages of pruning pass a model on.
 * The root is the empty context, whose followers are the words. A context's children are the
 * contexts that back off to it, and whatever follows a child also follows its parent.
 *
 * A tree is dealt into any number of block files, each in context order. A context is:
 *
 *   byte, varints   the number of its words, and the words, the last one first
 *   real, float     the count and the discounts of the followers that are not listed
 *   varint          the number of followers
 *   for each one    a varint of its id less the previous one's, its real count, four bytes of value
 *
 * A real is a varint of a double's bytes in reverse, which is short for a small whole number.
 * A walk holds one context of each length, so its memory depends on the vocabulary alone. */
#ifndef SCORER_PRUNE_COUNT_TREE_H
#define SCORER_PRUNE_COUNT_TREE_H

#include "common/model/vocabulary.h"
#include "common/string_list.h"

struct tree_follower {
    word_id word;
    union { /* the stored value */
        uint32_t priority;
        float exposure;
    };
    double count;
    /* For a visitor's own use; 0 at first. */
    union {
        double gain, probability;
    };
    double count_in_children, flow_in_children;
};

struct tree_context {
    unsigned length;          /* in words; its n-grams have one more */
    word_id words[MAX_ORDER]; /* backwards, and then NO_WORD */
    double unlisted_count, unlisted_discount;
    struct tree_follower *followers; /* by rising id */
    size_t follower_count;
    double total; /* of all followers' counts, listed or not */
    /* For a visitor's own use; 0 at first. */
    double count_in_children, flow_in_children;

    struct tree_context *parent; /* NULL at the root */
    uint32_t *places;            /* by word id: where it is in `followers`, if it is there */
    size_t capacity;
};

/* Also for a number that is none. */
static inline double at_least(double least, double number)
{
    return number > least ? number : least;
}

/* Context order, in which a context comes right before its descendants. */
static inline int tree_compare_words(const word_id *a, const word_id *b)
{
    size_t i = 0;
    while (a[i] == b[i] && a[i] != NO_WORD)
        i++;
    return (a[i] > b[i]) - (a[i] < b[i]);
}

static inline struct tree_follower *tree_follower_of(const struct tree_context *context,
                                                     word_id word)
{
    return &context->followers[context->places[word]];
}

/* `enter` is called before a context's children and `leave` after them. Either may be NULL. Only
 * `enter` may take followers out of the list. */
struct tree_visitor {
    void (*enter)(void *state, struct tree_context *context);
    void (*leave)(void *state, struct tree_context *context);
    void *state;
};

struct tree_shape {
    const struct vocabulary *vocabulary;
    unsigned order;
    size_t memory_bytes; /* a walk that needs more fails, and blames the vocabulary */
};

void tree_visit_files(const struct string_list *paths, struct tree_shape shape,
                      struct tree_visitor visitor);

/* For visiting contexts that come from elsewhere, in context order: for each, call
 * tree_walk_prepare(), add its followers and what is unlisted, and call tree_walk_enter(). */
struct tree_walk {
    struct tree_context contexts[MAX_ORDER]; /* by length */
    unsigned depth;                          /* how many of them are entered */
    struct tree_shape shape;
    struct tree_visitor visitor;
    size_t used_bytes;
};

void tree_walk_open(struct tree_walk *walk, struct tree_shape shape, struct tree_visitor visitor);
struct tree_context *tree_walk_prepare(struct tree_walk *walk, const word_id *words,
                                       unsigned length, size_t most_followers);
void tree_walk_enter(struct tree_walk *walk);
void tree_walk_close(struct tree_walk *walk);

static inline struct tree_follower *tree_add_follower(struct tree_context *context, word_id word,
                                                      double count)
{
    struct tree_follower *follower = &context->followers[context->follower_count++];
    *follower = (struct tree_follower){.word = word, .count = count};
    return follower;
}

/* One file of a tree. A context without followers is left out. */
struct block_writer tree_file_create(const char *path);
void tree_file_put(struct block_writer *file, const struct tree_context *context);

/* A tree in the files PREFIX.1 to PREFIX.ORDER, one for each order, so that a context may be
 * written after its children. */
struct tree_writer {
    struct block_writer files[MAX_ORDER]; /* by the contexts' length */
    unsigned order;
    struct string_list scratch_paths;
};

struct tree_writer tree_writer_create(const char *prefix, unsigned order);
void tree_writer_commit(struct tree_writer *writer);
/* Instead of the commit: fills `scratch_paths`, which can be visited until the discard. */
void tree_writer_finish_scratch(struct tree_writer *writer);
void tree_writer_discard(struct tree_writer *writer);

static inline void tree_writer_put(struct tree_writer *writer, const struct tree_context *context)
{
    tree_file_put(&writer->files[context->length], context);
}

#endif
