/* The score stage, for one shard: each context with enough support gets its best followers, and
 * goes to its order's fragment (fragment.h), sorted in text order within the memory. */
#ifndef SCORER_TABLES_SCORE_H
#define SCORER_TABLES_SCORE_H

#include "common/model/merged_model.h"
#include "scorer/suggestion_flags.h"

struct score_settings {
    struct merged_model_flags model;
    struct suggestion_flags suggestions;
    const char *prefix;
    const char *borders_path; /* may be NULL; else also writes PREFIX.stretches */
    bool with_priorities;     /* for --max-size; also writes PREFIX.sizes */
};

void score_shard(const struct score_settings *settings);

#endif
