#include "jobs/stats/part.h"

#include "common/memory.h"

#include <stdlib.h>

const struct block_format PART_FORMAT = {"STAT", 2};

enum {
    SHORT_FORM_PLACES = 6,
    LONG_FORM_TAG = 1,
    RECORD_NUMBERS_MAX_BYTES = 3 * VARINT_MAX_BYTES + 4 * (1 + sizeof(amount)),
};

static uint64_t zigzag(int64_t number)
{
    return (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
}

static int64_t unzigzag(uint64_t code)
{
    return (int64_t)(code >> 1 ^ -(code & 1));
}

static uint8_t *put_amount(uint8_t *to, amount value)
{
    amount unit = amount_unit(SHORT_FORM_PLACES), millionths = value / unit;
    if (millionths * unit == value && millionths > INT64_MIN / 2 && millionths < INT64_MAX / 2)
        return varint_put(to, zigzag((int64_t)millionths) << 1);
    return mempcpy(varint_put(to, LONG_FORM_TAG), &value, sizeof value);
}

static amount get_amount(const uint8_t **cursor)
{
    uint64_t code = varint_get(cursor);
    if (code != LONG_FORM_TAG)
        return unzigzag(code >> 1) * amount_unit(SHORT_FORM_PLACES);
    amount value;
    memcpy(&value, *cursor, sizeof value);
    *cursor += sizeof value;
    return value;
}

void part_put_record(struct block_writer *writer, struct text name, const struct tally *tally)
{
    uint8_t *to = block_writer_reserve(writer, name.length + RECORD_NUMBERS_MAX_BYTES);
    to = mempcpy(varint_put(to, name.length), name.bytes, name.length);
    to = put_amount(put_amount(varint_put(to, tally->count), tally->min), tally->sum_tail);
    if (tally->count > 1) {
        to = put_amount(put_amount(to, tally->max), tally->sum);
        to = varint_put(to, zigzag(tally->sum_wraps));
    }
    writer->cursor = to;
}

bool part_get_record(struct block_reader *reader, struct record *record)
{
    if (!block_reader_has_record(reader))
        return false;
    record->name = block_reader_get_text(reader);
    uint64_t count = varint_get(&reader->cursor);
    record->tally = tally_of(get_amount(&reader->cursor));
    record->tally.sum_tail = get_amount(&reader->cursor);
    if (count > 1) {
        record->tally.count = count;
        record->tally.max = get_amount(&reader->cursor);
        record->tally.sum = get_amount(&reader->cursor);
        record->tally.sum_wraps = unzigzag(varint_get(&reader->cursor));
    }
    return true;
}

void part_put_receipt(struct block_writer *writer, const struct receipt *receipt)
{
    block_writer_put_text(writer, text_of(receipt->file_name));
    block_writer_put_number(writer, receipt->starts_file);
    block_writer_put_number(writer, receipt->lines);
    block_writer_put_number(writer, receipt->mark_evidence);
    block_writer_put_number(writer, receipt->has_open_quote);
    block_writer_put_number(writer, receipt->bad_rows);
    if (receipt->bad_rows) {
        block_writer_put_number(writer, receipt->first_bad_line);
        block_writer_put_text(writer, text_of(receipt->first_bad_cause));
    }
}

static char *get_string(struct block_reader *reader)
{
    struct text text = block_reader_get_text(reader);
    return format_string("%.*s", (int)text.length, text.bytes);
}

bool part_get_receipt(struct block_reader *reader, struct receipt *receipt)
{
    if (!block_reader_has_record(reader))
        return false;
    *receipt = (struct receipt){.file_name = get_string(reader)};
    receipt->starts_file = block_reader_get_number(reader);
    receipt->lines = block_reader_get_number(reader);
    receipt->mark_evidence = (unsigned)block_reader_get_number(reader);
    receipt->has_open_quote = block_reader_get_number(reader);
    receipt->bad_rows = block_reader_get_number(reader);
    if (receipt->bad_rows) {
        receipt->first_bad_line = block_reader_get_number(reader);
        receipt->first_bad_cause = get_string(reader);
    }
    return true;
}

void receipt_free(struct receipt *receipt)
{
    free(receipt->file_name);
    free(receipt->first_bad_cause);
}
