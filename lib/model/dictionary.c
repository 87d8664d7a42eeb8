#include "lib/model/dictionary.h"

bool spillgram_canonical_codes(const uint8_t *lengths, unsigned count, uint16_t *codes)
{
    uint32_t next = 0;
    for (unsigned length = 1; length <= CODE_MOST_BITS; length++, next *= 2) {
        for (unsigned symbol = 0; symbol < count; symbol++) {
            if (lengths[symbol] > CODE_MOST_BITS || (lengths[symbol] == length && next >> length))
                return false;
            if (lengths[symbol] != length)
                continue;
            codes[symbol] = 0;
            for (unsigned bit = 0; bit < length; bit++)
                codes[symbol] = (uint16_t)(2u * codes[symbol] + (next >> bit & 1));
            next++;
        }
    }
    return true;
}

/* Bits that are no code read as the symbol `otherwise`. */
static bool fill_table(code_table table, const uint8_t *lengths, unsigned count, unsigned otherwise)
{
    uint16_t codes[LETTER_SYMBOLS];
    if (!spillgram_canonical_codes(lengths, count, codes))
        return false;
    for (unsigned bits = 0; bits < 1 << CODE_MOST_BITS; bits++)
        table[bits] = (uint16_t)(16 * otherwise + 1);
    for (unsigned symbol = 0; symbol < count; symbol++) {
        if (!lengths[symbol])
            continue;
        for (unsigned bits = codes[symbol]; bits < 1 << CODE_MOST_BITS;
             bits += 1u << lengths[symbol])
            table[bits] = (uint16_t)(16 * symbol + lengths[symbol]);
    }
    return true;
}

static uint32_t block_count(const struct dictionary *dictionary)
{
    return (dictionary->count - 1) / DICTIONARY_BLOCK_WORDS + 1;
}

static uint64_t block_start(const struct dictionary *dictionary, uint32_t block)
{
    return block < block_count(dictionary)
               ? bits_item(dictionary->starts, block, dictionary->start_bits)
               : section_bits(dictionary->entries);
}

/* Blocks that overlapped could make a small pack hold endless text. */
static bool blocks_are_in_order(const struct dictionary *dictionary)
{
    for (uint32_t block = 0; block < block_count(dictionary); block++)
        if (block_start(dictionary, block) >= block_start(dictionary, block + 1))
            return false;
    return true;
}

bool spillgram_dictionary_open(struct dictionary *dictionary, uint32_t count, struct section codes,
                               struct section starts, struct section entries)
{
    dictionary->count = count;
    dictionary->starts = starts;
    dictionary->entries = entries;
    dictionary->start_bits = bit_width(section_bits(entries));
    return count > 0 && count < SPILLGRAM_BREAK && count <= section_bits(entries) &&
           starts.length == ((uint64_t)block_count(dictionary) * dictionary->start_bits + 7) / 8 &&
           blocks_are_in_order(dictionary) && codes.length == LETTER_SYMBOLS + OPENING_SYMBOLS &&
           fill_table(dictionary->letters, codes.bytes, LETTER_SYMBOLS, LETTER_END) &&
           fill_table(dictionary->openings, codes.bytes + LETTER_SYMBOLS, OPENING_SYMBOLS, 0);
}

struct entry_reader {
    const struct dictionary *dictionary;
    uint64_t position, ahead; /* the bits from that position on */
    uint64_t end;             /* of its block */
    size_t shared;            /* these two are of the entry that was opened last */
    enum spelling_kind spelling;
};

ALWAYS_INLINE struct entry_reader block_reader(const struct dictionary *dictionary, uint32_t block)
{
    uint64_t position = block_start(dictionary, block);
    return (struct entry_reader){.dictionary = dictionary,
                                 .position = position,
                                 .end = block_start(dictionary, block + 1),
                                 .ahead = bits_from(dictionary->entries, position)};
}

/* The next symbol's bits are loaded while this one is looked up, and not after. */
ALWAYS_INLINE unsigned read_symbol(struct entry_reader *reader, const code_table table)
{
    unsigned found = table[lowest_bits(reader->ahead, CODE_MOST_BITS)];
    reader->ahead = bits_from(reader->dictionary->entries, reader->position) >> found % 16;
    reader->position += found % 16;
    return found / 16;
}

ALWAYS_INLINE unsigned read_letter(struct entry_reader *reader)
{
    return read_symbol(reader, reader->dictionary->letters);
}

ALWAYS_INLINE void open_entry(struct entry_reader *reader)
{
    unsigned symbol = read_symbol(reader, reader->dictionary->openings);
    reader->shared = symbol / SPELLING_KINDS;
    reader->spelling = (enum spelling_kind)(symbol % SPELLING_KINDS);
}

/* Reads to the next LETTER_END, and stores what fits from `at` on. Returns where that ends. */
ALWAYS_INLINE size_t read_letters(struct entry_reader *reader, char *buffer, size_t at,
                                  size_t capacity)
{
    size_t limit = at + DICTIONARY_MOST_LETTERS;
    for (unsigned letter; (letter = read_letter(reader)) != LETTER_END; at++) {
        if (UNLIKELY(at == limit || reader->position > reader->end))
            break;
        if (at < capacity)
            buffer[at] = (char)letter;
    }
    return at;
}

ALWAYS_INLINE void skip_spelling(struct entry_reader *reader)
{
    if (reader->spelling >= SPELLED_WITH_OTHER_INITIAL)
        read_letters(reader, NULL, 0, 0);
}

