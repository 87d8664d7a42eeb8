/* Lists of words that may hold any byte but NUL, such as file names. A record is the number of
 * its words, then the words, each ended by a NUL: what bash writes with printf '%s\0' $# "$@". */
#ifndef RUNNER_RECORDS_H
#define RUNNER_RECORDS_H

#include "common/options.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct record_reader {
    const char *cursor, *limit;
    const char **words; /* of the current record, then NULL */
    size_t word_count, capacity;
};

/* The caller keeps the bytes, and a NUL after them. */
struct record_reader record_reader_open(const char *bytes, size_t length);
/* Returns false, and frees the reader, at the end or at a record that is not whole. */
bool record_reader_next(struct record_reader *reader);
uint64_t record_number(const char *word);

void words_add(struct string_list *words, const char *word);
/* Of bytes that are just words, each ended by a NUL, with no counts. */
struct string_list words_of(const char *bytes, size_t length);

struct record_writer {
    char *bytes; /* for the caller to free() */
    size_t length, capacity;
};

void record_begin(struct record_writer *writer, size_t word_count);
void records_put(struct record_writer *writer, const char *word);
void record_put_number(struct record_writer *writer, uint64_t number);

#endif
