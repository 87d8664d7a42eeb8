/* On any bytes, each tokenizer gives well-formed sentences of valid words, and the same ones
 * whether its table is empty, so that the rules decide, or warm, so that look-ups do. The library's
 * reader gives them too, from a text with no padding. */
#include "common/mapped_file.h"
#include "common/memory.h"
#include "common/text/icu_words.h"
#include "common/text/tokenizer.h"
#include "common/utf8.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <stdlib.h>

/* Any longer, and the table could fill. */
enum {
    INPUT_MAX_BYTES = 30000
};

static const char *const all_settings[] = {
    "words",
    "words-2",
    "whitespace",
    "whitespace-2",
    "legacy",
    "words-2,locale=en,emoji",
    "words-2,locale=tr",
    "words-2,locale=nl",
    "words-2,locale=el",
    "words-2,locale=hy",
    "words-2,locale=uk",
    "words-2,locale=ja",
    "words-2,locale=de,case=keep",
};

static size_t read_all(struct tokenizer *tokenizer, struct text text, uint32_t *tokens)
{
    size_t count = 0;
    tokenizer_start(tokenizer, text, "input", false);
    while (!tokenizer_at_end(tokenizer))
        count += tokenizer_read(tokenizer, tokens + count, TOKENIZER_MIN_CAPACITY);
    assert(tokenizer_position(tokenizer) == text.length);
    assert(tokenizer_findings(tokenizer).invalid_bytes == utf8_count_invalid(text));
    return count;
}

static void check_sentences(const uint32_t *tokens, size_t count, enum tokenizer_kind kind)
{
    uint32_t previous = TOKEN_END;
    for (size_t i = 0; i < count; previous = tokens[i++]) {
        assert(tokens[i] != TOKEN_BREAK);
        assert((tokens[i] == TOKEN_START) == (previous == TOKEN_END));
        if (kind == TOKENIZER_WORDS) {
            assert(previous != TOKEN_SKIP || tokens[i] != TOKEN_SKIP);
            assert(previous != TOKEN_START || tokens[i] != TOKEN_END);
        }
    }
    assert(previous == TOKEN_END);
}

static void check_words(const struct tokenizer *tokenizer)
{
    for (uint32_t token = TOKEN_START; token < tokenizer_token_limit(tokenizer); token++) {
        struct text word = tokenizer_word(tokenizer, token);
        assert(word.length && !utf8_count_invalid(word));
        assert(!utf8_count_invalid(tokenizer_spelling(tokenizer, token)));
        for (const char *separator = " \t\r\n"; *separator; separator++)
            assert(!memchr(word.bytes, *separator, word.length));
    }
}

static void check_reader(const struct text_settings *settings, struct text text,
                         const struct tokenizer *tokenizer, const uint32_t *tokens, size_t count)
{
    struct text_reader reader;
    spillgram_text_reader_init(&reader, settings, NULL);
    text_reader_cut_as_corpus(&reader);
    spillgram_text_reader_start(&reader, text, TEXT_WHOLE);
    size_t done = 0;
    for (size_t batch; (batch = spillgram_text_reader_next(&reader));) {
        assert(batch <= TEXT_READER_TOKENS && done + batch <= count);
        for (const struct text_token *token = reader.tokens; batch--; token++, done++) {
            struct text spelling = tokenizer_spelling(tokenizer, tokens[done]);
            assert(text_equal(token->spelling, spelling));
            assert(text_equal(token->word, settings->keep_case
                                               ? spelling
                                               : tokenizer_word(tokenizer, tokens[done])));
        }
    }
    assert(done == count);
}

static float arbitrary_log_probability(const void *model, struct text word, bool after_start)
{
    (void)model;
    uint8_t last = (uint8_t)word.bytes[word.length - 1];
    return last % 3 ? -(float)((last + after_start) % 7) : -INFINITY;
}

/* What only queries ask for. */
static void check_completing(const struct text_settings *settings, struct text text)
{
    struct text_reader reader;
    spillgram_text_reader_init(
        &reader, settings,
        &(struct text_lexicon){arbitrary_log_probability, arbitrary_log_probability, NULL});
    struct text unfinished = spillgram_text_reader_start_completing(&reader, text);
    assert(!unfinished.length || text_end(unfinished) == text_end(text));
    for (size_t batch; (batch = spillgram_text_reader_next(&reader));)
        while (batch--)
            assert(!utf8_count_invalid(reader.tokens[batch].word));
    char buffer[TEXT_FOLDED_BYTES];
    assert(!unfinished.length ==
           !spillgram_text_reader_fold_prefix(&reader, unfinished, buffer).length);
    spillgram_text_fold(settings, text, buffer);
}

static void check_settings(struct text padded, struct text text, size_t index)
{
    static struct tokenizer *tokenizers[LENGTH_OF(all_settings)];
    static uint32_t cold[2 * INPUT_MAX_BYTES + 2 * TOKENIZER_MIN_CAPACITY], warm[LENGTH_OF(cold)];
    struct text_settings settings = text_settings_from(all_settings[index], "the fuzz target");
    if (!tokenizers[index])
        tokenizers[index] = tokenizer_open(&settings, TOKENIZER_MIN_BUDGET);
    struct tokenizer *tokenizer = tokenizers[index];
    size_t count = read_all(tokenizer, padded, cold);
    struct tokenizer_findings cold_findings = tokenizer_findings(tokenizer);
    size_t warm_count = read_all(tokenizer, padded, warm);
    struct tokenizer_findings warm_findings = tokenizer_findings(tokenizer);
    assert(warm_count == count && memcmp(cold, warm, count * sizeof *cold) == 0);
    assert(memcmp(&cold_findings, &warm_findings, sizeof cold_findings) == 0);
    if (settings.kind != TOKENIZER_LEGACY)
        check_sentences(cold, count, settings.kind);
    check_words(tokenizer);
    check_reader(&settings, text, tokenizer, cold, count);
    check_completing(&settings, text);
    tokenizer_forget(tokenizer, NULL, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size = min_u64(size, INPUT_MAX_BYTES);
    char *padded = fuzz_padded_copy(data, size, MAPPED_PADDING_BYTES);
    for (size_t i = 0; i < LENGTH_OF(all_settings); i++)
        check_settings((struct text){padded, size}, (struct text){(const char *)data, size}, i);
    free(padded);
    return 0;
}
