#include "common/model/vocabulary.h"

#include "common/checksum.h"
#include "common/memory.h"

static const struct block_format vocabulary_format = {"VOCA", 1};

struct vocabulary vocabulary_open(const char *path)
{
    struct vocabulary vocabulary = {.file = array_file_open(path, &vocabulary_format)};
    struct text offsets = array_file_get(&vocabulary.file, 1);
    vocabulary.records = array_file_get(&vocabulary.file, 0).bytes;
    vocabulary.offsets = (const uint64_t *)offsets.bytes;
    vocabulary.size = (word_id)(offsets.length / sizeof *vocabulary.offsets - 1);
    vocabulary.slots = array_file_get_exactly(&vocabulary.file, 2,
                                              (vocabulary.size + 1) * sizeof *vocabulary.slots);
    vocabulary.word_bits = bit_width(vocabulary.size);
    vocabulary.start = vocabulary_find(&vocabulary, text_of(START_MARKER));
    vocabulary.end = vocabulary_find(&vocabulary, text_of(END_MARKER));
    vocabulary.unknown = vocabulary_find(&vocabulary, text_of(UNKNOWN_MARKER));
    vocabulary.skip = vocabulary_find(&vocabulary, text_of(SKIP_MARKER));
    return vocabulary;
}

void vocabulary_close(struct vocabulary *vocabulary)
{
    array_file_close(&vocabulary->file);
}

static const uint8_t *count_field_of(const char *record)
{
    struct text word = vocabulary_field_at(record);
    struct text spelling = vocabulary_field_at(word.bytes + word.length);
    return (const uint8_t *)spelling.bytes + spelling.length;
}

uint64_t vocabulary_count(const struct vocabulary *vocabulary, word_id id)
{
    const uint8_t *field = count_field_of(vocabulary->records + vocabulary->offsets[id]);
    return varint_get(&field);
}

word_id vocabulary_find(const struct vocabulary *vocabulary, struct text word)
{
    for (word_id low = 1, high = vocabulary->size + 1; low < high;) {
        word_id middle = low + (high - low) / 2;
        int order = text_compare(vocabulary_word(vocabulary, middle), word);
        if (order == 0)
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NO_WORD;
}

void vocabulary_check_fits_order(uint64_t size, unsigned order)
{
    word_id limit = max_words_at_order(order);
    if (size > limit)
        fail("--order %u holds at most %u distinct words, markers included, and the text has more; "
             "lower --order, or close the vocabulary with --vocab-size %u",
             order, limit, limit - MARKER_COUNT);
}

void vocabulary_fail_too_large(const struct vocabulary *vocabulary, size_t memory_bytes)
{
    vocabulary_fail_needing(vocabulary, 0, memory_bytes);
}

void vocabulary_fail_needing(const struct vocabulary *vocabulary, size_t needed_bytes,
                             size_t memory_bytes)
{
    fail_needs_memory(needed_bytes,
                      "a vocabulary of %u words needs more than the %zu MB that a task can have; "
                      "raise --memory, and the job resumes here, or keep fewer with --vocab-size",
                      vocabulary->size, memory_bytes >> 20);
}

size_t shard_of_word(struct text word, size_t shard_count)
{
    return (checksum_bytes(word.bytes, word.length, 0) >> 32) * shard_count >> 32;
}

struct vocabulary_writer vocabulary_writer_create(const char *path)
{
    return (struct vocabulary_writer){.arrays = array_writer_create(path, &vocabulary_format)};
}

static char *put_field(char *to, struct text text)
{
    uint16_t length = (uint16_t)text.length;
    return mempcpy(mempcpy(to, &length, sizeof length), text.bytes, length);
}

word_id vocabulary_writer_add(struct vocabulary_writer *writer, struct text word,
                              struct text spelling, uint64_t count)
{
    if (writer->size == MAX_WORDS)
        fail("the text has more than %d distinct words, which is the limit", MAX_WORDS);
    if (text_equal(word, spelling))
        spelling.length = 0;
    struct text_writer *out = &writer->arrays.out;
    char *to = text_writer_reserve(out, 4 + word.length + spelling.length + VARINT_MAX_BYTES);
    to = put_field(put_field(to, word), spelling);
    out->cursor = (char *)varint_put((uint8_t *)to, count);
    return ++writer->size;
}

static const char *record_after(const char *record)
{
    const uint8_t *field = count_field_of(record);
    varint_get(&field);
    return (const char *)field;
}

static void write_offsets(struct array_writer *arrays, const struct mapped_file *records)
{
    uint64_t offset = 0;
    array_writer_put(arrays, &offset, sizeof offset);
    for (; offset < records->length;
         offset = (uint64_t)(record_after(records->bytes + offset) - records->bytes))
        array_writer_put(arrays, &offset, sizeof offset);
    array_writer_end_array(arrays);
}

static void write_slots(struct array_writer *arrays, const struct mapped_file *records)
{
    const char *end = records->bytes + records->length;
    array_writer_put(arrays, &(struct word_slot){0}, sizeof(struct word_slot));
    for (const char *record = records->bytes; record < end; record = record_after(record)) {
        struct text word = vocabulary_field_at(record);
        struct word_slot slot = {0};
        if (word.length <= sizeof slot.bytes) {
            slot.length = (uint8_t)word.length;
            memcpy(slot.bytes, word.bytes, word.length);
        }
        array_writer_put(arrays, &slot, sizeof slot);
    }
    array_writer_end_array(arrays);
}

void vocabulary_writer_commit(struct vocabulary_writer *writer)
{
    array_writer_end_array(&writer->arrays);
    struct mapped_file records = array_writer_map(&writer->arrays, 0);
    write_offsets(&writer->arrays, &records);
    write_slots(&writer->arrays, &records);
    mapped_file_close(&records);
    array_writer_commit(&writer->arrays);
}
