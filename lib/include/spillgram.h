/* libspillgram: scores text and suggests words with a pack, the model file that
 * `spillgram --pack FILE` writes. docs/library.md is the guide.
 *
 * A model never changes once it is open, so any number of threads may share it. Calls that take
 * words by their ids need nothing else. Calls that take text need a session, which holds a
 * tokenizer and the last answer; each thread has its own.
 *
 * Text is UTF-8, passed with its length in bytes, and needs no NUL. Probabilities are log10.
 * Nothing here prints or exits, and no pack, however damaged, makes a call crash or hang. */
#ifndef SPILLGRAM_H
#define SPILLGRAM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define SPILLGRAM_MAX_ORDER 10

/* ---- Errors ---- */

typedef enum spillgram_status {
    SPILLGRAM_OK,
    SPILLGRAM_CANNOT_READ, /* errno has the cause */
    SPILLGRAM_NOT_A_PACK,
    SPILLGRAM_TOO_NEW, /* written in a later version of the format */
    SPILLGRAM_DAMAGED,
    SPILLGRAM_NO_MEMORY,
    SPILLGRAM_ONLY_SCORES, /* a pack of the `fast` layout was asked for suggestions */
    SPILLGRAM_BAD_ARGUMENT
} spillgram_status;

/* The cause and the remedy, in a few words that can follow "FILE: ". */
const char *spillgram_status_message(spillgram_status status);
const char *spillgram_version(void);

/* ---- Models ---- */

typedef struct spillgram_model spillgram_model;

/* Both check the whole pack against its checksum, and set *model to NULL on failure. A file is
 * mapped: replace it by renaming, never by writing into it. A block of memory may have any
 * alignment and is not copied: keep it unchanged until the model is closed. */
spillgram_status spillgram_open(const char *path, spillgram_model **model);
spillgram_status spillgram_open_memory(const void *bytes, size_t length, spillgram_model **model);
/* Free the model's sessions first. NULL is allowed. */
void spillgram_close(spillgram_model *model);

uint32_t spillgram_order(const spillgram_model *model);
/* 0 for an order that the model lacks. */
uint32_t spillgram_ngram_count(const spillgram_model *model, uint32_t order);
/* 1 for the `small` layout, 0 for `fast`. */
int spillgram_can_suggest(const spillgram_model *model);
/* 1 if it was built with --case usual, to have its suggestions shown in their usual spelling. */
int spillgram_shows_spellings(const spillgram_model *model);

/* ---- Words ---- */

/* Ids run from 0 to below spillgram_ngram_count(model, 1), in the byte order of the words. */
typedef uint32_t spillgram_word;
#define SPILLGRAM_NO_WORD UINT32_MAX
#define SPILLGRAM_BREAK (UINT32_MAX - 1) /* no word either: it ends all context */

/* The word with exactly these bytes, or SPILLGRAM_NO_WORD. "<s>", "</s>" and "<unk>" are words. */
spillgram_word spillgram_find_word(const spillgram_model *model, const char *word, size_t length);
/* The words that start with these bytes are *count ids in a row. Returns the first. */
spillgram_word spillgram_find_prefix(const spillgram_model *model, const char *prefix,
                                     size_t length, uint32_t *count);
/* As snprintf() does, both store what fits, with a NUL, and return the whole length. The text is
 * the word as the model counts it ("london"), and the spelling its usual form ("London"). */
size_t spillgram_word_text(const spillgram_model *model, spillgram_word word, char *buffer,
                           size_t capacity);
size_t spillgram_word_spelling(const spillgram_model *model, spillgram_word word, char *buffer,
                               size_t capacity);
/* 0 for the markers and for words that were flagged as offensive. */
int spillgram_is_suggestible(const spillgram_model *model, spillgram_word word);

/* ---- Word by word ---- */

/* What a model remembers of the words so far. Copy it freely. States with the same bytes score
 * every continuation alike, so memcmp() and a hash of the bytes can merge hypotheses. */
typedef struct spillgram_state {
    uint32_t length;
    spillgram_word words[SPILLGRAM_MAX_ORDER - 1]; /* the latest first */
    uint32_t internal[SPILLGRAM_MAX_ORDER - 1];
} spillgram_state;

void spillgram_start_sentence(const spillgram_model *model, spillgram_state *state);
/* No context at all. A zeroed state is the same. */
void spillgram_start_fragment(const spillgram_model *model, spillgram_state *state);

/* Returns the word's log10 probability after `before`, and stores the state that follows it.
 * SPILLGRAM_NO_WORD is scored as <unk>. <s> and SPILLGRAM_BREAK score 0, and start a sentence or
 * a fragment. `after` may be `before`. `ngram_length` may be NULL; it gets the length of the
 * longest n-gram that matched. */
float spillgram_step(const spillgram_model *model, const spillgram_state *before,
                     spillgram_word word, spillgram_state *after, uint32_t *ngram_length);

/* The same numbers for many words, starting with no context. It is several times as fast if it is
 * given hundreds at once, so join sentences, each with its <s>. `ngram_lengths` may be NULL. */
void spillgram_score_words(const spillgram_model *model, const spillgram_word *words, size_t count,
                           float *log10s, uint8_t *ngram_lengths);

