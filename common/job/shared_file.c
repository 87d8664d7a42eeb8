#include "common/job/shared_file.h"

#include "common/block_file.h"
#include "common/memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    STAGE_BYTES = 2 * CONTENT_BLOCK_BYTES
};

static const struct block_format sizes_format = {"STRS", 1}, receipt_format = {"RCPT", 1};

void stretch_sizes_write(const char *path, const uint64_t *sizes, size_t count)
{
    struct block_writer writer = block_writer_create(path, &sizes_format);
    for (size_t i = 0; i < count; i++)
        block_writer_put_number(&writer, sizes[i]);
    block_writer_end_and_commit(&writer);
}

uint64_t *stretch_sizes_read(const struct string_list *paths, size_t count)
{
    uint64_t *sizes = allocate(count, sizeof *sizes);
    for (size_t file = 0; file < paths->count; file++) {
        struct block_reader reader =
            block_reader_open(block_file_only_section(paths->items[file], &sizes_format));
        for (size_t i = 0; i < count; i++)
            sizes[i] += block_reader_get_number(&reader);
        block_reader_close(&reader);
    }
    return sizes;
}

/* Either whole blocks that are in the file, or a ragged end, which has `bytes`. */
struct span {
    uint64_t offset, length, hash, first_hash;
    struct text bytes;
};

static void put_span(struct block_writer *receipt, const struct span *span)
{
    if (span->length == 0)
        return;
    block_writer_put_number(receipt, span->offset);
    block_writer_put_number(receipt, span->length);
    block_writer_put_number(receipt, span->hash);
    block_writer_put_number(receipt, span->first_hash);
    block_writer_put_text(receipt, span->bytes);
}

static bool take_span(struct block_reader *receipt, struct span *span)
{
    if (!block_reader_has_record(receipt))
        return false;
    span->offset = block_reader_get_number(receipt);
    span->length = block_reader_get_number(receipt);
    span->hash = block_reader_get_number(receipt);
    span->first_hash = block_reader_get_number(receipt);
    span->bytes = block_reader_get_text(receipt);
    return true;
}

struct shared_file {
    struct output_file *file;
    struct block_writer receipt;
    struct span blocks;   /* of the current stretch, so far */
    uint64_t offset, end; /* of the first staged byte, and of the stretch */
    size_t staged;
    char stage[STAGE_BYTES];
};

struct shared_file *shared_file_open(const char *path, const char *receipt_path)
{
    struct shared_file *file = allocate(1, sizeof *file);
    file->file = output_file_open_shared(path, SHARED_FILE_SUFFIX);
    file->receipt = block_writer_create(receipt_path, &receipt_format);
    block_writer_put_text(&file->receipt, text_of(path));
    return file;
}

static void write_blocks(struct shared_file *file, size_t length)
{
    struct span *blocks = &file->blocks;
    for (size_t at = 0; at < length; at += CONTENT_BLOCK_BYTES) {
        uint64_t hash =
            content_hash_bytes(file->stage + at, CONTENT_BLOCK_BYTES, file->offset + at);
        if (blocks->length == 0) {
            *blocks = (struct span){file->offset, .first_hash = hash, .bytes = text_of("")};
            output_file_seek(file->file, file->offset);
        }
        blocks->hash += hash;
        blocks->length += CONTENT_BLOCK_BYTES;
    }
    output_file_write(file->file, file->stage, length);
}

/* A stage that starts within a block never reaches past it. */
static void empty_stage(struct shared_file *file)
{
    size_t ragged = file->staged % CONTENT_BLOCK_BYTES, whole = file->staged - ragged;
    if (file->offset + file->staged > file->end)
        fail("a part of %s is longer than it was measured", file->file->path);
    if (whole)
        write_blocks(file, whole);
    put_span(&file->receipt,
             &(struct span){file->offset + whole, ragged, .bytes = {file->stage + whole, ragged}});
    file->offset += file->staged;
    file->staged = 0;
}

static void drain_to_stage(void *sink, const char *bytes, size_t length)
{
    struct shared_file *file = sink;
    while (length > 0) {
        size_t into_block = file->offset % CONTENT_BLOCK_BYTES;
        size_t capacity = into_block ? CONTENT_BLOCK_BYTES - into_block : STAGE_BYTES;
        size_t taken = min_u64(length, capacity - file->staged);
        memcpy(file->stage + file->staged, bytes, taken);
        file->staged += taken;
        bytes += taken;
        length -= taken;
        if (file->staged == capacity)
            empty_stage(file);
    }
}

