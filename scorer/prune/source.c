#include "scorer/prune/source.h"

#include "scorer/prune/priority.h"

static void open_counts(struct prune_source *source, const struct prune_source_flags *flags)
{
    const struct merged_model_flags counts = {.vocabulary = flags->vocabulary,
                                              .totals = flags->totals,
                                              .memory_bytes = source->memory_bytes};
    merged_model_open(&source->counts, &counts);
    source->vocabulary = &source->counts.vocabulary;
    source->settings =
        (struct description_settings){.order = source->counts.order,
                                      .has_counts = true,
                                      .tokenizer = flags->tokenizer ? flags->tokenizer : "words"};
    for (unsigned order = 1; order <= source->counts.order; order++)
        source->discounts[order] = source->counts.totals.summary->discounts[order][ADJUSTED_COUNTS];
}

void prune_source_open(struct prune_source *source, const struct prune_source_flags *flags)
{
    if (flags->description ? flags->vocabulary || flags->totals
                           : !flags->vocabulary || !flags->totals)
        fail_usage("give either --description, or --vocabulary and --totals");
    *source = (struct prune_source){.is_counted = !flags->description,
                                    .memory_bytes = flags->memory_bytes ? flags->memory_bytes
                                                                        : DEFAULT_TASK_MEMORY};
    if (source->is_counted) {
        open_counts(source, flags);
    } else {
        source->description = description_open(flags->description);
        source->vocabulary = &source->description.vocabulary;
        source->settings = source->description.settings;
    }
}

void prune_source_close(struct prune_source *source)
{
    if (source->is_counted)
        merged_model_close(&source->counts);
    else
        description_close(&source->description);
}

void prune_source_unlist(const struct prune_source *source, struct tree_context *context)
{
    size_t listed = 0;
    for (size_t i = 0; i < context->follower_count; i++) {
        const struct tree_follower *follower = &context->followers[i];
        if (follower->priority != PRIORITY_NEVER) {
            context->followers[listed++] = *follower;
        } else {
            context->unlisted_count += follower->count;
            context->unlisted_discount += prune_source_discount(source, context, follower->count);
        }
    }
    context->follower_count = listed;
}
