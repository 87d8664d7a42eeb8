/* A user's list of words, one a line, in the form in which a model has them. */
#ifndef COMMON_TEXT_WORD_LIST_H
#define COMMON_TEXT_WORD_LIST_H

#include "common/text/tokenizer.h"

/* Distinct, in byte order, each followed by a NUL. It may be empty. */
struct word_list {
    struct text *words;
    size_t count, capacity;
};

/* Fails on a file that is unreadable or not UTF-8. A line that is not one word is left out, with a
 * warning. The file may be a pipe. */
struct word_list word_list_read(const char *path, enum tokenizer_kind kind);
struct word_list word_list_parse(struct text content, const char *name, enum tokenizer_kind kind);
bool word_list_has(const struct word_list *list, struct text word);
void word_list_free(struct word_list *list);

#endif
