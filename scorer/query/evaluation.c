#include "scorer/query/evaluation.h"

#include "common/bit_set.h"
#include "mapper/text/utf8.h"
#include "scorer/query/suggest.h"

enum {
    SHOWN_SUGGESTIONS = 3
};

static const struct suggestion_list *shown(struct model *model, struct history history,
                                           struct word_range range)
{
    return suggest(model, history, range, min_u64(SHOWN_SUGGESTIONS, model->max_followers));
}

static bool holds(const struct suggestion_list *list, word_id word)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->words[i].word == word)
            return true;
    return false;
}

/* The follower tables have nothing for the empty context, so what it suggests is no hit. */
static void add_trial(struct evaluation *evaluation, struct model *model, word_id word)
{
    const struct suggestion_list *list = shown(model, evaluation->history, words_all(model));
    evaluation->trials++;
    if (list->context.length > 0 && holds(list, word)) {
        evaluation->top1_hits += list->words[0].word == word;
        evaluation->top3_hits++;
    }
}

/* A word takes a key for each character typed, and one for the space or for choosing it. */
static void add_keystrokes(struct evaluation *evaluation, struct model *model, struct text text,
                           word_id word)
{
    const bool can_be_shown = !bit_set_has(model->barred, word);
    bool is_chosen = false;
    for (const char *at = text.bytes, *end = at + text.length; at < end; utf8_next(&at, end)) {
        if (can_be_shown && !is_chosen) {
            struct text typed = {text.bytes, (size_t)(at - text.bytes)};
            is_chosen =
                holds(shown(model, evaluation->history, words_with_prefix(model, typed)), word);
        }
        evaluation->keystrokes += !is_chosen;
        evaluation->keystrokes_unaided++;
    }
    evaluation->keystrokes++;
    evaluation->keystrokes_unaided++;
}

void evaluation_add(struct evaluation *evaluation, struct model *model,
                    const struct phrase_token *token)
{
    if (token_begins(token)) {
        evaluation->sentences++;
        evaluation->history = history_at_start(model);
        evaluation->is_after_word = false;
        return;
    }
    const word_id word = token_word(model, token);
    double probability = probability_of(model, evaluation->history, model->order, word);
    score_add(&evaluation->all, probability);
    if (word != model->unknown)
        score_add(&evaluation->known, probability);

    const bool is_word = token->marker == TOKEN_FIRST_SPELLING;
    if (is_word) {
        evaluation->words++;
        if (evaluation->is_after_word)
            add_trial(evaluation, model, word);
        add_keystrokes(evaluation, model, token->word, word);
    }
    evaluation->is_after_word = is_word;
    evaluation->history = history_with(evaluation->history, word);
    cache_trim(model->cache);
}
