/* A finished model's directory, open for queries: model.json and the two databases. Opening reads
 * a few rows; everything else is looked up when it is needed. */
#ifndef QUERY_DIRECTORY_DIRECTORY_H
#define QUERY_DIRECTORY_DIRECTORY_H

#include "common/database/connection.h"
#include "common/model/model_json.h"
#include "lib/model/smoothing.h"
#include "query/model.h"

struct directory {
    struct model model;
    struct model_request request;
    struct model_json settings;
    json_t *barred_words; /* the excluded and the offensive ones, as an object's keys */
    enum smoothing smoothing;
    struct discounts discounts[MAX_TABLE_ORDER + 1][COUNT_KINDS]; /* by order */
    uint64_t *barred;         /* a bit set of the markers and of the words that model.json bars */
    bool has_uncounted_words; /* which a vocabulary lists and the corpus lacks */

    struct database counts, normalized;
    sqlite3_stmt *first_word_from, *word_by_id, *words_by_code;
    /* By order; made on first use. */
    sqlite3_stmt *followers[MAX_TABLE_ORDER + 1], *summaries[MAX_TABLE_ORDER + 1];
};

/* The first part of every key in the model's cache. */
enum cached {
    CACHED_WORD,
    CACHED_ID,
    CACHED_PREFIX,
    CACHED_LEVEL,
    CACHED_SUGGESTIONS,
};

struct model *directory_open(const struct model_request *request);

static inline struct directory *directory_of(struct model *model)
{
    return (struct directory *)model;
}

#endif
