#include "jobs/stats/slice_reader.h"

#include "common/memory.h"
#include "common/progress.h"

#include <stdlib.h>

/* After each stretch the reader reports its progress and lets go of the pages behind it. */
enum {
    STRETCH_BYTES = 16 << 20
};

struct slice_reader *slice_reader_create(batch_reader *read_batch, line_cutter *cut_line,
                                         bool skip_bad, struct block_writer *runs,
                                         size_t budget_bytes)
{
    size_t cache_bytes = max_u64(budget_bytes / 4, LABEL_CACHE_LEAST_BYTES);
    struct slice_reader *reader = pages_allocate(sizeof *reader);
    reader->read_batch = read_batch;
    reader->cut_line = cut_line;
    reader->skip_bad = skip_bad;
    reader->names =
        tally_table_create(runs, max_u64(budget_bytes / 4 * 3, TALLY_TABLE_LEAST_BYTES));
    reader->cache = label_cache_create(&reader->names, cache_bytes);
    return reader;
}

void slice_reader_finish(struct slice_reader *reader)
{
    label_cache_finish(&reader->cache);
    tally_table_finish(&reader->names);
    pages_free(reader, sizeof *reader);
}

bool slice_reader_has_stopped(const struct slice_reader *reader)
{
    return reader->receipt.bad_rows && !reader->skip_bad;
}

static void note_bad_row(struct slice_reader *reader, enum fault fault, struct text line)
{
    const struct dialect *dialect = &reader->dialect;
    if (fault == FAULT_BLANK || dialect_repeats_preamble(dialect, line))
        return;
    /* The rest of a quoted field could pass for rows. */
    bool is_fatal = fault == FAULT_QUOTES && dialect->format.most_columns > 2 &&
                    !reader->receipt.has_open_quote;
    reader->receipt.has_open_quote |= is_fatal;
    if (reader->receipt.bad_rows++ && !(is_fatal && reader->skip_bad))
        return;
    free(reader->receipt.first_bad_cause);
    bool is_first = line.bytes == dialect->first_row.bytes;
    reader->receipt.first_bad_line = reader->receipt.lines;
    reader->receipt.first_bad_cause =
        fault_explain(is_first && dialect->fault ? dialect->fault : fault, line,
                      dialect->format.separator, is_first && !dialect->skipped_lines);
}

/* Reads the line at `start`, and returns the start of the next. */
static const char *read_line(struct slice_reader *reader, const char *start, const char *end)
{
    /* A slice, or a row of a file with lone CRs, may have ended in the middle of a CRLF. */
    if (*start == '\n' && start > reader->file_start && start[-1] == '\r')
        return start + 1;
    const struct dialect *dialect = &reader->dialect;
    struct row *row = &reader->row;
    struct cut_line cut;
    enum fault fault = FAULT_NONE;
    if (!reader->cut_line || !reader->cut_line(start, end, &dialect->format, &cut) ||
        row_parse_fields(cut.name, cut.value, &dialect->format, row) != FAULT_NONE) {
        cut.next = start;
        cut.line = dialect->has_multiline_rows
                       ? record_next(&cut.next, end, dialect->format.separator)
                       : line_next(&cut.next, end);
        fault = row_parse(cut.line, &dialect->format, row);
        if (dialect->has_multiline_rows)
            reader->receipt.lines += line_total(start, cut.next) - 1;
        reader->general_lines++;
    }
    reader->receipt.lines++;
    if (UNLIKELY(fault)) {
        note_bad_row(reader, fault, cut.line);
    } else if (!dialect->header_passes_for_row || !text_equal(cut.line, dialect->header)) {
        struct tally tally = tally_of(row->value.floor);
        tally.sum_tail = row->value.tail;
        tally_table_add(&reader->names, row->name, &tally);
        reader->receipt.mark_evidence |= row->value.evidence;
    }
    return cut.next;
}

/* Goes through the batch in order, so that a bad row knows its line. */
static void read_pending_rows(struct slice_reader *reader, const char *window)
{
    const struct batch *batch = &reader->batch;
    size_t passed = 0, pending = 0;
    for (size_t word = 0; word * 64 < batch->count; word++) {
        for (uint64_t bits = batch->pending[word]; bits; bits &= bits - 1) {
            size_t i = word * 64 + (size_t)__builtin_ctzll(bits);
            reader->receipt.lines += i - passed;
            passed = i + 1;
            pending++;
            const char *cursor = window + batch->starts[i], *end = window + batch->starts[i + 1];
            while (cursor < end)
                cursor = read_line(reader, cursor, end);
        }
    }
    reader->receipt.lines += batch->count - passed;
    if (pending < batch->count)
        reader->receipt.mark_evidence |= SHOWS_POINT;
}

static bool suits_batches(const struct row_format *format)
{
    return format->most_columns == 2 && format->name_column == 0 &&
           !(format->decimal.is_given && format->decimal.mark == ',');
}

/* Reads a batch or else one line, and returns the start of the next line. */
static const char *advance(struct slice_reader *reader, const char *cursor, const char *end)
{
    /* An LF may be the rest of a CRLF, and a window must not start inside a line. */
    if (!reader->read_batch || !suits_batches(&reader->dialect.format) || *cursor == '\n' ||
        cursor - reader->file_start < BATCH_MARGIN_BYTES ||
        end - cursor < BATCH_WINDOW_BYTES + BATCH_MARGIN_BYTES)
        return read_line(reader, cursor, end);
    reader->read_batch(&reader->batch, cursor, &reader->dialect, &reader->cache);
    label_cache_maintain(&reader->cache, reader->batch.count);
    if (reader->batch.count) {
        read_pending_rows(reader, cursor);
        return cursor + reader->batch.starts[reader->batch.count];
    }
    /* The line is longer than a window, or the file has changed to another line end. */
    for (const char *window_end = cursor + BATCH_WINDOW_BYTES; cursor < window_end;)
        cursor = read_line(reader, cursor, end);
    return cursor;
}

struct receipt slice_reader_read(struct slice_reader *reader, const struct mapped_file *file,
                                 const struct dialect *dialect, const struct slice *slice)
{
    const char *start = file->bytes + slice->offset, *end = start + slice->length;
    const char *cursor = file->bytes + max_u64(slice->offset, dialect->body_offset);
    cursor = cursor < end ? cursor : end;
    reader->file_start = file->bytes;
    reader->dialect = *dialect;
    reader->receipt = (struct receipt){.file_name = format_string("%s", slice->name),
                                       .starts_file = slice->offset == 0,
                                       .lines = line_total(start, cursor)};
    if (reader->cache.separator != dialect->format.separator)
        label_cache_reset(&reader->cache, dialect->format.separator);
    for (const char *reported = start; cursor < end && !slice_reader_has_stopped(reader);) {
        cursor = advance(reader, cursor, end);
        if (cursor - reported >= STRETCH_BYTES) {
            reported = cursor;
            mapped_file_release_before(file, (size_t)(cursor - file->bytes));
            progress_report(reader->done_bytes + (size_t)(cursor - start), reader->total_bytes);
        }
    }
    reader->done_bytes += slice->length;
    progress_report(reader->done_bytes, reader->total_bytes);
    return reader->receipt;
}