typedef struct spillgram_prediction {
    spillgram_word word;
    float log10; /* what spillgram_step() gives */
} spillgram_prediction;

/* Stores the `top` most probable suggestible words that start with the bytes of `prefix`, which
 * may be empty: exactly those, best first, ties in byte order. *count is how many there were. */
spillgram_status spillgram_predict(const spillgram_model *model, const spillgram_state *state,
                                   const char *prefix, size_t prefix_length, size_t top,
                                   spillgram_prediction *predictions, size_t *count);

/* ---- Text ---- */

/* Text is cut into words by the rules that built the pack. Whatever a call with a session points
 * to belongs to the session, and is valid until the session's next use. */
typedef struct spillgram_session spillgram_session;

spillgram_status spillgram_session_create(const spillgram_model *model,
                                          spillgram_session **session);
void spillgram_session_free(spillgram_session *session);

/* Flags for scoring. */
enum {
    SPILLGRAM_NO_START = 1, /* no <s> before the text's first sentence */
    SPILLGRAM_NO_END = 2,   /* no </s> after its last */
    /* Numbers and links are scored and counted as unknown words, and not as <skip>, which is so
     * common that a text made of them would look fluent. */
    SPILLGRAM_SKIP_AS_UNKNOWN = 4
};

/* The perplexity is 10^(-log10 / tokens). */
typedef struct spillgram_score {
    double log10;
    double unknown_log10; /* the unknown tokens' part of it */
    uint64_t tokens;      /* all that was predicted: words, <skip> and </s> */
    uint64_t unknown;
} spillgram_score;

typedef struct spillgram_token {
    const char *text; /* as the tokenizer gives it, followed by a NUL */
    uint32_t length;
    spillgram_word word; /* the id of <unk> if it is unknown */
    float log10;
    uint32_t ngram_length;
    uint32_t is_unknown;
} spillgram_token;

/* The text may hold many sentences. One with no words is scored as an empty sentence. `tokens`
 * may be NULL; it gets an array of score->tokens items. */
spillgram_status spillgram_score_text(spillgram_session *session, const char *text, size_t length,
                                      uint32_t flags, spillgram_score *score,
                                      const spillgram_token **tokens);
/* The same for `count` texts, and faster when they are short. */
spillgram_status spillgram_score_texts(spillgram_session *session, const char *const *texts,
                                       const size_t *lengths, size_t count, uint32_t flags,
                                       spillgram_score *scores);

/* A flag for suggestions. */
enum {
    /* The text may end in an unfinished word, which is then the prefix of every suggestion. */
    SPILLGRAM_COMPLETE = 8
};

typedef struct spillgram_suggestion {
    const char *text;     /* followed by a NUL */
    const char *spelling; /* the usual one, followed by a NUL */
    spillgram_word word;
    float log10;
} spillgram_suggestion;

/* The `top` most probable words after the text typed so far, as spillgram_predict() ranks them.
 * An empty text, or one that ends a sentence, starts a new sentence. */
spillgram_status spillgram_suggest(spillgram_session *session, const char *text, size_t length,
                                   uint32_t flags, size_t top,
                                   const spillgram_suggestion **suggestions, size_t *count);

/* The first half of spillgram_suggest(), for those who rank words themselves. */
typedef struct spillgram_typed {
    spillgram_state state;
    const char *prefix; /* in the model's form, followed by a NUL */
    size_t prefix_length;
    const spillgram_token
        *tokens; /* of the unfinished sentence, less <s> and the prefix; unscored */
    size_t token_count;
} spillgram_typed;

spillgram_status spillgram_read_typed(spillgram_session *session, const char *text, size_t length,
                                      uint32_t flags, spillgram_typed *typed);

/* ---- Learning ---- */

/* What one user has typed, new words included, to be mixed into a model's suggestions.
 * docs/learning.md is the guide. One thread at a time may use it; free it before the model. */
typedef struct spillgram_history spillgram_history;

/* It keeps the last `max_words` words: at most 1,048,576, and 32,768 if that is 0. */
spillgram_status spillgram_history_create(const spillgram_model *model, size_t max_words,
                                          spillgram_history **history);
void spillgram_history_free(spillgram_history *history);

/* Adds a finished text, such as a message that was sent. */
spillgram_status spillgram_history_learn(spillgram_history *history, const char *text,
                                         size_t length);
/* Removes every trace of a word. The model may still suggest it, and it can be learned again. */
spillgram_status spillgram_history_forget(spillgram_history *history, const char *word,
                                          size_t length);

/* As spillgram_suggest(), with the history mixed in. A word that the model lacks has the id
 * SPILLGRAM_NO_WORD. The suggestions are valid until the history's next use. */
spillgram_status spillgram_history_suggest(spillgram_history *history, const char *text,
                                           size_t length, uint32_t flags, size_t top,
                                           const spillgram_suggestion **suggestions, size_t *count);

/* Returns the size of the saved form, and stores that only if it fits. */
size_t spillgram_history_save(const spillgram_history *history, void *buffer, size_t capacity);
/* Replaces the history by one that was saved, with any model. After SPILLGRAM_DAMAGED,
 * SPILLGRAM_TOO_NEW or any other error it is as it was. */
spillgram_status spillgram_history_load(spillgram_history *history, const void *bytes,
                                        size_t length);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
