#include "common/database/follower_row.h"

#include "common/memory.h"

char *follower_table_sql(unsigned order)
{
    static const char columns[] = "c1 INTEGER, c2 INTEGER, c3 INTEGER, c4 INTEGER, ";
    static const char key[] = "c1, c2, c3, c4, ";
    return format_string("CREATE TABLE followers%u(%.*sfirst INTEGER,\n"
                         "  words BLOB, counts BLOB, repeats BLOB, PRIMARY KEY (%.*sfirst)) "
                         "WITHOUT ROWID;",
                         order, (int)(strlen(columns) / (MAX_TABLE_ORDER - 1) * (order - 1)),
                         columns, (int)(strlen(key) / (MAX_TABLE_ORDER - 1) * (order - 1)), key);
}

static bool holds_numbers(struct text blob, size_t size)
{
    return blob.length % size == 0 && blob.length / size <= MAX_DIGITS;
}

bool follower_row_measure(struct follower_row *row, unsigned word_digits)
{
    row->size = row->words.length / word_digits;
    return row->size > 0 && row->words.length % word_digits == 0 &&
           holds_numbers(row->counts, row->size) && holds_numbers(row->repeats, row->size);
}

static uint64_t digits_get(struct text blob, size_t size, size_t place)
{
    uint64_t number = 0;
    for (unsigned shift = 0; place < blob.length; place += size, shift += DIGIT_BITS)
        number |= (uint64_t)(uint8_t)blob.bytes[place] << shift;
    return number;
}

uint64_t follower_row_word(const struct follower_row *row, size_t place)
{
    return digits_get(row->words, row->size, place);
}

uint64_t follower_row_count(const struct follower_row *row, size_t place, enum count_kind kind)
{
    uint64_t count = 1 + digits_get(row->counts, row->size, place);
    return kind == RAW_COUNTS ? count : count - digits_get(row->repeats, row->size, place);
}
