/* Writes the words as lib/model/dictionary.h reads them: one pass counts the symbols, and another
 * writes their codes. */
#include "common/pack/draft.h"
#include "lib/model/dictionary.h"

/* The two alphabets lie side by side, as their lengths do in the pack. */
enum {
    ALL_SYMBOLS = LETTER_SYMBOLS + OPENING_SYMBOLS
};

struct coder {
    uint64_t counts[ALL_SYMBOLS];
    uint8_t lengths[ALL_SYMBOLS];
    uint16_t codes[ALL_SYMBOLS];
    struct bit_spool *entries, *starts; /* NULL while counting */
    unsigned start_bits;
};

static void put_symbol(struct coder *coder, unsigned symbol)
{
    if (coder->entries)
        bit_spool_put(coder->entries, coder->codes[symbol], coder->lengths[symbol]);
    else
        coder->counts[symbol]++;
}

static void put_letters(struct coder *coder, const char *from, const char *to)
{
    for (; from < to; from++)
        put_symbol(coder, (uint8_t)*from);
    put_symbol(coder, LETTER_END);
}

/* Shortens the spelling to the part that must be stored. */
static enum spelling_kind classify_spelling(struct text word, struct text *spelling)
{
    if (text_equal(word, *spelling))
        return SPELLED_ALIKE;
    size_t initial = word.length ? initial_bytes((uint8_t)word.bytes[0]) : 1;
    size_t rest = word.length - initial;
    if (initial > word.length || rest > spelling->length ||
        memcmp(word.bytes + initial, text_end(*spelling) - rest, rest) != 0)
        return SPELLED_OUT;
    spelling->length -= rest;
    bool is_capital = spelling->length == 1 && word.bytes[0] >= 'a' && word.bytes[0] <= 'z' &&
                      spelling->bytes[0] == word.bytes[0] - 'a' + 'A';
    return is_capital ? SPELLED_WITH_ASCII_CAPITAL : SPELLED_WITH_OTHER_INITIAL;
}

static void put_entries(struct coder *coder, const struct vocabulary *vocabulary)
{
    struct text before = {0};
    for (word_id id = 1; id <= vocabulary->size; id++) {
        struct text word = vocabulary_word(vocabulary, id);
        struct text spelling = vocabulary_spelling(vocabulary, id);
        if (pack_word_of(id) % DICTIONARY_BLOCK_WORDS == 0) {
            before.length = 0;
            if (coder->starts)
                bit_spool_put(coder->starts, coder->entries->bits, coder->start_bits);
        }
        unsigned shared = 0;
        uint64_t most = min_u64(DICTIONARY_MOST_SHARED, min_u64(word.length, before.length));
        while (shared < most && word.bytes[shared] == before.bytes[shared])
            shared++;
        enum spelling_kind kind = classify_spelling(word, &spelling);
        put_symbol(coder, LETTER_SYMBOLS + shared * SPELLING_KINDS + kind);
        put_letters(coder, word.bytes + shared, text_end(word));
        if (kind >= SPELLED_WITH_OTHER_INITIAL)
            put_letters(coder, spelling.bytes, text_end(spelling));
        before = word;
    }
}

static unsigned lightest(const uint64_t *weights, unsigned count)
{
    unsigned found = count;
    for (unsigned i = 0; i < count; i++)
        if (weights[i] && (found == count || weights[i] < weights[found]))
            found = i;
    return found;
}

/* Huffman's method, with no symbol rarer than `floor`. Returns the greatest length. */
static unsigned huffman_lengths(const uint64_t *counts, unsigned count, uint64_t floor,
                                uint8_t *lengths)
{
    uint64_t weights[LETTER_SYMBOLS]; /* of each tree, at the symbol that names it */
    unsigned trees[LETTER_SYMBOLS], longest = 0;
    for (unsigned symbol = 0; symbol < count; symbol++) {
        weights[symbol] = counts[symbol] ? max_u64(counts[symbol], floor) : 0;
        trees[symbol] = symbol;
        lengths[symbol] = 0;
    }
    for (;;) {
        unsigned one = lightest(weights, count);
        uint64_t weight = weights[one];
        weights[one] = 0;
        unsigned other = lightest(weights, count);
        if (other == count) {
            lengths[one] = (uint8_t)max_u64(lengths[one], 1);
            return longest;
        }
        weights[other] += weight;
        for (unsigned symbol = 0; symbol < count; symbol++) {
            if (trees[symbol] == one || trees[symbol] == other) {
                trees[symbol] = other;
                longest = (unsigned)max_u64(longest, ++lengths[symbol]);
            }
        }
    }
}

static void choose_codes(struct coder *coder, unsigned first, unsigned count)
{
    uint8_t *lengths = coder->lengths + first;
    for (uint64_t floor = 1;
         huffman_lengths(coder->counts + first, count, floor, lengths) > CODE_MOST_BITS;)
        floor *= 2;
    spillgram_canonical_codes(lengths, count, coder->codes + first);
}

void draft_dictionary(struct draft *draft)
{
    struct coder coder = {0};
    put_entries(&coder, &draft->description->vocabulary);
    choose_codes(&coder, 0, LETTER_SYMBOLS);
    choose_codes(&coder, LETTER_SYMBOLS, OPENING_SYMBOLS);
    bit_spool_put_bytes(&draft->sections[SECTION_WORD_CODES], coder.lengths, ALL_SYMBOLS);
    uint64_t bits = 0;
    for (unsigned symbol = 0; symbol < ALL_SYMBOLS; symbol++)
        bits += coder.counts[symbol] * coder.lengths[symbol];
    coder.start_bits = bit_width((bits + 7) / 8 * 8);
    coder.entries = &draft->sections[SECTION_WORDS];
    coder.starts = &draft->sections[SECTION_WORD_STARTS];
    put_entries(&coder, &draft->description->vocabulary);
}
