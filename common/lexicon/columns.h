/* Finds the word in each line of a list that may have more columns: pronunciations, a count before
 * or after it, a rank. The layout is judged from the list's first lines. */
#ifndef COMMON_LEXICON_COLUMNS_H
#define COMMON_LEXICON_COLUMNS_H

#include "common/text/word_list.h"

/* Adds the words of the collector's current file. */
void columns_add_words(struct word_collector *collector);

#endif
