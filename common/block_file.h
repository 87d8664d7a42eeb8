/* The container of the binary files that pass between stages: a list of sections, each a stream
 * of checksummed blocks. All numbers are little-endian.
 *
 *   header    "SPGM", the format's four letters, u32 version
 *   block     u32 length, u64 checksum of the payload seeded with the block's offset, payload
 *   index     a last block: the u64 end offset of each section
 *   trailer   u64 offset of the index, u64 length of the file
 *
 * A record never straddles two blocks, so decoders work on plain memory. Readers and writers
 * together hold at most a quarter of `ulimit -n` descriptors. Any further ones open their file for
 * each block, so there may be any number. */
#ifndef COMMON_BLOCK_FILE_H
#define COMMON_BLOCK_FILE_H

#include "common/output_file.h"
#include "lib/base/bytes.h"

#define BLOCK_FILE_MAGIC "SPGM"

enum {
    BLOCK_BYTES = 32 << 10,   /* what a reader or a writer holds, unless one record is larger */
    BLOCK_PADDING_BYTES = 64, /* may be read past a block's end, or written past a reservation */
};

struct block_format {
    char letters[5];
    uint32_t version;
};

struct block_writer {
    uint8_t *cursor, *limit, *buffer;
    size_t capacity;
    struct output_file *file;
    uint64_t *section_ends;
    size_t section_count, section_capacity;
    bool holds_descriptor;
};

struct block_writer block_writer_create(const char *path, const struct block_format *format);
void block_writer_make_room(struct block_writer *writer, size_t bytes);
/* Also frees the buffer, so a writer between sections costs no memory. */
void block_writer_end_section(struct block_writer *writer);
/* Both add the index of the sections that were ended. A scratch file stays under its temporary
 * name, unsynced, for this process to read back and then discard. */
void block_writer_commit(struct block_writer *writer);
struct output_file *block_writer_finish_scratch(struct block_writer *writer);

static inline void block_writer_end_and_commit(struct block_writer *writer)
{
    block_writer_end_section(writer);
    block_writer_commit(writer);
}

/* Returns where a record of at most `bytes` goes. The caller then sets `cursor` to its end. */
static inline uint8_t *block_writer_reserve(struct block_writer *writer, size_t bytes)
{
    if (UNLIKELY((size_t)(writer->limit - writer->cursor) < bytes))
        block_writer_make_room(writer, bytes);
    return writer->cursor;
}

void block_writer_put_number(struct block_writer *writer, uint64_t number);
void block_writer_put_text(struct block_writer *writer, struct text text);

struct block_section {
    const char *path; /* borrowed */
    uint64_t start, end;
};

/* Checks the header and the length. Returns the sections, for the caller to free(). */
struct block_section *block_file_sections(const char *path, const struct block_format *format,
                                          size_t *count);

/* One section, of a format that has exactly `count`. */
struct block_section block_file_section(const char *path, const struct block_format *format,
                                        size_t index, size_t count);

static inline struct block_section block_file_only_section(const char *path,
                                                           const struct block_format *format)
{
    return block_file_section(path, format, 0, 1);
}

struct block_reader {
    const uint8_t *cursor, *limit;
    struct block_section unread;
    uint8_t *buffer;
    size_t capacity;
    bool holds_descriptor;
    int fd;
};

struct block_reader block_reader_open(struct block_section section);
bool block_reader_next_block(struct block_reader *reader);
void block_reader_close(struct block_reader *reader);

/* Whether a record waits at `cursor`. The caller decodes it and moves `cursor` past it. */
static inline bool block_reader_has_record(struct block_reader *reader)
{
    return LIKELY(reader->cursor < reader->limit) || block_reader_next_block(reader);
}

uint64_t block_reader_get_number(struct block_reader *reader);
/* Valid until the next read. */
struct text block_reader_get_text(struct block_reader *reader);

#endif
