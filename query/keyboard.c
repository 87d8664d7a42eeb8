#include "query/keyboard.h"

#include <stdlib.h>

static void need_memory(bool has_memory)
{
    if (!has_memory)
        fail("there is no memory left for the history");
}

static bool look_up(void *source, struct text word, word_id *id)
{
    struct model *model = source;
    const word_id found = model->calls->find(model, word);
    *id = found == model->unknown ? RECENT_NO_ID : found;
    return !model->calls->is_barred(model, word, found);
}

struct keyboard keyboard_open(struct model *model, bool learns)
{
    struct keyboard keyboard = {.model = model};
    if (learns) {
        keyboard.history = allocate(1, sizeof *keyboard.history);
        need_memory(spillgram_recent_init(keyboard.history, (struct recent_model){model, look_up},
                                          RECENT_DEFAULT_CAPACITY));
    }
    keyboard_start_sentence(&keyboard);
    return keyboard;
}

void keyboard_close(struct keyboard *keyboard)
{
    if (keyboard->history)
        spillgram_recent_free(keyboard->history);
    free(keyboard->history);
    free(keyboard->ranked);
    for (size_t i = 0; i < RECENT_CONTEXT_WORDS; i++)
        free(keyboard->last_words[i].bytes);
}

static void push_word(struct keyboard *keyboard, struct text word)
{
    struct buffer *words = keyboard->last_words, spare = words[RECENT_CONTEXT_WORDS - 1];
    memmove(words + 1, words, (RECENT_CONTEXT_WORDS - 1) * sizeof *words);
    spare.length = 0;
    buffer_put(&spare, word);
    words[0] = spare;
    keyboard->has_mixture = false;
}

void keyboard_start_sentence(struct keyboard *keyboard)
{
    keyboard->before = context_at_start(keyboard->model);
    keyboard->last_words[0].length = 0;
    push_word(keyboard, token_marker_text(TOKEN_START));
}

void keyboard_type(struct keyboard *keyboard, const struct text_token *token, word_id word)
{
    keyboard->before = context_with(keyboard->before, word);
    push_word(keyboard, token->word);
}

void keyboard_learn(struct keyboard *keyboard, const struct text_token *token)
{
    need_memory(spillgram_recent_add_token(keyboard->history, token));
    keyboard->has_mixture = false;
}

static const struct recent_mixture *mixture_of(struct keyboard *keyboard)
{
    if (!keyboard->has_mixture) {
        const struct text before[] = {buffer_text(&keyboard->last_words[0]),
                                      buffer_text(&keyboard->last_words[1])};
        spillgram_recent_mix(keyboard->history, before, &keyboard->mixture);
        keyboard->has_mixture = true;
    }
    return &keyboard->mixture;
}

double keyboard_probability(struct keyboard *keyboard, const struct text_token *token, word_id word)
{
    struct model *model = keyboard->model;
    const double of_model = model->calls->probability(model, &keyboard->before, model->order, word);
    return keyboard->history
               ? spillgram_recent_probability(mixture_of(keyboard), token->word, of_model)
               : of_model;
}

static double probability_in_list(void *source, word_id word)
{
    const struct keyboard *keyboard = source;
    return keyboard->model->calls->probability(keyboard->model, &keyboard->context_used,
                                               keyboard->context_used.length + 1, word);
}

static struct text text_in_list(void *keyboard, word_id word)
{
    return keyboard_entry(keyboard, word).word;
}

struct suggestion_list keyboard_suggest(struct keyboard *keyboard, struct text prefix, size_t top)
{
    struct model *model = keyboard->model;
    if (!keyboard->history)
        return model->calls->suggest(model, &keyboard->before, prefix, top);

    top = min_u64(top, model->last_word + keyboard->history->word_count);
    const struct suggestion_list own =
        model->calls->suggest(model, &keyboard->before, prefix, recent_list_length(top));
    keyboard->context_used = own.context;
    keyboard->ranked =
        grow_array(keyboard->ranked, &keyboard->ranked_capacity, ranking_memory_bytes(top), 1);
    struct ranking ranking = ranking_in(keyboard->ranked, top);
    const struct recent_opinion opinion = {own.words, own.count, keyboard, probability_in_list,
                                           text_in_list};
    spillgram_recent_rank(mixture_of(keyboard), prefix, &opinion, &ranking);
    return (struct suggestion_list){own.context, ranking.words, ranking.count};
}

struct word_entry keyboard_entry(const struct keyboard *keyboard, word_id word)
{
    const struct recent_word *learned = recent_new_word(keyboard->history, word);
    if (learned)
        return (struct word_entry){recent_text(learned), recent_spelling(learned), 0};
    return *keyboard->model->calls->entry(keyboard->model, word);
}
