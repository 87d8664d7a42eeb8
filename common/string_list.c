#include "common/string_list.h"

#include "common/memory.h"

#include <stdlib.h>
#include <string.h>

void string_list_add(struct string_list *words, const char *word)
{
    words->items =
        grow_array(words->items, &words->capacity, words->count + 1, sizeof *words->items);
    words->items[words->count++] = word;
}

struct string_list string_list_of(const char *bytes, size_t length)
{
    struct string_list words = {0};
    for (size_t at = 0; at < length; at += strlen(bytes + at) + 1)
        string_list_add(&words, bytes + at);
    return words;
}

void string_list_free_all(struct string_list *words)
{
    for (size_t i = 0; i < words->count; i++)
        free((char *)words->items[i]);
    free(words->items);
}
