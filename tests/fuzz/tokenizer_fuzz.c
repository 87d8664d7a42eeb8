/* On any bytes, each tokenizer gives well-formed sentences of valid words, and the same ones
 * whether its table is empty, so that the rules decide, or warm, so that look-ups do. */
#include "common/mapped_file.h"
#include "common/memory.h"
#include "common/text/tokenizer.h"
#include "common/utf8.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

/* Any longer, and the table could fill. */
enum {
    INPUT_MAX_BYTES = 30000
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

static void check_kind(struct text text, enum tokenizer_kind kind)
{
    static struct tokenizer *tokenizers[TOKENIZER_LEGACY + 1];
    static uint32_t cold[2 * INPUT_MAX_BYTES + 2 * TOKENIZER_MIN_CAPACITY], warm[LENGTH_OF(cold)];
    if (!tokenizers[kind])
        tokenizers[kind] = tokenizer_create(kind, TOKENIZER_MIN_BUDGET);
    struct tokenizer *tokenizer = tokenizers[kind];
    size_t count = read_all(tokenizer, text, cold);
    struct tokenizer_findings cold_findings = tokenizer_findings(tokenizer);
    size_t warm_count = read_all(tokenizer, text, warm);
    struct tokenizer_findings warm_findings = tokenizer_findings(tokenizer);
    assert(warm_count == count && memcmp(cold, warm, count * sizeof *cold) == 0);
    assert(memcmp(&cold_findings, &warm_findings, sizeof cold_findings) == 0);
    if (kind != TOKENIZER_LEGACY)
        check_sentences(cold, count, kind);
    check_words(tokenizer);
    tokenizer_forget(tokenizer, NULL, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size = min_u64(size, INPUT_MAX_BYTES);
    char *padded = fuzz_padded_copy(data, size, MAPPED_PADDING_BYTES);
    for (enum tokenizer_kind kind = TOKENIZER_WORDS; kind <= TOKENIZER_LEGACY; kind++)
        check_kind((struct text){padded, size}, kind);
    free(padded);
    return 0;
}
