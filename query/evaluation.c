#include "query/evaluation.h"

#include "common/bit_set.h"
#include "common/utf8.h"
#include "query/suggest.h"

#include <inttypes.h>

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

static void add_token(struct evaluation *evaluation, struct model *model,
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

void evaluation_add_text(struct evaluation *evaluation, const struct mapped_file *text,
                         const char *name)
{
    struct model *model = evaluation->model;
    struct tokenizer *tokenizer = tokenizer_create(model->tokenizer, TOKENIZER_MIN_BUDGET);
    tokenizer_start(tokenizer, (struct text){text->bytes, text->length}, name, true);
    while (!tokenizer_at_end(tokenizer)) {
        uint32_t tokens[TOKENIZER_MIN_CAPACITY];
        size_t count = tokenizer_read(tokenizer, tokens, LENGTH_OF(tokens));
        for (size_t i = 0; i < count; i++) {
            struct phrase_token token = {(uint32_t)min_u64(tokens[i], TOKEN_FIRST_SPELLING),
                                         tokenizer_word(tokenizer, tokens[i])};
            add_token(evaluation, model, &token);
        }
        if (count == 0 && !tokenizer_at_end(tokenizer))
            tokenizer_forget(tokenizer, NULL, 0);
        mapped_file_release_before(text, tokenizer_position(tokenizer));
    }
    struct tokenizer_findings findings = tokenizer_findings(tokenizer);
    if (findings.invalid_bytes > 0 && model->tokenizer != TOKENIZER_LEGACY)
        warning("%s has %" PRIu64 " bytes that are not valid UTF-8, the first in line %" PRIu64
                "; their words count as <skip>. If it is in another encoding, give --encoding",
                name, findings.invalid_bytes, findings.first_invalid_line);
    tokenizer_free(tokenizer);
}
