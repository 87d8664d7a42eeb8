/* A session's parts, which scoring and suggesting share. */
#ifndef LIB_QUERY_SESSION_H
#define LIB_QUERY_SESSION_H

#include "lib/model/model.h"
#include "lib/text/reader.h"

/* Zeroed, it is empty. */
struct growing {
    void *items;
    size_t bytes, capacity;
};

enum {
    QUEUE_WORDS = 2048
};

/* Words that wait to be scored together. The first few have been, and are the others' context. */
struct word_queue {
    size_t count, scored;
    spillgram_word words[QUEUE_WORDS];
    spillgram_score *owners[QUEUE_WORDS];
    float log10s[QUEUE_WORDS];
    uint8_t lengths[QUEUE_WORDS];
};

struct spillgram_session {
    const spillgram_model *model;
    struct text_reader reader;
    struct word_cache *cache; /* `small` only */
    struct word_queue queue;
    struct growing tokens, token_texts;
    struct growing predictions, suggestions, suggestion_texts;
};

/* Adds room for `count` items at the end, and returns it; NULL if memory has run out. */
void *spillgram_grow(struct growing *array, size_t count, size_t item_bytes);

/* The ids of the reader's first `count` tokens. What the model lacks is its <unk>. */
void spillgram_session_find_words(spillgram_session *session, size_t count, spillgram_word *words);

void spillgram_session_clear_tokens(spillgram_session *session);
/* Appends to `tokens`, with a copy of the text. False if memory has run out. */
bool spillgram_session_keep_token(spillgram_session *session, struct text text,
                                  spillgram_word word);
/* Points the kept tokens at their texts, which may have moved until now. */
spillgram_token *spillgram_session_settle_tokens(spillgram_session *session, size_t *count);

#endif
