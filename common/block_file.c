#include "common/block_file.h"

#include "common/checksum.h"
#include "common/fail.h"
#include "common/memory.h"
#include "common/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FILE_HEADER_BYTES = 12,
    BLOCK_HEADER_BYTES = 12,
    TRAILER_BYTES = 16,
};

static atomic_size_t held_descriptors;

/* Returns whether the caller may keep a descriptor, until it calls stop_holding(). */
static bool start_holding(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || held_descriptors >= limit.rlim_cur / 4)
        return false;
    held_descriptors++;
    return true;
}

static void stop_holding(bool *holds_descriptor)
{
    held_descriptors -= *holds_descriptor;
    *holds_descriptor = false;
}

static void encode_file_header(uint8_t header[FILE_HEADER_BYTES], const struct block_format *format)
{
    store_u32(header, load_u32(BLOCK_FILE_MAGIC));
    store_u32(header + 4, load_u32(format->letters));
    store_u32(header + 8, format->version);
}

struct block_writer block_writer_create(const char *path, const struct block_format *format)
{
    struct block_writer writer = {.file = output_file_create(path),
                                  .holds_descriptor = start_holding()};
    uint8_t header[FILE_HEADER_BYTES];
    encode_file_header(header, format);
    output_file_write(writer.file, header, sizeof header);
    if (!writer.holds_descriptor)
        output_file_pause(writer.file);
    return writer;
}

static void write_block(struct block_writer *writer)
{
    if (!writer->buffer || writer->cursor == writer->buffer + BLOCK_HEADER_BYTES)
        return;
    const uint8_t *payload = writer->buffer + BLOCK_HEADER_BYTES;
    size_t length = (size_t)(writer->cursor - payload);
    store_u32(writer->buffer, (uint32_t)length);
    store_u64(writer->buffer + 4, checksum_bytes(payload, length, writer->file->size_bytes));
    output_file_write(writer->file, writer->buffer, BLOCK_HEADER_BYTES + length);
    if (!writer->holds_descriptor)
        output_file_pause(writer->file);
}

void block_writer_make_room(struct block_writer *writer, size_t bytes)
{
    write_block(writer);
    if (bytes > UINT32_MAX)
        fail("cannot write %s: one record is over 4 GiB", writer->file->path);
    if (!writer->buffer || bytes > writer->capacity) {
        writer->capacity = max_u64(bytes, BLOCK_BYTES);
        writer->buffer = reallocate(writer->buffer,
                                    BLOCK_HEADER_BYTES + writer->capacity + BLOCK_PADDING_BYTES, 1);
    }
    writer->cursor = writer->buffer + BLOCK_HEADER_BYTES;
    writer->limit = writer->cursor + writer->capacity;
}

static void flush_and_free_buffer(struct block_writer *writer)
{
    write_block(writer);
    free(writer->buffer);
    writer->buffer = writer->cursor = writer->limit = NULL;
}

void block_writer_end_section(struct block_writer *writer)
{
    flush_and_free_buffer(writer);
    writer->section_ends = grow_array(writer->section_ends, &writer->section_capacity,
                                      writer->section_count + 1, sizeof *writer->section_ends);
    writer->section_ends[writer->section_count++] = writer->file->size_bytes;
}

struct output_file *block_writer_finish_scratch(struct block_writer *writer)
{
    uint8_t trailer[TRAILER_BYTES];
    store_u64(trailer, writer->file->size_bytes);
    size_t index_bytes = writer->section_count * sizeof *writer->section_ends;
    if (index_bytes)
        writer->cursor =
            mempcpy(block_writer_reserve(writer, index_bytes), writer->section_ends, index_bytes);
    flush_and_free_buffer(writer);
    free(writer->section_ends);
    store_u64(trailer + 8, writer->file->size_bytes + sizeof trailer);
    output_file_write(writer->file, trailer, sizeof trailer);
    output_file_pause(writer->file);
    stop_holding(&writer->holds_descriptor);
    return writer->file;
}

void block_writer_commit(struct block_writer *writer)
{
    output_file_commit(block_writer_finish_scratch(writer));
}

void block_writer_put_number(struct block_writer *writer, uint64_t number)
{
    writer->cursor = varint_put(block_writer_reserve(writer, VARINT_MAX_BYTES), number);
}

void block_writer_put_text(struct block_writer *writer, struct text text)
{
    uint8_t *to = block_writer_reserve(writer, VARINT_MAX_BYTES + text.length);
    writer->cursor = mempcpy(varint_put(to, text.length), text.bytes, text.length);
}

static int open_for_reading(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        fail_damaged(path, "it is missing");
    if (fd < 0)
        fail_errno("cannot read %s", path);
    return fd;
}

static void read_at(int fd, const char *path, uint64_t offset, uint8_t *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t got = pread(fd, bytes + done, length - done, (off_t)(offset + done));
        if (got == 0)
            fail_damaged(path, "it is cut short");
        if (got < 0 && errno != EINTR)
            fail_errno("cannot read %s", path);
        done += got > 0 ? (size_t)got : 0;
    }
}

