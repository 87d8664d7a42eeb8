/* Lists of words that may hold any byte but NUL, such as file names. A record is the number of
 * its words, then the words, each ended by a NUL: what bash writes with printf '%s\0' $# "$@". */
#ifndef COMMON_JOB_RECORDS_H
#define COMMON_JOB_RECORDS_H

#include "common/buffer.h"
#include "common/string_list.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct record_reader {
    const char *cursor, *limit;
    const char **words; /* of the current record, then NULL */
    size_t word_count, capacity;
};

/* The caller keeps the bytes. */
struct record_reader record_reader_open(const char *bytes, size_t length);
/* Returns false, and frees the reader, at the end or at a record that is not whole. */
bool record_reader_next(struct record_reader *reader);
uint64_t record_number(const char *word);

void record_begin(struct buffer *writer, size_t word_count);
void records_put(struct buffer *writer, const char *word);
void records_put_all(struct buffer *writer, struct string_list words);
void record_put_number(struct buffer *writer, uint64_t number);

#endif
