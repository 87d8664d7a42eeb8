/* What a keyboard knows and shows: a model, the sentence so far, and perhaps what the user typed
 * before. predict and eval both type on it. */
#ifndef QUERY_KEYBOARD_H
#define QUERY_KEYBOARD_H

#include "common/buffer.h"
#include "lib/query/history_mix.h"
#include "query/model.h"

struct keyboard {
    struct model *model;
    struct context before;
    struct recent_words *history; /* NULL where it does not learn */

    struct buffer last_words[RECENT_CONTEXT_WORDS]; /* nearest first */
    struct recent_mixture mixture;
    bool has_mixture;
    struct context context_used;
    struct ranked_word *ranked;
    size_t ranked_capacity;
};

/* It stands at the start of a sentence. */
struct keyboard keyboard_open(struct model *model, bool learns);
void keyboard_close(struct keyboard *keyboard);

void keyboard_start_sentence(struct keyboard *keyboard);
/* Moves past a token that does not begin a sentence. `word` is its id. */
void keyboard_type(struct keyboard *keyboard, const struct text_token *token, word_id word);
/* Adds a token to the history. */
void keyboard_learn(struct keyboard *keyboard, const struct text_token *token);

/* `word` is the token's id. */
double keyboard_probability(struct keyboard *keyboard, const struct text_token *token,
                            word_id word);
/* The list, which is valid until the keyboard's next use, may name words that the model lacks. */
struct suggestion_list keyboard_suggest(struct keyboard *keyboard, struct text prefix, size_t top);
/* Of a word in that list. */
struct word_entry keyboard_entry(const struct keyboard *keyboard, word_id word);

#endif
