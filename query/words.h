/* Between a model's words and their ids, which follow the words' byte order. */
#ifndef QUERY_WORDS_H
#define QUERY_WORDS_H

#include "query/model.h"

/* Ids from `first` up to, but without, `end`. */
struct word_range {
    word_id first, end;
};

struct word_entry {
    struct text word, usual;
    uint64_t count;
};

/* `unknown` for a word that the model has not seen. */
word_id words_find(struct model *model, struct text word);
struct word_range words_with_prefix(struct model *model, struct text prefix);
/* Valid until the cache is trimmed. */
const struct word_entry *words_get(struct model *model, word_id id);
/* Reads a word's id from a column, and fails on one that the model cannot have. */
word_id words_in_column(const struct model *model, const struct database *database,
                        sqlite3_stmt *statement, int column);

static inline struct word_range words_all(const struct model *model)
{
    return (struct word_range){1, model->last_word + 1};
}

#endif
