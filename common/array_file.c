#include "common/array_file.h"

#include "common/checksum.h"
#include "common/fail.h"
#include "common/memory.h"
#include "common/progress.h"

#include <stdlib.h>

enum {
    HEADER_BYTES = 16,
    TRAILER_BYTES = 16,
    ALIGNMENT = 16,
};

static void encode_header(uint8_t header[HEADER_BYTES], const struct block_format *format)
{
    store_u32(header, load_u32(ARRAY_FILE_MAGIC));
    store_u32(header + 4, load_u32(format->letters));
    store_u64(header + 8, format->version);
}

static uint64_t padded(uint64_t length)
{
    return (length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

struct array_writer array_writer_create(const char *path, const struct block_format *format)
{
    struct array_writer writer = {.out = text_writer_create(path), .start = HEADER_BYTES};
    uint8_t header[HEADER_BYTES];
    encode_header(header, format);
    array_writer_put(&writer, header, sizeof header);
    return writer;
}

void array_writer_put(struct array_writer *writer, const void *bytes, size_t length)
{
    /* In pieces, so that a big array does not grow the buffer. */
    for (size_t done = 0; done < length; done += BLOCK_BYTES) {
        struct text piece = {(const char *)bytes + done, min_u64(BLOCK_BYTES, length - done)};
        text_writer_put(&writer->out, piece);
    }
}

uint64_t array_writer_end_array(struct array_writer *writer)
{
    static const char zeros[ALIGNMENT];
    text_writer_make_room(&writer->out, 0);
    struct array_entry entry = {writer->start, writer->out.file->size_bytes - writer->start, 0};
    output_file_write(writer->out.file, zeros, padded(entry.length) - entry.length);
    writer->start = writer->out.file->size_bytes;
    writer->index =
        grow_array(writer->index, &writer->capacity, writer->count + 1, sizeof *writer->index);
    writer->index[writer->count++] = entry;
    return entry.offset;
}

struct mapped_file array_writer_map(struct array_writer *writer, size_t number)
{
    const struct array_entry *entry = &writer->index[number];
    return mapped_file_open_range(writer->out.file->temporary_path, entry->offset, entry->length);
}

void array_writer_commit(struct array_writer *writer)
{
    struct mapped_file written = mapped_file_open(writer->out.file->temporary_path);
    for (struct array_entry *entry = writer->index; entry < writer->index + writer->count; entry++)
        entry->checksum = checksum_bytes(written.bytes + entry->offset, padded(entry->length), 0);
    mapped_file_close(&written);
    size_t index_bytes = writer->count * sizeof *writer->index;
    uint64_t file_bytes = writer->start + index_bytes + TRAILER_BYTES;
    uint64_t trailer[] = {writer->count, checksum_bytes(writer->index, index_bytes, file_bytes)};
    array_writer_put(writer, writer->index, index_bytes);
    array_writer_put(writer, trailer, sizeof trailer);
    text_writer_commit(&writer->out);
    free(writer->index);
}

struct array_file array_file_open(const char *path, const struct block_format *format)
{
    struct array_file file = {.path = path, .mapped = mapped_file_open(path)};
    size_t length = file.mapped.length;
    uint8_t header[HEADER_BYTES];
    encode_header(header, format);
    if (length < HEADER_BYTES + TRAILER_BYTES || length % sizeof(uint64_t))
        fail_damaged(path, "it is cut short");
    if (memcmp(file.mapped.bytes, header, sizeof header) != 0)
        fail_damaged(path, "its header names another format or version");
    const char *trailer = file.mapped.bytes + length - TRAILER_BYTES;
    file.count = load_u64(trailer);
    if (file.count > (length - HEADER_BYTES - TRAILER_BYTES) / sizeof *file.index)
        fail_damaged(path, "it is not as long as it was written");
    file.index = (const struct array_entry *)trailer - file.count;
    if (checksum_bytes(file.index, file.count * sizeof *file.index, length) !=
        load_u64(trailer + 8))
        fail_damaged(path, "its index does not match its checksum");
    return file;
}

struct text array_file_get(const struct array_file *file, size_t number)
{
    if (number >= file->count)
        fail_damaged(file->path, "a table is missing from it");
    const struct array_entry *entry = &file->index[number];
    size_t length = file->mapped.length;
    if (entry->offset % ALIGNMENT || entry->offset > length ||
        entry->length > length - entry->offset)
        fail_damaged(file->path, "a table lies outside it");
    struct text array = {file->mapped.bytes + entry->offset, entry->length};
    if (checksum_bytes(array.bytes, padded(array.length), 0) != entry->checksum)
        fail_damaged(file->path, "a table does not match its checksum");
    progress_tick();
    return array;
}

const void *array_file_get_exactly(const struct array_file *file, size_t number, size_t bytes)
{
    struct text array = array_file_get(file, number);
    if (array.length != bytes)
        fail_damaged(file->path, "a table does not fit the other files of this run");
    return array.bytes;
}

void array_file_close(struct array_file *file)
{
    mapped_file_close(&file->mapped);
}
