/* The words that spell parts of a number, from the model's vocabulary or from a user's list. */
#ifndef QUERY_MNEMONIC_DICTIONARY_H
#define QUERY_MNEMONIC_DICTIONARY_H

#include "query/mnemonic/phone_number.h"
#include "query/model.h"

/* A word, or a run of the digits 0 and 1, which have no letters and stand for themselves. */
struct piece {
    struct text text;
    word_id word; /* what the model reads it as; NO_WORD if its tokenizer drops it */
    size_t end;   /* the position in the number after it */
};

struct piece_list {
    struct piece *pieces; /* in the order of their words' ids */
    size_t count, capacity;
};

struct dictionary;

/* `words_path` may be NULL, for the whole vocabulary. Barred words are left out of both. */
struct dictionary *dictionary_open(struct model *model, const char *words_path);
void dictionary_close(struct dictionary *dictionary);
/* The pieces that start at each position of the number. Valid until the next call, and as long as
 * the number is kept and the model's cache is not trimmed. */
const struct piece_list *dictionary_pieces(struct dictionary *dictionary,
                                           const struct phone_number *number);

#endif
