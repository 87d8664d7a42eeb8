/* The field finders and the table of spellings. */
#include "common/mapped_file.h"
#include "common/memory.h"
#include "common/random.h"
#include "common/text/fields.h"
#include "common/text/spellings.h"
#include "common/text/tokenizer.h"
#include "tests/unit/check.h"

static size_t find_fields_bytewise(struct text window, uint16_t *starts)
{
    size_t count = 0;
    for (size_t i = 0; i < window.length; i++)
        if (!is_field_separator(window.bytes[i]) &&
            (i == 0 || is_field_separator(window.bytes[i - 1])))
            starts[count++] = (uint16_t)i;
    return count;
}

static void every_field_finder_agrees_with_a_byte_loop_at_all_lengths_and_alignments(void)
{
    static char bytes[64 + WINDOW_BYTES + 64];
    uint16_t starts[WINDOW_MAX_FIELDS + FIELDS_SLACK], expected[WINDOW_MAX_FIELDS];
    uint64_t random = 1;
    for (size_t trial = 0; trial < 4 * (WINDOW_BYTES + 1); trial++) {
        uint32_t rarity = 1U << random_below(&random, 8);
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)(random_below(&random, rarity) ? (int)random_below(&random, 256)
                                                            : " \t\r\n"[random_below(&random, 4)]);
        struct text window = {bytes + random_below(&random, 64), trial / 4};
        size_t count = find_fields_bytewise(window, expected);
        for (enum cpu_level level = CPU_PLAIN; level <= cpu_level(); level++) {
            CHECK(fields_finder_for(level)(window, starts) == count);
            CHECK(memcmp(starts, expected, count * sizeof *starts) == 0);
        }
    }
}

/* Five letters that spell the number, at any place in a word that is otherwise always the same. */
static struct text numbered_word(char *bytes, size_t length, size_t place, uint32_t number)
{
    memset(bytes, 'x', length);
    for (size_t i = 0; i < 5; i++, number /= 26)
        bytes[place + i] = (char)('a' + number % 26);
    return (struct text){bytes, length};
}

static double mean_displacement(size_t length, size_t place)
{
    const uint32_t count = 16000; /* just under half of a table */
    struct spellings table = spellings_create(8 << 20);
    char bytes[128] = "";
    size_t total = 0;
    CHECK(spellings_make_room(&table, count, count * length));
    for (uint32_t number = 0; number < count; number++) {
        struct text word = numbered_word(bytes, length, place, number);
        const struct spelling_slot *slot =
            spellings_add(&table, &(struct spelling){word, word, word, false});
        CHECK(slot == spellings_find(&table, word));
        size_t home = spellings_home(spellings_key(word), table.slot_mask);
        total += ((size_t)(slot - table.slots) - home) & table.slot_mask;
    }
    spellings_free(&table);
    return (double)total / count;
}

/* With a random hash, linear probing at half load displaces a key by half a slot on average. */
static void words_with_a_common_prefix_or_suffix_spread_over_the_table(void)
{
    static const size_t lengths[] = {5, 8, 12, 13, 16, 17, 32, 33, 100};
    for (size_t i = 0; i < LENGTH_OF(lengths); i++)
        for (size_t half = 0; half <= 2; half++)
            CHECK(mean_displacement(lengths[i], (lengths[i] - 5) * half / 2) < 0.7);
}

static struct tokenizer *open_newest(enum tokenizer_kind kind)
{
    struct text_settings settings = spillgram_text_settings_newest(kind);
    return tokenizer_open(&settings, TOKENIZER_MIN_BUDGET);
}

static size_t read_string(struct tokenizer *tokenizer, const char *string, uint32_t *tokens)
{
    static char padded[100 + MAPPED_PADDING_BYTES];
    snprintf(padded, sizeof padded, "%s", string);
    tokenizer_start(tokenizer, text_of(padded), "test", false);
    return tokenizer_read(tokenizer, tokens, TOKENIZER_MIN_CAPACITY);
}

static void forgetting_keeps_the_tokens_asked_for(void)
{
    struct tokenizer *tokenizer = open_newest(TOKENIZER_WORDS);
    uint32_t tokens[TOKENIZER_MIN_CAPACITY];
    CHECK(read_string(tokenizer, "one two Incomprehensible’s", tokens) == 5);
    uint32_t kept[] = {tokens[3], TOKEN_START, tokens[2], tokens[3]};
    tokenizer_forget(tokenizer, kept, LENGTH_OF(kept));
    CHECK(tokenizer_token_limit(tokenizer) == TOKEN_FIRST_SPELLING + 2);
    CHECK(kept[1] == TOKEN_START && kept[0] == kept[3]);
    CHECK(text_equal(tokenizer_word(tokenizer, kept[0]), text_of("incomprehensible's")));
    CHECK(text_equal(tokenizer_spelling(tokenizer, kept[0]), text_of("Incomprehensible's")));
    CHECK(read_string(tokenizer, "two one Incomprehensible’s", tokens) == 5);
    CHECK(tokens[1] == kept[2] && tokens[2] == TOKEN_FIRST_SPELLING + 2 && tokens[3] == kept[0]);
    tokenizer_free(tokenizer);
}

/* Blank lines give the most tokens for a byte. The sanitizer guards the end of the buffer. */
static void no_read_passes_its_capacity(void)
{
    const size_t lines = 10000;
    char *text = allocate(lines + MAPPED_PADDING_BYTES, 1);
    memset(text, '\n', lines);
    struct tokenizer *tokenizer = open_newest(TOKENIZER_WHITESPACE);
    for (size_t capacity = TOKENIZER_MIN_CAPACITY; capacity < 7000; capacity += 7) {
        uint32_t *tokens = allocate(capacity, sizeof *tokens);
        size_t total = 0;
        tokenizer_start(tokenizer, (struct text){text, lines}, "test", false);
        for (size_t count; (count = tokenizer_read(tokenizer, tokens, capacity)); total += count)
            CHECK(count <= capacity);
        CHECK(total == 2 * lines && tokenizer_at_end(tokenizer));
        free(tokens);
    }
    tokenizer_free(tokenizer);
    free(text);
}

int main(void)
{
    RUN(every_field_finder_agrees_with_a_byte_loop_at_all_lengths_and_alignments);
    RUN(words_with_a_common_prefix_or_suffix_spread_over_the_table);
    RUN(forgetting_keeps_the_tokens_asked_for);
    RUN(no_read_passes_its_capacity);
    return check_status();
}
