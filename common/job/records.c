#include "common/job/records.h"

#include "common/memory.h"
#include "common/text_writer.h"

#include <stdlib.h>

struct record_reader record_reader_open(const char *bytes, size_t length)
{
    return (struct record_reader){.cursor = bytes, .limit = bytes + length};
}

static const char *next_word(struct record_reader *reader)
{
    const char *word = reader->cursor;
    const char *end = memchr(word, '\0', (size_t)(reader->limit - word));
    if (!end)
        return NULL;
    reader->cursor = end + 1;
    return word;
}

bool record_reader_next(struct record_reader *reader)
{
    const char *word = next_word(reader);
    uint64_t wanted = word ? record_number(word) : 0;
    for (reader->word_count = 0; reader->word_count < wanted && (word = next_word(reader));) {
        reader->words = grow_array(reader->words, &reader->capacity, reader->word_count + 2,
                                   sizeof *reader->words);
        reader->words[reader->word_count++] = word;
        reader->words[reader->word_count] = NULL;
    }
    if (word && wanted > 0)
        return true;
    free(reader->words);
    *reader = (struct record_reader){0};
    return false;
}

uint64_t record_number(const char *word)
{
    return strtoull(word, NULL, 10);
}

void record_begin(struct buffer *writer, size_t word_count)
{
    record_put_number(writer, word_count);
}

void records_put(struct buffer *writer, const char *word)
{
    buffer_put(writer, (struct text){word, strlen(word) + 1});
}

void records_put_all(struct buffer *writer, struct string_list words)
{
    for (size_t i = 0; i < words.count; i++)
        records_put(writer, words.items[i]);
}

void record_put_number(struct buffer *writer, uint64_t number)
{
    char digits[DECIMAL_MAX_BYTES + 1];
    *put_decimal(digits, number) = '\0';
    records_put(writer, digits);
}
