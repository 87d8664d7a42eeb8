/* The records that are read from any bytes are read alike once they are written again. */
#include "common/job/records.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static struct buffer rewrite(const char *bytes, size_t length)
{
    struct buffer writer = {0};
    struct record_reader reader = record_reader_open(bytes, length);
    while (record_reader_next(&reader)) {
        assert(reader.word_count > 0 && !reader.words[reader.word_count]);
        record_begin(&writer, reader.word_count);
        for (size_t i = 0; i < reader.word_count; i++)
            records_put(&writer, reader.words[i]);
    }
    return writer;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *bytes = fuzz_padded_copy(data, size, 1);
    bytes[size] = '\0';
    struct buffer once = rewrite(bytes, size);
    if (once.length) {
        struct buffer twice = rewrite(once.bytes, once.length);
        assert(once.length <= size && once.length == twice.length);
        assert(memcmp(once.bytes, twice.bytes, once.length) == 0);
        free(twice.bytes);
    }
    struct string_list words = string_list_of(bytes, size);
    assert(words.count <= size);
    free(words.items);
    free(once.bytes);
    free(bytes);
    return 0;
}
