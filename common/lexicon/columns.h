/* Finds the word in each line of a list that may have more columns: pronunciations, a count before
 * or after it, a rank. The layout is judged from the list's first lines. */
#ifndef COMMON_LEXICON_COLUMNS_H
#define COMMON_LEXICON_COLUMNS_H

#include "common/text/word_list.h"

/* Adds the words of the collector's current file. */
void columns_add_words(struct word_collector *collector);
/* The same for a list of one word a line that may have been saved from a spreadsheet. Here a space
 * parts no columns, so a phrase never stands for its first word. */
void columns_add_cells(struct word_collector *collector);

#endif
