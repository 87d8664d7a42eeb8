/* What a budget is cut from: either counts, or a description, which has probabilities alone. */
#ifndef SCORER_PRUNE_SOURCE_H
#define SCORER_PRUNE_SOURCE_H

#include "common/backoff/description.h"
#include "common/model/merged_model.h"
#include "scorer/prune/count_tree.h"

struct prune_source_flags {
    const char *vocabulary, *totals, *tokenizer, *description;
    uint64_t memory_bytes;
};

/* Rows for a program's table of options. */
// clang-format off
#define PRUNE_SOURCE_OPTIONS(flags) \
    {"--vocabulary FILE", OPTION_TEXT, &(flags).vocabulary, OPTIONAL, "of counts"}, \
    {"--totals FILE", OPTION_TEXT, &(flags).totals, OPTIONAL, "of counts"}, \
    {"--tokenizer SETTINGS", OPTION_TEXT, &(flags).tokenizer, OPTIONAL, "of counts (words)"}, \
    {"--description PREFIX", OPTION_TEXT, &(flags).description, OPTIONAL, "in place of counts"}, \
    {"--memory SIZE", OPTION_SIZE, &(flags).memory_bytes, OPTIONAL, "this task's share (512M)"}
// clang-format on

/* It points into itself, so it must stay where it is. */
struct prune_source {
    bool is_counted;
    struct merged_model counts; /* without shards */
    struct description description;
    const struct vocabulary *vocabulary;
    struct description_settings settings;
    struct discounts discounts[MAX_ORDER + 1]; /* by order; 0 for expected counts */
    size_t memory_bytes;
};

void prune_source_open(struct prune_source *source, const struct prune_source_flags *flags);
void prune_source_close(struct prune_source *source);

/* For a walk that may use half of the memory; the rest is for a sort or another walk. */
static inline struct tree_shape prune_source_shape(const struct prune_source *source)
{
    return (struct tree_shape){source->vocabulary, source->settings.order,
                               source->memory_bytes / 2};
}

/* Of a follower of this context. */
static inline double prune_source_discount(const struct prune_source *source,
                                           const struct tree_context *context, double count)
{
    const double *by_count = source->discounts[context->length + 1].by_count;
    return by_count[count < DISCOUNT_CLASSES ? (int)count : DISCOUNT_CLASSES];
}

/* Takes the followers whose priority is PRIORITY_NEVER out of the list. */
void prune_source_unlist(const struct prune_source *source, struct tree_context *context);

#endif
