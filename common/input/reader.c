#include "common/input/reader.h"

#include "common/files.h"
#include "common/input/byte_source.h"
#include "common/input/formats/layout.h"
#include "common/input/formats/parquet.h"
#include "common/input/long_buffer.h"
#include "common/progress.h"
#include "common/utf8.h"

#include <assert.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 256 << 10,
    RELEASE_BYTES = 8 << 20,
    SMALL_FILE_BYTES = 64 << 10, /* cheaper to read than to map */
};

struct input_reader {
    struct input_settings settings;
    struct input_layout layout;
    struct mapped_file file; /* all of it, also for a slice */
    char *small_file;        /* what `file` shows, unless that is mapped */
    size_t released_bytes;
    int fd; /* zeroed, it is stdin */
    struct parquet parquet;
    struct byte_source *source; /* NULL where the file itself is plain UTF-8 */
    struct long_buffer held;    /* what came of the source */
    struct text unread;
    bool has_ended, starts_file, has_begun;
    uint64_t offset, line;
    uint64_t invalid_bytes, first_invalid_line;
    struct buffer header;
    struct input_block block; /* the last one, or what input_next_record() has left of it */
    struct long_buffer text;
    struct buffer scratch;
};

/* Unless the input ends first, at least `length` bytes are then unread. */
static void fill(struct input_reader *reader, size_t length)
{
    if (reader->has_ended || reader->unread.length >= length)
        return;
    size_t held = reader->unread.length;
    if (held > 0 && reader->unread.bytes != reader->held.bytes)
        memmove(reader->held.bytes, reader->unread.bytes, held);
    while (held < length && !reader->has_ended) {
        struct text bytes = byte_source_next(reader->source);
        char *buffer = long_buffer_reserve(&reader->held, held + bytes.length, reader->layout.name);
        memcpy(buffer + held, bytes.bytes, bytes.length);
        held += bytes.length;
        reader->has_ended = bytes.length == 0;
    }
    reader->unread = (struct text){reader->held.bytes, held};
    if (reader->has_ended && reader->parquet.child)
        parquet_check_end(&reader->parquet);
    if (reader->has_ended)
        byte_source_check_end(reader->source);
}

static struct byte_source *open_source(const struct input_reader *reader, const char *encoding)
{
    const struct byte_source_settings settings = {
        reader->layout.name, encoding, {reader->settings.memory_bytes, reader->settings.threads}};
    return reader->file.bytes ? byte_source_of_mapping(&reader->file, settings)
                              : byte_source_of_pipe(reader->fd, settings);
}

/* duckdb seeks, so what is piped or compressed goes through a temporary file. */
static int open_seekable(const struct input_reader *reader, const char *path, bool is_plain_file)
{
    const char *name = reader->layout.name;
    int fd = is_plain_file ? open(path, O_RDONLY | O_CLOEXEC) : long_buffer_open_file(name);
    if (fd < 0)
        fail_errno("cannot read %s", name);
    if (is_plain_file)
        return fd;
    struct byte_source *source = open_source(reader, NULL);
    for (struct text bytes; (bytes = byte_source_next(source)).length > 0;)
        if (!write_fully(fd, bytes.bytes, bytes.length))
            fail_errno("cannot make a temporary copy of %s", name);
    byte_source_check_end(source);
    byte_source_free(source);
    return fd;
}

/* UTF-8 does not go through iconv, which would refuse a whole text for one invalid byte. */
static const char *conversion(const char *encoding)
{
    bool is_utf8 = !encoding || !strcasecmp(encoding, "UTF-8") || !strcasecmp(encoding, "UTF8");
    return is_utf8 ? NULL : encoding;
}

static bool is_copy(const char *path, const struct input_settings *settings)
{
    return settings->copies && text_starts_with(text_of(path), settings->copies);
}

static void choose_source(struct input_reader *reader, const char *path)
{
    struct input_layout *layout = &reader->layout;
    struct text file = {reader->file.bytes, reader->file.length};
    const char *encoding = conversion(reader->settings.encoding);
    if (reader->offset > 0 || is_copy(path, &reader->settings))
        return;
    bool is_plain_file = reader->file.bytes && compression_of(file) == COMPRESSION_PLAIN;
    if (is_plain_file)
        compression_refuse_stub(layout->name, file.length);
    if (layout->format == FORMAT_PARQUET) {
        int seekable = open_seekable(reader, path, is_plain_file);
        reader->parquet = parquet_start(seekable, layout->name, &reader->settings);
        if (reader->parquet.key)
            layout->key = text_of(reader->parquet.key);
        reader->source = byte_source_of_pipe(reader->parquet.rows,
                                             (struct byte_source_settings){.name = layout->name});
    } else if (!is_plain_file || encoding) {
        reader->source = open_source(reader, encoding);
    }
}