struct comparison {
    size_t matched;
    unsigned letter; /* the entry's first that did not match */
    bool is_below;
};

/* Of an entry whose shared bytes are the key's. Under `whole_prefix`, the words that start with
 * the key count as below it. */
ALWAYS_INLINE struct comparison compare_entry(struct entry_reader *reader, struct text key,
                                              bool whole_prefix)
{
    size_t at = reader->shared;
    unsigned letter;
    while ((letter = read_letter(reader), at < key.length) && letter == (uint8_t)key.bytes[at])
        at++;
    bool is_below =
        at < key.length ? letter == LETTER_END || letter < (uint8_t)key.bytes[at] : whole_prefix;
    return (struct comparison){at, letter, is_below};
}

ALWAYS_INLINE bool is_the_key(struct comparison comparison, struct text key)
{
    return comparison.matched == key.length && comparison.letter == LETTER_END;
}

/* The first word that is not below the key, or one past the last. */
static spillgram_word first_from(const struct dictionary *dictionary, struct text key,
                                 bool whole_prefix, bool *is_equal)
{
    uint32_t block = 0;
    for (uint32_t span = block_count(dictionary); span > 1; span -= span / 2) {
        struct entry_reader head = block_reader(dictionary, block + span / 2);
        open_entry(&head);
        struct comparison comparison = compare_entry(&head, key, whole_prefix);
        block += comparison.is_below || is_the_key(comparison, key) ? span / 2 : 0;
    }
    struct entry_reader reader = block_reader(dictionary, block);
    spillgram_word word = block * DICTIONARY_BLOCK_WORDS;
    uint64_t end = min_u64((uint64_t)word + DICTIONARY_BLOCK_WORDS, dictionary->count);
    for (size_t matched = 0; word < end; word++) {
        open_entry(&reader);
        /* An entry that shares more than matched before is below the key for the same reason. */
        bool has_ended = false;
        if (reader.shared <= matched) {
            struct comparison comparison = compare_entry(&reader, key, whole_prefix);
            if (!comparison.is_below) {
                *is_equal = is_the_key(comparison, key);
                return word;
            }
            matched = comparison.matched;
            has_ended = comparison.letter == LETTER_END;
        }
        if (!has_ended)
            read_letters(&reader, NULL, 0, 0);
        skip_spelling(&reader);
    }
    *is_equal = false;
    return word;
}

spillgram_word spillgram_dictionary_find(const struct dictionary *dictionary, struct text word)
{
    bool is_equal;
    spillgram_word found = first_from(dictionary, word, false, &is_equal);
    return is_equal ? found : SPILLGRAM_NO_WORD;
}

spillgram_word spillgram_dictionary_find_prefix(const struct dictionary *dictionary,
                                                struct text prefix, uint32_t *count)
{
    *count = dictionary->count;
    if (!prefix.length)
        return 0;
    bool unused;
    spillgram_word first = first_from(dictionary, prefix, false, &unused);
    spillgram_word end = first_from(dictionary, prefix, true, &unused);
    *count = end > first ? end - first : 0;
    return first;
}

/* Stores what fits of the opened entry's word, less `dropped` bytes of its start, from `at` on. */
static size_t put_word(struct entry_reader *reader, const char *shared, size_t dropped,
                       char *buffer, size_t at, size_t capacity)
{
    for (size_t i = dropped; i < reader->shared; i++, at++)
        if (at < capacity)
            buffer[at] = shared[i];
    for (size_t i = reader->shared; i < dropped; i++)
        if (read_letter(reader) == LETTER_END)
            return at;
    return read_letters(reader, buffer, at, capacity);
}

static size_t put_form(struct entry_reader *reader, char start[DICTIONARY_MOST_SHARED],
                       enum word_form form, char *buffer, size_t capacity)
{
    enum spelling_kind kind = form == FORM_SPELLED ? reader->spelling : SPELLED_ALIKE;
    if (kind < SPELLED_WITH_OTHER_INITIAL) {
        size_t length = put_word(reader, start, 0, buffer, 0, capacity);
        if (kind == SPELLED_WITH_ASCII_CAPITAL && length && capacity)
            buffer[0] &= ~0x20;
        return length;
    }
    struct entry_reader spelling = *reader;
    read_letters(&spelling, start, reader->shared, DICTIONARY_MOST_SHARED);
    size_t length = read_letters(&spelling, buffer, 0, capacity);
    if (kind == SPELLED_OUT)
        return length;
    return put_word(reader, start, initial_bytes((uint8_t)start[0]), buffer, length, capacity);
}

size_t spillgram_dictionary_copy(const struct dictionary *dictionary, spillgram_word word,
                                 enum word_form form, char *buffer, size_t capacity)
{
    size_t length = 0;
    if (word < dictionary->count) {
        char start[DICTIONARY_MOST_SHARED] = {0};
        struct entry_reader reader = block_reader(dictionary, word / DICTIONARY_BLOCK_WORDS);
        open_entry(&reader);
        for (unsigned before = word % DICTIONARY_BLOCK_WORDS; before > 0; before--) {
            read_letters(&reader, start, reader.shared, sizeof start);
            skip_spelling(&reader);
            open_entry(&reader);
        }
        length = put_form(&reader, start, form, buffer, capacity);
    }
    if (capacity)
        buffer[length < capacity ? length : capacity - 1] = '\0';
    return length;
}
