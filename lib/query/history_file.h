/* The saved form of a history. Numbers are little-endian.
 *
 *   8 bytes   "SPGHIST" and a NUL
 *   u32       the version, 1
 *   u32 W     distinct words
 *   u32 N     occurrences
 *   W times   u8 length, the word, u8 length, its spelling; UTF-8, in byte order
 *   N times   u32, the index of a word; the oldest first
 *   u64       XXH64, with the seed 0, of all bytes before it; every version ends so
 *
 * It holds no ids, so it outlives the model that it was learned with. */
#ifndef LIB_QUERY_HISTORY_FILE_H
#define LIB_QUERY_HISTORY_FILE_H

#include "lib/include/spillgram.h"
#include "lib/query/history_words.h"

#define RECENT_FILE_MAGIC "SPGHIST"

/* As spillgram_history_save() and spillgram_history_load(). */
size_t spillgram_recent_save(const struct recent_words *recent, void *buffer, size_t capacity);
spillgram_status spillgram_recent_load(struct recent_words *recent, struct text saved);

#endif
