/* Reads a query's text as a model's words. A reader is 16 KB, which the caller owns and may
 * keep on its stack. It allocates nothing, reads no byte outside the text, and cannot fail.
 *
 *     struct text_reader reader;
 *     spillgram_text_reader_init(&reader, &settings, &lexicon);
 *     spillgram_text_reader_start(&reader, text, TEXT_WHOLE);
 *     for (size_t count; (count = spillgram_text_reader_next(&reader));)
 *         use(reader.tokens, count);
 */
#ifndef LIB_TEXT_READER_H
#define LIB_TEXT_READER_H

#include "lib/text/scanner.h"

enum {
    TEXT_READER_TOKENS = 128,
    TEXT_FOLDED_BYTES = RUN_MAX_BYTES,
};

struct text_token {
    uint32_t marker;      /* or TOKEN_FIRST_SPELLING for any word */
    struct text word;     /* as the model has it; a marker's text for a marker */
    struct text spelling; /* the same in the text's own letter case */
};

struct text_reader {
    struct text_token tokens[TEXT_READER_TOKENS];
    /* The rest is private. */
    struct text_settings settings;
    struct text_lexicon lexicon;
    struct scanner scanner;
    bool at_end;
    size_t count, item_word_count, byte_count;
    struct text_token item_words[ITEM_MAX_WORDS];
    char bytes[6 << 10];
};

/* Both are copied. The lexicon may be NULL. */
void spillgram_text_reader_init(struct text_reader *reader, const struct text_settings *settings,
                                const struct text_lexicon *lexicon);
/* The text may hold many lines, and stays the caller's. */
void spillgram_text_reader_start(struct text_reader *reader, struct text text, enum text_mode mode);
/* Fills `tokens`, and returns how many; 0 at the end. Their words last until the next call. */
size_t spillgram_text_reader_next(struct text_reader *reader);
/* After the end, under TEXT_TYPING: whether the next word would continue the last sentence. */
bool spillgram_text_reader_in_sentence(const struct text_reader *reader);

/* Starts as TEXT_TYPING does, but holds back the text's unfinished last word, such as "hel" or
 * "don'". Returns that word as it was typed; it is empty after a space or punctuation. */
struct text spillgram_text_reader_start_completing(struct text_reader *reader, struct text text);

/* One word, or the start of one, in the form that the model has: in lower case, unless the
 * settings keep case. Nothing is split off, and what cannot be a word is returned as it is. The
 * result points into `written` or `buffer`. */
struct text spillgram_text_fold(const struct text_settings *settings, struct text written,
                                char buffer[TEXT_FOLDED_BYTES]);
/* The same for an unfinished word, once the text before it has been read. A capital that begins a
 * sentence says nothing, so under `keep_case` it gives way to the spelling with the likeliest
 * completion. The result may also point into the reader. */
struct text spillgram_text_reader_fold_prefix(struct text_reader *reader, struct text written,
                                              char buffer[TEXT_FOLDED_BYTES]);

#endif