/* Checks the header and the trailer, and returns the stretch that holds the index. */
static struct block_section find_index(const char *path, const struct block_format *format)
{
    uint8_t header[FILE_HEADER_BYTES], expected[FILE_HEADER_BYTES], trailer[TRAILER_BYTES];
    struct stat status;
    int fd = open_for_reading(path);
    if (fstat(fd, &status) != 0)
        fail_errno("cannot read %s", path);
    uint64_t size_bytes = (uint64_t)status.st_size;
    if (size_bytes < sizeof header + sizeof trailer)
        fail_damaged(path, "it is cut short");
    read_at(fd, path, 0, header, sizeof header);
    read_at(fd, path, size_bytes - sizeof trailer, trailer, sizeof trailer);
    close(fd);
    encode_file_header(expected, format);
    if (memcmp(header, expected, sizeof header) != 0)
        fail_damaged(path, "its header names another format or version");
    struct block_section index = {path, load_u64(trailer), size_bytes - sizeof trailer};
    if (load_u64(trailer + 8) != size_bytes || index.start < sizeof header ||
        index.start > index.end)
        fail_damaged(path, "it is not as long as it was written");
    return index;
}

struct block_section *block_file_sections(const char *path, const struct block_format *format,
                                          size_t *count)
{
    struct block_section index = find_index(path, format);
    struct block_reader reader = block_reader_open(index);
    *count = block_reader_next_block(&reader) ? (size_t)(reader.limit - reader.cursor) / 8 : 0;
    struct block_section *sections = allocate(*count, sizeof *sections);
    uint64_t start = FILE_HEADER_BYTES;
    for (size_t i = 0; i < *count; i++) {
        sections[i] = (struct block_section){path, start, load_u64(reader.cursor + 8 * i)};
        if (sections[i].end < start)
            fail_damaged(path, "its index is out of order");
        start = sections[i].end;
    }
    if (start != index.start || reader.unread.start != index.end)
        fail_damaged(path, "its index does not cover it");
    block_reader_close(&reader);
    return sections;
}

struct block_section block_file_section(const char *path, const struct block_format *format,
                                        size_t index, size_t count)
{
    size_t found;
    struct block_section *sections = block_file_sections(path, format, &found);
    if (found != count)
        fail_damaged(path, "it has the wrong number of sections");
    struct block_section section = sections[index];
    free(sections);
    return section;
}

struct block_reader block_reader_open(struct block_section section)
{
    return (struct block_reader){.unread = section};
}

bool block_reader_next_block(struct block_reader *reader)
{
    struct block_section *unread = &reader->unread;
    if (reader->cursor != reader->limit)
        fail_damaged(unread->path, "a record runs past its block");
    if (unread->start == unread->end)
        return false;
    uint8_t header[BLOCK_HEADER_BYTES];
    const int fd = reader->holds_descriptor ? reader->fd : open_for_reading(unread->path);
    read_at(fd, unread->path, unread->start, header, sizeof header);
    size_t length = load_u32(header);
    if (!length || sizeof header + length > unread->end - unread->start)
        fail_damaged(unread->path, "a block has an impossible length");
    if (!reader->buffer || length > reader->capacity) {
        reader->capacity = max_u64(length, min_u64(BLOCK_BYTES, unread->end - unread->start));
        reader->buffer = reallocate(reader->buffer, reader->capacity + BLOCK_PADDING_BYTES, 1);
    }
    read_at(fd, unread->path, unread->start + sizeof header, reader->buffer, length);
    reader->fd = fd;
    if (!reader->holds_descriptor && !(reader->holds_descriptor = start_holding()))
        close(fd);
    memset(reader->buffer + length, 0, BLOCK_PADDING_BYTES);
    if (checksum_bytes(reader->buffer, length, unread->start) != load_u64(header + 4))
        fail_damaged(unread->path, "a block does not match its checksum");
    unread->start += sizeof header + length;
    reader->cursor = reader->buffer;
    reader->limit = reader->buffer + length;
    progress_tick();
    return true;
}

void block_reader_close(struct block_reader *reader)
{
    if (reader->holds_descriptor)
        close(reader->fd);
    stop_holding(&reader->holds_descriptor);
    free(reader->buffer);
    reader->buffer = NULL;
}

uint64_t block_reader_get_number(struct block_reader *reader)
{
    if (!block_reader_has_record(reader))
        fail_damaged(reader->unread.path, "a section ends early");
    return varint_get(&reader->cursor);
}

struct text block_reader_get_text(struct block_reader *reader)
{
    uint64_t length = block_reader_get_number(reader);
    if (reader->cursor > reader->limit || length > (size_t)(reader->limit - reader->cursor))
        fail_damaged(reader->unread.path, "a record runs past its block");
    reader->cursor += length;
    return (struct text){(const char *)reader->cursor - length, length};
}