static void finish_stretch(void *sink)
{
    struct shared_file *file = sink;
    empty_stage(file);
    if (file->offset != file->end)
        fail("a part of %s is shorter than it was measured", file->file->path);
    put_span(&file->receipt, &file->blocks);
}

struct text_writer shared_file_begin_stretch(struct shared_file *file, const uint64_t *sizes,
                                             size_t stretch)
{
    file->offset = 0;
    for (size_t i = 0; i < stretch; i++)
        file->offset += sizes[i];
    file->end = file->offset + sizes[stretch];
    file->blocks = (struct span){0};
    return text_writer_create_draining(drain_to_stage, finish_stretch, file);
}

void shared_file_commit(struct shared_file *file)
{
    output_file_leave(file->file);
    block_writer_end_and_commit(&file->receipt);
    free(file);
}

static bool blocks_match(int fd, uint64_t offset, uint64_t length, uint64_t expected)
{
    uint64_t hash;
    return content_hash_blocks(fd, offset, offset + length, &hash) && hash == expected;
}

bool shared_file_holds(const char *receipt_path)
{
    struct block_reader receipt =
        block_reader_open(block_file_only_section(receipt_path, &receipt_format));
    struct text name = block_reader_get_text(&receipt);
    char *path = format_string("%.*s" SHARED_FILE_SUFFIX, (int)name.length, name.bytes);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool holds = true;
    for (struct span span; holds && take_span(&receipt, &span);)
        holds = span.bytes.length || blocks_match(fd, span.offset, span.length, span.hash);
    if (fd >= 0)
        close(fd);
    free(path);
    block_reader_close(&receipt);
    return holds;
}

struct joiner {
    struct output_file *file;
    struct content content;
    uint64_t end;
    uint64_t *mended; /* the offsets of the blocks that are made of ragged ends */
    size_t mended_count, mended_capacity;
};

static void join_span(struct joiner *joiner, const struct span *span)
{
    struct output_file *file = joiner->file;
    joiner->content.size_bytes += span->length;
    joiner->content.hash += span->hash;
    joiner->end = max_u64(joiner->end, span->offset + span->length);
    if (span->bytes.length == 0) {
        /* If the file was removed while the job ran, later tasks have begun another. */
        if (!blocks_match(file->fd, span->offset, CONTENT_BLOCK_BYTES, span->first_hash))
            fail_damaged(file->temporary_path, "a part is missing from it");
        return;
    }
    output_file_patch(file, span->offset, span->bytes.bytes, span->bytes.length);
    if (span->offset % CONTENT_BLOCK_BYTES)
        return;
    joiner->mended = grow_array(joiner->mended, &joiner->mended_capacity, joiner->mended_count + 1,
                                sizeof *joiner->mended);
    joiner->mended[joiner->mended_count++] = span->offset;
}

struct content shared_file_join(const char *path, const struct string_list *receipt_paths)
{
    struct joiner joiner = {.file = output_file_open_shared(path, SHARED_FILE_SUFFIX)};
    for (size_t i = 0; i < receipt_paths->count; i++) {
        struct block_reader receipt =
            block_reader_open(block_file_only_section(receipt_paths->items[i], &receipt_format));
        if (!text_equal(block_reader_get_text(&receipt), text_of(path)))
            fail("%s is not a part of %s", receipt_paths->items[i], path);
        for (struct span span; take_span(&receipt, &span);)
            join_span(&joiner, &span);
        block_reader_close(&receipt);
    }
    if (joiner.end != joiner.content.size_bytes)
        fail("the parts of %s do not cover it; give each receipt once", path);
    if (ftruncate(joiner.file->fd, (off_t)joiner.end) != 0)
        fail_errno("cannot write %s", path);
    for (size_t i = 0; i < joiner.mended_count; i++) {
        uint64_t hash, start = joiner.mended[i];
        uint64_t end = min_u64(start + CONTENT_BLOCK_BYTES, joiner.end);
        if (!content_hash_blocks(joiner.file->fd, start, end, &hash))
            fail_errno("cannot read %s", path);
        joiner.content.hash += hash;
    }
    free(joiner.mended);
    output_file_commit(joiner.file);
    return joiner.content;
}
