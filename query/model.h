/* A model, as the query programs see it: a model directory, a pack or an ARPA file. The kinds
 * differ only behind `struct model_calls`. One thread at a time may use a model. */
#ifndef QUERY_MODEL_H
#define QUERY_MODEL_H

#include "common/database/connection.h"
#include "common/grams/gram.h"
#include "common/options.h"
#include "lib/include/spillgram.h"
#include "lib/model/ranking.h"
#include "lib/text/reader.h"
#include "query/cache.h"

struct model_request {
    const char *path;
    const char *tokenizer, *locale, *letter_case; /* for an ARPA file; may be NULL */
    bool emoji;
    size_t cache_bytes;
    bool wants_capped_tables;
};

// clang-format off
#define MODEL_OPTIONS(request)                                                                     \
    {"--model MODEL", OPTION_TEXT, &(request).path, REQUIRED,                                      \
     "a run's --out-dir, a pack, or an ARPA file"},                                                \
    {"--tokenizer NAME", OPTION_TEXT, &(request).tokenizer, OPTIONAL,                              \
     "words or whitespace: how an ARPA file reads text (whitespace)"},                              \
    {"--locale TAG", OPTION_TEXT, &(request).locale, OPTIONAL,                                     \
     "with --tokenizer words: the language's rules"},                                              \
    {"--emoji", OPTION_FLAG, &(request).emoji, OPTIONAL,                                           \
     "with --tokenizer words: each emoji is a word"},                                              \
    {"--case lower|usual|keep", OPTION_TEXT, &(request).letter_case, OPTIONAL,                     \
     "usual suggests \"London\"; keep is for --tokenizer words (the model's own)"}
// clang-format on

/* The words before a place in a sentence. */
struct context {
    unsigned length;
    word_id words[MAX_ORDER - 1]; /* nearest first; NO_WORD from `length` on */
};

struct word_entry {
    struct text word, usual;
    uint64_t count; /* 0 in a model that keeps no counts */
};

struct suggestion_list {
    struct context context;          /* the part of the context that was used */
    const struct ranked_word *words; /* best first */
    size_t count;
};

/* One word after one context. */
struct step {
    double probability;
    word_id word;
    bool is_seen;        /* the context and the word are an n-gram of the model */
    bool may_be_context; /* that n-gram may have followers */
};

struct model;

typedef void word_visitor(void *user, word_id word);

/* What a call points to is valid until the cache is trimmed; a list, only until the next list. */
struct model_calls {
    /* `unknown` for a word that the model lacks. */
    word_id (*find)(struct model *model, struct text word);
    const struct word_entry *(*entry)(struct model *model, word_id word);
    /* A marker, or an excluded or offensive word, whether the model has it or not. */
    bool (*is_barred)(struct model *model, struct text word, word_id id);
    /* In the model of this order, which is at most the model's own. */
    double (*probability)(struct model *model, const struct context *before, unsigned order,
                          word_id word);
    /* The exact top words with the prefix, ties in byte order. Their probabilities are those of the
     * order that is one above the length of the list's context. */
    struct suggestion_list (*suggest)(struct model *model, const struct context *before,
                                      struct text prefix, size_t top);

    /* The longest end of the context that makes a difference to what follows. */
    struct context (*held_context)(struct model *model, const struct context *before);
    /* Turns the steps after a held context less its farthest word into those after all of it. For
     * the empty context they come marked as seen. Their words ascend. */
    void (*lengthen)(struct model *model, const struct context *held, struct step *steps,
                     size_t count);
    /* The words with this keypad_code(). NULL where the model has no such index. */
    void (*visit_keypad)(struct model *model, uint32_t code, word_visitor *visit, void *user);

    /* Whole texts, with each skipped field as an unknown word. */
    void (*score_texts)(struct model *model, const char *const *texts, const size_t *lengths,
                        size_t count, spillgram_score *scores);
    /* The same model for another thread, to be closed first. NULL if it has been replaced. */
    struct model *(*open_twin)(struct model *model);
    void (*close)(struct model *model);
};

struct model {
    const struct model_calls *calls;
    const char *path;
    unsigned order;
    word_id last_word;                 /* ids run from 1, in the words' byte order */
    word_id start, end, unknown, skip; /* `skip` is `unknown` where the model lacks it */
    struct text_settings text;
    size_t default_top;
    size_t most_shown; /* of the suggestions, by a keyboard; 0 if the model only scores */
    bool usual_case;
    uint64_t corpus_words; /* 0 in a model that keeps no counts */
    /* Whether a keyboard would have the model's suggestions for the empty context. */
    bool shows_unigrams;
    struct capped_tables *capped_tables; /* may be NULL */
    struct cache *cache;
    struct text_reader reader;
    size_t token_count, next_token; /* in the reader */
};

/* Fails with a message that says what to do where the path is no usable model. */
struct model *model_open(const struct model_request *request);
void model_close(struct model *model);
/* For the kinds of model: readies the reader and finds the markers. */
void model_finish_opening(struct model *model);

/* Begins to cut a text into tokens, by the model's rules. */
void model_read(struct model *model, struct text text, enum text_mode mode);
/* The same for a text that may end in an unfinished word. Returns that word. */
struct text model_read_completing(struct model *model, struct text text);
/* NULL at the end. */
const struct text_token *model_next_token(struct model *model);
/* Not for a token that begins a sentence. */
word_id model_token_word(struct model *model, const struct text_token *token);

/* Whether a token begins a sentence, or a line where there are no markers. It is not predicted. */
static inline bool token_begins(const struct text_token *token)
{
    return token->marker == TOKEN_START || token->marker == TOKEN_BREAK;
}

static inline bool model_has_markers(const struct model *model)
{
    return model->text.kind != TOKENIZER_LEGACY;
}

static inline struct context context_at_start(const struct model *model)
{
    return model_has_markers(model) ? (struct context){1, {model->start}} : (struct context){0};
}

static inline struct context context_cut(struct context context, unsigned length)
{
    while (context.length > length)
        context.words[--context.length] = NO_WORD;
    return context;
}

static inline struct context context_with(struct context context, word_id word)
{
    struct context longer = {context.length + (context.length < MAX_ORDER - 1), {word}};
    memcpy(longer.words + 1, context.words, sizeof context.words - sizeof word);
    return longer;
}

#endif
