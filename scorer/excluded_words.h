/* --exclude-words, resolved against the vocabulary: a block file of word ids, as varints. */
#ifndef SCORER_EXCLUDED_WORDS_H
#define SCORER_EXCLUDED_WORDS_H

#include "common/model/vocabulary.h"
#include "common/text/word_list.h"

/* Words that the vocabulary lacks need no excluding, and are passed over. */
void excluded_words_write(const char *path, const struct word_list *list,
                          const struct vocabulary *vocabulary);
/* Returns a bit set; release it with free(). */
uint64_t *excluded_words_read(const char *path, const struct vocabulary *vocabulary);

#endif
