#include "common/model/run_files.h"

const struct block_format run_grams_format = {"RUNS", 1};
const struct block_format run_words_format = {"WRDS", 3};
const struct block_format word_maps_format = {"MAPS", 1};

static void put_number(struct array_writer *writer, uint64_t number)
{
    uint8_t *to = (uint8_t *)text_writer_reserve(&writer->out, VARINT_MAX_BYTES);
    writer->out.cursor = (char *)varint_put(to, number);
}

static void put_text(struct array_writer *writer, struct text text)
{
    put_number(writer, text.length);
    text_writer_put(&writer->out, text);
}

static void drop_front(struct text *array, size_t length)
{
    length = min_u64(length, array->length);
    array->bytes += length;
    array->length -= length;
}

ALWAYS_INLINE uint64_t take_number(struct text *array)
{
    const uint8_t *cursor = (const uint8_t *)array->bytes;
    uint64_t number = varint_get(&cursor);
    drop_front(array, (size_t)((const char *)cursor - array->bytes));
    return number;
}

ALWAYS_INLINE struct text take_text(struct text *array)
{
    uint64_t length = take_number(array);
    struct text text = {array->bytes, min_u64(length, array->length)};
    drop_front(array, text.length);
    return text;
}

void run_spelling_put(struct array_writer *writer, const struct run_spelling *entry)
{
    put_text(writer, entry->word);
    put_text(writer, text_equal(entry->word, entry->spelling) ? text_of("") : entry->spelling);
    put_number(writer, entry->count);
    put_number(writer, entry->inside_count);
}

struct run_spelling run_spelling_take(struct text *array)
{
    struct run_spelling entry;
    entry.word = take_text(array);
    entry.spelling = take_text(array);
    if (entry.spelling.length == 0)
        entry.spelling = entry.word;
    entry.count = take_number(array);
    entry.inside_count = take_number(array);
    return entry;
}

void slice_findings_put(struct array_writer *writer, const struct slice_findings *findings)
{
    put_text(writer, findings->input.name);
    put_text(writer, findings->input.doubt);
    put_number(writer, findings->input.starts_file);
    put_number(writer, findings->input.line_ends);
    put_number(writer, findings->input.skipped_records);
    put_number(writer, findings->input.first_skipped_line);
    put_number(writer, findings->input.invalid_bytes);
    put_number(writer, findings->input.first_invalid_line);
    put_number(writer, findings->unsegmented_runs);
}

struct slice_findings slice_findings_take(struct text *array)
{
    struct slice_findings findings;
    findings.input.name = take_text(array);
    findings.input.doubt = take_text(array);
    findings.input.starts_file = take_number(array);
    findings.input.line_ends = take_number(array);
    findings.input.skipped_records = take_number(array);
    findings.input.first_skipped_line = take_number(array);
    findings.input.invalid_bytes = take_number(array);
    findings.input.first_invalid_line = take_number(array);
    findings.unsegmented_runs = take_number(array);
    return findings;
}
