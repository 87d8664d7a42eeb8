/* A growing list of strings that someone else owns. Zeroed, it is empty; free() its items. */
#ifndef COMMON_STRING_LIST_H
#define COMMON_STRING_LIST_H

#include <stddef.h>

struct string_list {
    const char **items;
    size_t count, capacity;
};

void string_list_add(struct string_list *words, const char *word);
/* Of bytes that are just words, each ended by a NUL, with no counts. */
struct string_list string_list_of(const char *bytes, size_t length);
/* For a list whose strings were allocated for it: frees them too. */
void string_list_free_all(struct string_list *words);

#endif