static void start(struct input_reader *reader, const struct slice *slice)
{
    struct input_layout *layout = &reader->layout;
    layout->name = slice->name;
    layout->format = input_format_chosen(&reader->settings, slice->name);
    reader->offset = slice->offset;
    reader->starts_file = slice->offset == 0;
    choose_source(reader, slice->path);
    struct text head = {reader->file.bytes, reader->file.length};
    if (reader->source) {
        fill(reader, FILE_HEAD_BYTES);
        head = reader->unread;
    } else {
        layout->before_slice = (struct text){head.bytes, slice->offset};
        reader->unread = (struct text){head.bytes + slice->offset, slice->length};
        reader->has_ended = true;
    }
    head.length = min_u64(head.length, FILE_HEAD_BYTES);
    layout->newline = '\n';
    if (reader->starts_file || layout->format != FORMAT_TEXT)
        layout_settle(layout, head, &reader->settings);
    assert(head.bytes);
    buffer_put(&reader->header, (struct text){head.bytes, layout->header_bytes});
    struct text skipped = {reader->unread.bytes, reader->starts_file ? layout->header_bytes : 0};
    skipped.length = min_u64(skipped.length, reader->unread.length);
    reader->line = 1 + lines_count(skipped, layout->newline);
    reader->unread = text_between(text_end(skipped), text_end(reader->unread));
}

/* Returns the size of a regular file. Anything else is left to be read as a pipe. */
static uint64_t open_file(struct input_reader *reader, const char *path, const char *name)
{
    struct stat status;
    reader->fd = open(path, O_RDONLY | O_CLOEXEC);
    if (reader->fd < 0 || fstat(reader->fd, &status) != 0)
        fail_errno("cannot read %s", name);
    if (!S_ISREG(status.st_mode))
        return 0;
    /* Files that claim to be empty, as those in /proc do, have to be read to be believed. */
    if (status.st_size < SMALL_FILE_BYTES) {
        reader->small_file = reallocate(NULL, SMALL_FILE_BYTES + MAPPED_PADDING_BYTES, 1);
        size_t length = 0;
        for (ssize_t count = 1; count > 0 && length < SMALL_FILE_BYTES; length += (size_t)count)
            if ((count = pread(reader->fd, reader->small_file + length, SMALL_FILE_BYTES - length,
                               (off_t)length)) < 0)
                fail_errno("cannot read %s", name);
        memset(reader->small_file + length, 0, MAPPED_PADDING_BYTES);
        if (length < SMALL_FILE_BYTES)
            reader->file = (struct mapped_file){.bytes = reader->small_file, .length = length};
    } else {
        reader->file = mapped_file_open(path);
    }
    return reader->file.length;
}

struct input_reader *input_open_as(const char *path, const char *name,
                                   const struct input_settings *settings)
{
    struct input_reader *reader = allocate(1, sizeof *reader);
    reader->settings = *settings;
    uint64_t length = strcmp(path, "-") == 0 ? 0 : open_file(reader, path, name);
    start(reader, &(struct slice){path, name, 0, length});
    return reader;
}

struct input_reader *input_open(const char *path, const struct input_settings *settings)
{
    return input_open_as(path, strcmp(path, "-") == 0 ? "standard input" : path, settings);
}

struct input_reader *input_open_slice(const struct slice *slice,
                                      const struct input_settings *settings)
{
    struct input_reader *reader = allocate(1, sizeof *reader);
    reader->settings = *settings;
    uint64_t length = open_file(reader, slice->path, slice->name);
    if (slice->offset > length || slice->length > length - slice->offset)
        fail("%s has shrunk since this run began; run the command again", slice->name);
    start(reader, slice);
    return reader;
}

struct input_findings input_findings(const struct input_reader *reader)
{
    const struct input_layout *layout = &reader->layout;
    return (struct input_findings){.name = text_of(layout->name),
                                   .starts_file = reader->starts_file,
                                   .line_ends = reader->line - 1,
                                   .skipped_records = layout->skipped_records,
                                   .first_skipped_line = layout->first_skipped_line,
                                   .invalid_bytes = reader->invalid_bytes,
                                   .first_invalid_line = reader->first_invalid_line,
                                   .doubt = text_of(layout->doubt ? layout->doubt : "")};
}

