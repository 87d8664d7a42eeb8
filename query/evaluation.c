#include "query/evaluation.h"

#include "common/utf8.h"
#include "query/directory/capped_tables.h"

enum {
    SHOWN_SUGGESTIONS = 3
};

static struct suggestion_list shown(struct keyboard *keyboard, struct text prefix)
{
    return keyboard_suggest(keyboard, prefix,
                            min_u64(SHOWN_SUGGESTIONS, keyboard->model->most_shown));
}

/* From 0, or SHOWN_SUGGESTIONS for a word that is not in the list. */
static size_t place_in(const struct keyboard *keyboard, struct suggestion_list list,
                       struct text text, word_id word)
{
    for (size_t place = 0; place < list.count; place++) {
        const struct recent_word *learned =
            recent_new_word(keyboard->history, list.words[place].word);
        if (learned ? text_equal(recent_text(learned), text) : list.words[place].word == word)
            return place;
    }
    return SHOWN_SUGGESTIONS;
}

static void add_hit(struct hits *hits, size_t place)
{
    hits->top1 += place == 0;
    hits->top3 += place < SHOWN_SUGGESTIONS;
}

static void add_trial(struct evaluation *evaluation, struct suggestion_list list, size_t place,
                      word_id word)
{
    const struct keyboard *keyboard = &evaluation->keyboard;
    struct model *model = keyboard->model;
    evaluation->trials++;
    if (list.context.length > 0 || model->shows_unigrams || keyboard->history)
        add_hit(&evaluation->hits, place);
    if (model->capped_tables)
        add_hit(&evaluation->capped_hits, capped_tables_place(model, &keyboard->before, word));
}

/* A word takes a key for each character typed, and one for the space or for choosing it. */
static void type_word(struct evaluation *evaluation, struct text text, word_id word)
{
    struct keyboard *keyboard = &evaluation->keyboard;
    const struct suggestion_list list = shown(keyboard, text_of(""));
    size_t place = place_in(keyboard, list, text, word);
    if (evaluation->is_after_word)
        add_trial(evaluation, list, place, word);

    const bool may_be_shown = word != keyboard->model->unknown ||
                              (keyboard->history && spillgram_recent_find(keyboard->history, text));
    for (const char *at = text.bytes, *end = text_end(text); at < end; utf8_next(&at, end)) {
        if (at > text.bytes && may_be_shown && place == SHOWN_SUGGESTIONS)
            place = place_in(keyboard, shown(keyboard, text_between(text.bytes, at)), text, word);
        evaluation->keystrokes += place == SHOWN_SUGGESTIONS;
        evaluation->keystrokes_unaided++;
    }
    evaluation->keystrokes++;
    evaluation->keystrokes_unaided++;
}

static void add_predicted(struct evaluation *evaluation, const struct text_token *token)
{
    struct keyboard *keyboard = &evaluation->keyboard;
    const word_id word = model_token_word(keyboard->model, token);
    const double probability = keyboard_probability(keyboard, token, word);
    score_add(&evaluation->all, probability);
    if (word != keyboard->model->unknown)
        score_add(&evaluation->known, probability);
    if (token->marker == TOKEN_FIRST_SPELLING) {
        evaluation->words++;
        if (keyboard->model->most_shown > 0)
            type_word(evaluation, token->word, word);
    }
    keyboard_type(keyboard, token, word);
}

void evaluation_add(struct evaluation *evaluation, const struct text_token *token)
{
    if (token_begins(token)) {
        evaluation->sentences++;
        keyboard_start_sentence(&evaluation->keyboard);
    } else {
        add_predicted(evaluation, token);
    }
    evaluation->is_after_word = token->marker == TOKEN_FIRST_SPELLING;
    if (evaluation->keyboard.history)
        keyboard_learn(&evaluation->keyboard, token);
}
