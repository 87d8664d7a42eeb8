#include "common/database/frequent.h"

#include "common/memory.h"

/* A list may always hold LEAST_ROOM words, and beyond that one follower in SHARE. Whatever part of
 * the vocabulary a query asks for, it then has either enough listed words or few rows to read. */
enum {
    LEAST_ROOM = 32,
    SHARE = 8,
};

void frequent_start(struct frequent_writer *writer, const struct count_widths *widths)
{
    uint64_t above = 0;
    for (size_t width = 1; width < LENGTH_OF(widths->followers); width++)
        above += widths->followers[width];
    const uint64_t room = max_u64(LEAST_ROOM, above / SHARE);
    unsigned floor_width = 0;
    while (above > room)
        above -= widths->followers[++floor_width];
    writer->floor = ((uint64_t)1 << floor_width) - 1;
    writer->previous = NO_WORD;
    writer->length = 0;
    writer->bytes =
        grow_array(writer->bytes, &writer->capacity, 1 + above * 2 * VARINT_MAX_BYTES, 1);
}

void frequent_append(struct frequent_writer *writer, word_id word, uint64_t count)
{
    uint8_t *end = varint_put(writer->bytes + writer->length, word - writer->previous);
    writer->length = (size_t)(varint_put(end, count) - writer->bytes);
    writer->previous = word;
}

size_t frequent_length(struct text blob)
{
    size_t varints = 0;
    for (size_t i = 0; i < blob.length; i++)
        varints += (uint8_t)blob.bytes[i] < 0x80;
    return varints / 2;
}

/* Each varint ends at or before a byte that frequent_length() counted, so none leaves the blob. */
bool frequent_read(struct text blob, word_id last, struct counted_word *words)
{
    const uint8_t *cursor = (const uint8_t *)blob.bytes, *end = cursor + blob.length;
    word_id word = NO_WORD;
    for (size_t i = 0, length = frequent_length(blob); i < length; i++) {
        uint64_t step = varint_get(&cursor);
        if (step == 0 || step > last - word)
            return false;
        word += (word_id)step;
        words[i] = (struct counted_word){varint_get(&cursor), word};
    }
    return cursor == end;
}