void input_close_quietly(struct input_reader *reader)
{
    byte_source_free(reader->source);
    parquet_free(&reader->parquet);
    mapped_file_close(&reader->file);
    if (reader->fd != STDIN_FILENO)
        close(reader->fd);
    long_buffer_free(&reader->held);
    long_buffer_free(&reader->text);
    free(reader->scratch.bytes);
    free(reader->layout.doubt);
    free(reader->header.bytes);
    free(reader->small_file);
    free(reader);
}

void input_close(struct input_reader *reader)
{
    struct input_tally tally = {0};
    const struct input_findings findings = input_findings(reader);
    input_tally_add(&tally, &findings);
    input_tally_warn(&tally, warning);
    input_close_quietly(reader);
}

const char *input_name(const struct input_reader *reader)
{
    return reader->layout.name;
}

const struct input_layout *input_layout(const struct input_reader *reader)
{
    return &reader->layout;
}

struct text input_header(const struct input_reader *reader)
{
    return (struct text){reader->header.bytes, reader->header.length};
}

static void release_before(struct input_reader *reader, const char *at)
{
    progress_tick();
    size_t offset = reader->source ? 0 : (size_t)(at - reader->file.bytes);
    /* The search for a long line's end runs ahead of those who read it. */
    if (offset < reader->released_bytes || offset >= reader->released_bytes + RELEASE_BYTES)
        mapped_file_release_before(&reader->file, reader->released_bytes = offset);
}

/* Both return the length of the fewest records that have `least` bytes, and count their lines. */
static size_t measure_lines(struct input_reader *reader, size_t least)
{
    const char newline = reader->layout.newline;
    fill(reader, least);
    size_t searched = min_u64(least - 1, reader->unread.length);
    reader->line += lines_count((struct text){reader->unread.bytes, searched}, newline);
    for (;; fill(reader, searched + 1)) {
        const char *from = reader->unread.bytes + searched;
        size_t step = min_u64(reader->unread.length - searched, BLOCK_BYTES);
        const char *found = memchr(from, newline, step);
        reader->line += found != NULL;
        if (found || step == 0)
            return (size_t)((found ? found + 1 : from) - reader->unread.bytes);
        release_before(reader, from);
        searched += step;
    }
}

static size_t measure_records(struct input_reader *reader, size_t least)
{
    size_t length = 0;
    fill(reader, least + BLOCK_BYTES);
    while (length < least && (length < reader->unread.length || !reader->has_ended)) {
        struct text rest = text_between(reader->unread.bytes + length, text_end(reader->unread));
        size_t record = layout_measure(&reader->layout, rest, reader->has_ended);
        if (record == 0)
            fill(reader, length + 2 * rest.length + 1);
        length += record;
    }
    reader->line +=
        lines_count((struct text){reader->unread.bytes, length}, reader->layout.newline);
    return length;
}

/* The first block holds all that the tokenizer judges a file's encoding by. */
bool input_next_block(struct input_reader *reader, struct input_block *block)
{
    if (!reader->source)
        release_before(reader, reader->unread.bytes);
    *block = (struct input_block){.line = reader->line,
                                  .at_file_start = reader->starts_file && !reader->has_begun,
                                  .layout = &reader->layout};
    size_t least = block->at_file_start ? FILE_HEAD_BYTES : BLOCK_BYTES;
    size_t length = layout_has_line_records(&reader->layout) ? measure_lines(reader, least)
                                                             : measure_records(reader, least);
    block->bytes = (struct text){reader->unread.bytes, length};
    reader->unread = text_between(text_end(block->bytes), text_end(reader->unread));
    reader->has_begun = true;
    return length > 0;
}

static struct text take_raw(struct input_block *block)
{
    struct text raw = {block->bytes.bytes, layout_measure(block->layout, block->bytes, true)};
    block->bytes = text_between(text_end(raw), text_end(block->bytes));
    block->line +=
        layout_has_line_records(block->layout) ? 1 : lines_count(raw, block->layout->newline);
    block->at_file_start = false;
    return raw;
}

/* Returns whether the record has text. */
static bool extract(struct input_layout *layout, struct input_record *record, char *text)
{
    struct extraction found = layout_extract(layout, record->raw, text);
    if (found.kind == RECORD_MALFORMED)
        layout_reject(layout, record->raw, record->line, found.cause);
    record->text = (struct text){text, found.length};
    return found.kind == RECORD_TEXT;
}

