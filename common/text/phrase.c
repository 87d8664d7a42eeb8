#include "common/text/phrase.h"

#include "common/memory.h"
#include "common/text/icu_words.h"

#include <stdlib.h>

struct phrase_reader {
    struct text_reader text;
    char *words;
    size_t words_length, words_capacity;
    struct phrase_token *tokens;
    size_t count, capacity;
};

struct phrase_reader *phrase_reader_open(const struct text_settings *settings)
{
    struct phrase_reader *reader = allocate(1, sizeof *reader);
    spillgram_text_reader_init(&reader->text, settings, NULL);
    text_reader_cut_as_corpus(&reader->text);
    return reader;
}

struct phrase_reader *phrase_reader_create(enum tokenizer_kind kind)
{
    return phrase_reader_open(&(struct text_settings){.kind = kind, .rules = 1});
}

void phrase_reader_free(struct phrase_reader *reader)
{
    if (!reader)
        return;
    free(reader->words);
    free(reader->tokens);
    free(reader);
}

static void append(struct phrase_reader *reader, const struct text_token *token)
{
    struct text word = token->word;
    reader->words = grow_array(reader->words, &reader->words_capacity,
                               reader->words_length + word.length + 1, 1);
    memcpy(reader->words + reader->words_length, word.bytes, word.length);
    reader->words_length += word.length;
    reader->words[reader->words_length++] = '\0';
    reader->tokens =
        grow_array(reader->tokens, &reader->capacity, reader->count + 1, sizeof *reader->tokens);
    reader->tokens[reader->count++] = (struct phrase_token){token->marker, {NULL, word.length}};
}

struct phrase phrase_read(struct phrase_reader *reader, struct text text, enum phrase_ending ending)
{
    reader->count = reader->words_length = 0;
    spillgram_text_reader_start(&reader->text, text,
                                ending == PHRASE_TYPING ? TEXT_TYPING : TEXT_WHOLE);
    for (size_t count; (count = spillgram_text_reader_next(&reader->text));)
        for (size_t i = 0; i < count; i++)
            append(reader, &reader->text.tokens[i]);
    for (size_t i = 0, offset = 0; i < reader->count; offset += reader->tokens[i++].word.length + 1)
        reader->tokens[i].word.bytes = reader->words + offset;
    return (struct phrase){reader->tokens, reader->count,
                           ending == PHRASE_TYPING &&
                               spillgram_text_reader_in_sentence(&reader->text),
                           reader->text.scanner.findings};
}

char *phrase_fold(enum tokenizer_kind kind, struct text written)
{
    char buffer[TEXT_FOLDED_BYTES];
    struct text word =
        spillgram_text_fold(&(struct text_settings){.kind = kind, .rules = 1}, written, buffer);
    char *copy = allocate(word.length + 1, 1);
    if (word.length)
        memcpy(copy, word.bytes, word.length);
    return copy;
}
