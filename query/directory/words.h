/* Between a model's words and their ids, which follow the words' byte order. */
#ifndef QUERY_DIRECTORY_WORDS_H
#define QUERY_DIRECTORY_WORDS_H

#include "query/directory/directory.h"

/* Ids from `first` up to, but without, `end`. */
struct word_range {
    word_id first, end;
};

void words_prepare(struct directory *directory);
struct word_range words_with_prefix(struct directory *directory, struct text prefix);

/* For struct model_calls. */
word_id words_find(struct model *model, struct text word);
const struct word_entry *words_get(struct model *model, word_id id);
void words_visit_keypad(struct model *model, uint32_t code, word_visitor *visit, void *user);

static inline struct word_range words_all(const struct directory *directory)
{
    return (struct word_range){1, directory->model.last_word + 1};
}

#endif