bool input_block_take_record(struct input_block *block, struct buffer *scratch,
                             struct input_record *record)
{
    while (block->bytes.length > 0) {
        const bool is_first = block->at_file_start;
        record->line = block->line;
        record->raw = take_raw(block);
        if (block->layout->format == FORMAT_TEXT) {
            record->text = line_without_end(is_first ? utf8_without_bom(record->raw) : record->raw);
            return true;
        }
        scratch->length = 0;
        if (extract(block->layout, record,
                    buffer_reserve(scratch, record->raw.length + MAPPED_PADDING_BYTES)))
            return true;
    }
    return false;
}

bool input_next_record(struct input_reader *reader, struct input_record *record)
{
    while (!input_block_take_record(&reader->block, &reader->scratch, record))
        if (!input_next_block(reader, &reader->block))
            return false;
    return true;
}

bool input_next_text(struct input_reader *reader, struct input_block *block)
{
    /* Only the tokenizer knows whether a lone CR ends a line. */
    if (reader->layout.format == FORMAT_TEXT)
        reader->layout.newline = '\n';
    if (!input_next_block(reader, &reader->block))
        return false;
    *block = reader->block;
    if (reader->layout.format == FORMAT_TEXT)
        return true;
    char *text = long_buffer_reserve(&reader->text, block->bytes.length + 1, reader->layout.name);
    size_t length = 0;
    for (struct input_block rest = *block; rest.bytes.length > 0;) {
        struct input_record record = {.line = rest.line};
        record.raw = take_raw(&rest);
        if (extract(&reader->layout, &record, text + length)) {
            length += record.text.length;
            text[length++] = '\n';
        }
    }
    block->bytes = (struct text){text, length};
    return true;
}

struct text input_next_bytes(struct input_reader *reader)
{
    fill(reader, 1);
    reader->block.bytes = reader->unread;
    reader->unread = (struct text){text_end(reader->unread), 0};
    return reader->block.bytes;
}

static uint64_t find_invalid_line(struct input_block block)
{
    while (block.bytes.length > 0 &&
           !utf8_count_invalid(lines_take(&block.bytes, block.layout->newline)))
        block.line++;
    return block.line;
}

/* In plain text, the tokenizer says what a line is. A record's text has lines of its own. */
void input_note_invalid(struct input_reader *reader, uint64_t line_ends, uint64_t invalid_bytes,
                        uint64_t first_invalid_line)
{
    const bool is_plain = reader->layout.format == FORMAT_TEXT;
    if (invalid_bytes > 0 && reader->invalid_bytes == 0)
        reader->first_invalid_line = is_plain ? reader->block.line + first_invalid_line - 1
                                              : find_invalid_line(reader->block);
    reader->invalid_bytes += invalid_bytes;
    if (is_plain)
        reader->line = reader->block.line + line_ends;
}

uint64_t input_leave_behind(struct input_reader *reader, size_t text_bytes)
{
    if (reader->source)
        return byte_source_position(reader->source);
    const char *at = reader->block.bytes.bytes + text_bytes;
    release_before(reader, at);
    return (uint64_t)(at - reader->file.bytes) - reader->offset;
}

uint64_t input_memory_needed(const struct slice *slice, const struct input_settings *settings)
{
    if (slice->offset > 0 || is_copy(slice->path, settings))
        return 0;
    if (input_format_chosen(settings, slice->name) == FORMAT_PARQUET)
        return PARQUET_MEMORY_BYTES;
    char head[DECOMPRESSOR_HEAD_BYTES];
    int fd = open(slice->path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? -1 : read(fd, head, sizeof head);
    if (length < 0)
        fail_errno("cannot read %s", slice->name);
    close(fd);
    uint64_t bytes = decompressor_memory_needed((struct text){head, (size_t)length});
    return bytes == 0 && conversion(settings->encoding) ? INPUT_CONVERSION_BYTES : bytes;
}

/* A file's later streams may need more than its first, and duckdb more for a large row group, so
 * the part grows with the memory that a task is started again with. */
uint64_t input_reserve_memory(struct input_settings *settings, const struct slice_list *slices,
                              uint64_t task_bytes)
{
    uint64_t needed = 0, buffer_bytes = 0;
    for (const struct slice *slice = slices->items; slice < slices->items + slices->count;
         slice++) {
        needed = max_u64(needed, input_memory_needed(slice, settings));
        if (needed || input_format_chosen(settings, slice->name) != FORMAT_TEXT)
            buffer_bytes = LONG_BUFFER_MEMORY_BYTES;
    }
    uint64_t part = task_bytes / (needed >= PARQUET_MEMORY_BYTES ? 2 : 4);
    settings->memory_bytes = needed ? max_u64(needed, part) : 0;
    return settings->memory_bytes + buffer_bytes;
}
