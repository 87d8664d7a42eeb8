/* The table `keypad`: the words that a phone's keys can spell, sorted by their keypad_code(). */
#ifndef REDUCER_DATABASE_KEYPAD_INDEX_H
#define REDUCER_DATABASE_KEYPAD_INDEX_H

#include "common/model/vocabulary.h"
#include "reducer/database/page_file.h"

/* A vocabulary too large to sort in `memory_bytes` is read several times. */
void keypad_index_load(struct page_file *file, const struct vocabulary *vocabulary,
                       size_t memory_bytes);

#endif
