/* A finished model's directory, open for queries: model.json and the two databases. Opening reads
 * a few rows; everything else is looked up when it is needed. */
#ifndef QUERY_MODEL_H
#define QUERY_MODEL_H

#include "common/database/connection.h"
#include "common/grams/gram.h"
#include "common/text/tokenizer.h"
#include "lib/model/smoothing.h"
#include "query/cache.h"

#define MODEL_OPTION(directory)                                                                    \
    {                                                                                              \
        "--model DIR", OPTION_TEXT, &(directory), REQUIRED,                                        \
            "the --out-dir of an ngrams or wiki run"                                               \
    }

struct model {
    unsigned order;
    enum tokenizer_kind tokenizer;
    enum smoothing smoothing;
    struct discounts discounts[MAX_TABLE_ORDER + 1][COUNT_KINDS]; /* by order */
    word_id last_word;
    word_id start, end, unknown, skip; /* `skip` is `unknown` where the corpus had none */

    size_t max_followers;
    uint64_t min_bigram_count, min_ngram_count;
    bool usual_case;
    uint64_t *barred; /* a bit set of the markers and the excluded words */

    struct database counts, normalized;
    sqlite3_stmt *first_word_from, *word_by_id;
    sqlite3_stmt *followers[MAX_TABLE_ORDER + 1],
        *summaries[MAX_TABLE_ORDER + 1]; /* by order; made on first use */
    struct cache *cache;
};

/* The first part of every key in the model's cache. */
enum cached {
    CACHED_WORD,
    CACHED_PREFIX,
    CACHED_LEVEL,
    CACHED_SUGGESTIONS,
};

/* Fails with a message that says what to do where the directory holds no usable model. */
struct model *model_open(const char *directory, size_t cache_bytes);
void model_close(struct model *model);

static inline bool model_has_markers(const struct model *model)
{
    return model->tokenizer != TOKENIZER_LEGACY;
}

#endif
