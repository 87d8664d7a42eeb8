/* A pack's words and their usual spellings, in byte order.
 *
 * An entry opens with a symbol that says how many bytes it shares with the word before it, and how
 * it is spelled. Its other bytes follow, then LETTER_END, all in Huffman codes. The first entry of
 * each block shares nothing, so a search halves the blocks and then reads one. */
#ifndef LIB_MODEL_DICTIONARY_H
#define LIB_MODEL_DICTIONARY_H

#include "lib/include/spillgram.h"
#include "lib/model/bits.h"

/* The last two are followed by more letters and another LETTER_END. */
enum spelling_kind {
    SPELLED_ALIKE,
    SPELLED_WITH_ASCII_CAPITAL,
    SPELLED_WITH_OTHER_INITIAL,
    SPELLED_OUT,
    SPELLING_KINDS,
};

enum {
    DICTIONARY_BLOCK_WORDS = 16,
    DICTIONARY_MOST_SHARED = 31,
    DICTIONARY_MOST_LETTERS = 65535,
    LETTER_END = 256,
    LETTER_SYMBOLS,
    OPENING_SYMBOLS = (DICTIONARY_MOST_SHARED + 1) * SPELLING_KINDS,
    CODE_MOST_BITS = 12,
};

/* By the next CODE_MOST_BITS bits: a symbol times 16, plus the length of its code. */
typedef uint16_t code_table[1 << CODE_MOST_BITS];

struct dictionary {
    uint32_t count;
    struct section starts, entries;
    unsigned start_bits;
    code_table letters, openings;
};

/* The bytes of the UTF-8 character that starts with this one. */
static inline size_t initial_bytes(uint8_t first)
{
    return 1u + (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
}

/* Gives each symbol of a nonzero length its canonical code, first bit lowest. False if the lengths
 * are those of no code. */
bool spillgram_canonical_codes(const uint8_t *lengths, unsigned count, uint16_t *codes);

/* False if the sections do not fit each other. */
bool spillgram_dictionary_open(struct dictionary *dictionary, uint32_t count, struct section codes,
                               struct section starts, struct section entries);
/* SPILLGRAM_NO_WORD if it is not there. */
spillgram_word spillgram_dictionary_find(const struct dictionary *dictionary, struct text word);
spillgram_word spillgram_dictionary_find_prefix(const struct dictionary *dictionary,
                                                struct text prefix, uint32_t *count);

enum word_form {
    FORM_COUNTED,
    FORM_SPELLED
};

/* As snprintf() does. An id that is no word's gives the empty text. */
size_t spillgram_dictionary_copy(const struct dictionary *dictionary, spillgram_word word,
                                 enum word_form form, char *buffer, size_t capacity);

#endif
