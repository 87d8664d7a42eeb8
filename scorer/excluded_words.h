/* --exclude-words or --offensive-words, resolved against the vocabulary. A block file of two
 * sections: the ids, as varints, then the words, also those that the vocabulary lacks. */
#ifndef SCORER_EXCLUDED_WORDS_H
#define SCORER_EXCLUDED_WORDS_H

#include "common/model/vocabulary.h"
#include "common/text/word_list.h"

struct list_tally {
    uint64_t listed, found;
};

/* Where case is kept, a listed word stands for all its spellings. */
struct list_tally excluded_words_write(const char *path, struct string_list lists,
                                       struct text_settings settings,
                                       const struct vocabulary *vocabulary);
/* Returns a bit set; release it with free(). */
uint64_t *excluded_words_read(const char *path, const struct vocabulary *vocabulary);
void excluded_words_visit(const char *path, void (*visit)(void *context, struct text word),
                          void *context);
/* The words of any number of such files, for another vocabulary. They have no spellings,
 * and one that is in two files comes twice. */
struct word_list excluded_words_list(struct string_list paths);

#endif
