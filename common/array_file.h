/* The container of tables that are mapped rather than streamed, and so cost no anonymous memory:
 * a list of byte arrays, each on a 16-byte border. All numbers are little-endian.
 *
 *   header    "SPGA", the format's four letters, u64 version
 *   arrays    each padded with zeros to a multiple of 16 bytes
 *   index     for each array: u64 offset, u64 length, u64 checksum of the padded bytes
 *   trailer   u64 number of arrays, u64 checksum of the index seeded with the file's length */
#ifndef COMMON_ARRAY_FILE_H
#define COMMON_ARRAY_FILE_H

#include "common/block_file.h"
#include "common/mapped_file.h"
#include "common/text_writer.h"

#define ARRAY_FILE_MAGIC "SPGA"

struct array_entry {
    uint64_t offset, length, checksum;
};

struct array_writer {
    struct text_writer out; /* append the current array's bytes here */
    uint64_t start;
    struct array_entry *index;
    size_t count, capacity;
};

struct array_writer array_writer_create(const char *path, const struct block_format *format);
void array_writer_put(struct array_writer *writer, const void *bytes, size_t length);
/* Returns the array's offset. Until the commit, its bytes may be patched in `out.file`. */
uint64_t array_writer_end_array(struct array_writer *writer);
/* Maps an array that was ended, to derive the next one from it. */
struct mapped_file array_writer_map(struct array_writer *writer, size_t number);
void array_writer_commit(struct array_writer *writer);

struct array_file {
    const char *path; /* borrowed */
    struct mapped_file mapped;
    const struct array_entry *index;
    size_t count;
};

struct array_file array_file_open(const char *path, const struct block_format *format);
/* Checks the array against its checksum, so call it once for each. */
struct text array_file_get(const struct array_file *file, size_t number);
/* The same for an array whose length is known. */
const void *array_file_get_exactly(const struct array_file *file, size_t number, size_t bytes);
void array_file_close(struct array_file *file);

#endif
