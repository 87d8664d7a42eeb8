#include "common/text/phrase.h"

#include "common/mapped_file.h"
#include "common/memory.h"
#include "lib/text/fold.h"

#include <stdlib.h>

struct phrase_reader {
    struct tokenizer *tokenizer;
    char *padded, *words;
    size_t padded_capacity, words_length, words_capacity;
    struct phrase_token *tokens;
    size_t count, capacity;
};

struct phrase_reader *phrase_reader_create(enum tokenizer_kind kind)
{
    struct phrase_reader *reader = allocate(1, sizeof *reader);
    reader->tokenizer = tokenizer_create(kind, TOKENIZER_MIN_BUDGET);
    return reader;
}

struct phrase_reader *phrase_reader_open(const struct text_settings *settings)
{
    return phrase_reader_create(settings->kind);
}

void phrase_reader_free(struct phrase_reader *reader)
{
    if (!reader)
        return;
    tokenizer_free(reader->tokenizer);
    free(reader->padded);
    free(reader->words);
    free(reader->tokens);
    free(reader);
}

static struct text pad(struct phrase_reader *reader, struct text text)
{
    reader->padded =
        grow_array(reader->padded, &reader->padded_capacity, text.length + MAPPED_PADDING_BYTES, 1);
    if (text.length)
        memcpy(reader->padded, text.bytes, text.length);
    memset(reader->padded + text.length, 0, MAPPED_PADDING_BYTES);
    return (struct text){reader->padded, text.length};
}

/* The word is copied, because the table may fill up and be emptied before the phrase ends. */
static void append(struct phrase_reader *reader, uint32_t token)
{
    struct text word = tokenizer_word(reader->tokenizer, token);
    reader->words = grow_array(reader->words, &reader->words_capacity,
                               reader->words_length + word.length + 1, 1);
    memcpy(reader->words + reader->words_length, word.bytes, word.length);
    reader->words_length += word.length;
    reader->words[reader->words_length++] = '\0';
    reader->tokens =
        grow_array(reader->tokens, &reader->capacity, reader->count + 1, sizeof *reader->tokens);
    reader->tokens[reader->count++] =
        (struct phrase_token){(uint32_t)min_u64(token, TOKEN_FIRST_SPELLING), {NULL, word.length}};
}

struct phrase phrase_read(struct phrase_reader *reader, struct text text, enum phrase_ending ending)
{
    struct tokenizer *tokenizer = reader->tokenizer;
    reader->count = reader->words_length = 0;
    tokenizer_start(tokenizer, pad(reader, text), "the text", false);
    if (ending == PHRASE_TYPING)
        tokenizer_leave_open(tokenizer);
    while (!tokenizer_at_end(tokenizer)) {
        uint32_t tokens[TOKENIZER_MIN_CAPACITY];
        size_t count = tokenizer_read(tokenizer, tokens, LENGTH_OF(tokens));
        for (size_t i = 0; i < count; i++)
            append(reader, tokens[i]);
        if (!count && !tokenizer_at_end(tokenizer))
            tokenizer_forget(tokenizer, NULL, 0);
    }
    for (size_t i = 0, offset = 0; i < reader->count; offset += reader->tokens[i++].word.length + 1) {
        reader->tokens[i].word.bytes = reader->words + offset;
    }
    return (struct phrase){reader->tokens, reader->count,
                           ending == PHRASE_TYPING && tokenizer_in_sentence(tokenizer),
                           tokenizer_findings(tokenizer)};
}

char *phrase_fold(enum tokenizer_kind kind, struct text written)
{
    struct folded folded;
    struct text word =
        kind != TOKENIZER_WHITESPACE && fold_word(written, &folded) ? folded.word : written;
    char *copy = allocate(word.length + 1, 1);
    if (word.length)
        memcpy(copy, word.bytes, word.length);
    return copy;
}
