/* The table `keypad`: the words that a phone's keys can spell, sorted by their keypad_code(). */
#ifndef SCORER_EXPORT_SQLITE_KEYPAD_INDEX_H
#define SCORER_EXPORT_SQLITE_KEYPAD_INDEX_H

#include "common/database/page_file.h"
#include "common/model/vocabulary.h"

/* A vocabulary too large to sort in `memory_bytes` is read several times. */
void keypad_index_load(struct page_file *file, const struct vocabulary *vocabulary,
                       size_t memory_bytes);

#endif
