/* The tokenizers for short strings that a user types: queries, and the lines of word lists. */
#ifndef COMMON_TEXT_PHRASE_H
#define COMMON_TEXT_PHRASE_H

#include "common/text/tokenizer.h"

enum phrase_ending {
    PHRASE_WHOLE,  /* as a line of a corpus: its end ends the sentence */
    PHRASE_TYPING, /* "hello" is <s> hello, "hello." <s> hello </s>, and "123" <s> <skip> */
};

struct phrase_token {
    uint32_t marker;  /* TOKEN_BREAK to TOKEN_SKIP, or TOKEN_FIRST_SPELLING for any word */
    struct text word; /* as tokenizer_word() gives it, and followed by a NUL */
};

/* Valid until the reader's next use. */
struct phrase {
    const struct phrase_token *tokens;
    size_t count;
    bool open; /* PHRASE_TYPING only: the next word would continue the last sentence */
    struct tokenizer_findings findings;
};

struct phrase_reader;

/* Under `keep_case` a word is its spelling. */
struct phrase_reader *phrase_reader_open(const struct text_settings *settings);
struct phrase_reader *phrase_reader_create(enum tokenizer_kind kind);
void phrase_reader_free(struct phrase_reader *reader);
/* The text needs no padding and may have any length. A BOM gets no special treatment. */
struct phrase phrase_read(struct phrase_reader *reader, struct text text,
                          enum phrase_ending ending);

/* One word, or the start of one, in the form that the model has, as a string for the caller to
 * free(). Nothing is split off or trimmed. What cannot be a word is copied as it is. */
char *phrase_fold(enum tokenizer_kind kind, struct text written);

#endif
