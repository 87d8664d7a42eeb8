/* spillgram_history: the words of history_words.h, over a pack. */
#include "lib/model/listing.h"
#include "lib/query/history_file.h"
#include "lib/query/history_mix.h"
#include "lib/query/session.h"

#include <math.h>
#include <stdlib.h>

struct spillgram_history {
    const spillgram_model *model;
    spillgram_session *session;
    struct recent_words recent;

    spillgram_state state;
    char word[RECENT_MAX_WORD_BYTES + 2]; /* what is cut here is too long to have been learned */
    struct growing predictions, own_list, ranking, suggestions, texts;
};

static void *reserve(struct growing *array, size_t count, size_t item_bytes)
{
    array->bytes = 0;
    return spillgram_grow(array, count, item_bytes);
}

static bool look_up(void *source, struct text word, word_id *id)
{
    const spillgram_model *model = ((spillgram_history *)source)->model;
    _Static_assert(RECENT_NO_ID == SPILLGRAM_NO_WORD, "a missing word needs no translation");
    *id = spillgram_find_word(model, word.bytes, word.length);
    return !spillgram_is_barred(model, word);
}

spillgram_status spillgram_history_create(const spillgram_model *model, size_t max_words,
                                          spillgram_history **created)
{
    *created = NULL;
    if (!model || max_words > RECENT_MAX_CAPACITY)
        return SPILLGRAM_BAD_ARGUMENT;
    if (!spillgram_can_suggest(model))
        return SPILLGRAM_ONLY_SCORES;
    spillgram_history *history = calloc(1, sizeof *history);
    if (!history || spillgram_session_create(model, &history->session) != SPILLGRAM_OK ||
        !spillgram_recent_init(&history->recent, (struct recent_model){history, look_up},
                               max_words ? max_words : RECENT_DEFAULT_CAPACITY)) {
        spillgram_history_free(history);
        return SPILLGRAM_NO_MEMORY;
    }
    history->model = model;
    *created = history;
    return SPILLGRAM_OK;
}

void spillgram_history_free(spillgram_history *history)
{
    if (!history)
        return;
    spillgram_session_free(history->session);
    spillgram_recent_free(&history->recent);
    free(history->predictions.items);
    free(history->own_list.items);
    free(history->ranking.items);
    free(history->suggestions.items);
    free(history->texts.items);
    free(history);
}

spillgram_status spillgram_history_learn(spillgram_history *history, const char *text,
                                         size_t length)
{
    struct text_reader *reader = &history->session->reader;
    spillgram_text_reader_start(reader, (struct text){length ? text : "", length}, TEXT_WHOLE);
    for (size_t count; (count = spillgram_text_reader_next(reader));)
        for (size_t i = 0; i < count; i++)
            if (!spillgram_recent_add_token(&history->recent, &reader->tokens[i]))
                return SPILLGRAM_NO_MEMORY;
    return SPILLGRAM_OK;
}

spillgram_status spillgram_history_forget(spillgram_history *history, const char *word,
                                          size_t length)
{
    char folded[TEXT_FOLDED_BYTES];
    const struct text text = spillgram_text_fold(spillgram_model_text_settings(history->model),
                                                 (struct text){length ? word : "", length}, folded);
    return spillgram_recent_forget(&history->recent, text) ? SPILLGRAM_OK : SPILLGRAM_NO_MEMORY;
}

size_t spillgram_history_save(const spillgram_history *history, void *buffer, size_t capacity)
{
    return spillgram_recent_save(&history->recent, buffer, capacity);
}

spillgram_status spillgram_history_load(spillgram_history *history, const void *bytes,
                                        size_t length)
{
    return spillgram_recent_load(&history->recent, (struct text){bytes, length});
}

static double probability_of(void *source, word_id id)
{
    const spillgram_history *history = source;
    spillgram_state after;
    return pow(10, spillgram_step(history->model, &history->state, id, &after, NULL));
}

static struct text text_of_id(void *source, word_id id)
{
    spillgram_history *history = source;
    size_t length = spillgram_word_text(history->model, id, history->word, sizeof history->word);
    return (struct text){history->word, (size_t)min_u64(length, sizeof history->word - 1)};
}

static spillgram_status ask_model(spillgram_history *history, struct text prefix, size_t top,
                                  struct recent_opinion *opinion)
{
    spillgram_prediction *predictions = reserve(&history->predictions, top, sizeof *predictions);
    struct ranked_word *list = reserve(&history->own_list, top, sizeof *list);
    if (!predictions || !list)
        return SPILLGRAM_NO_MEMORY;
    *opinion = (struct recent_opinion){list, 0, history, probability_of, text_of_id};
    spillgram_status status = spillgram_predict(history->model, &history->state, prefix.bytes,
                                                prefix.length, top, predictions, &opinion->count);
    for (size_t i = 0; i < opinion->count; i++)
        list[i] = (struct ranked_word){pow(10, predictions[i].log10), predictions[i].word};
    return status;
}

static void mix_after(spillgram_history *history, const spillgram_typed *typed,
                      struct recent_mixture *mixture)
{
    struct text before[RECENT_CONTEXT_WORDS];
    for (size_t i = 0; i < RECENT_CONTEXT_WORDS; i++) {
        if (i < typed->token_count) {
            const spillgram_token *token = &typed->tokens[typed->token_count - 1 - i];
            before[i] = (struct text){token->text, token->length};
        } else {
            before[i] = token_marker_text(i == typed->token_count ? TOKEN_START : TOKEN_BREAK);
        }
    }
    spillgram_recent_mix(&history->recent, before, mixture);
}

static size_t measure_texts(const spillgram_history *history, const struct ranking *ranking)
{
    size_t bytes = 0;
    for (size_t i = 0; i < ranking->count; i++) {
        const word_id id = ranking->words[i].word;
        if (!recent_new_word(&history->recent, id))
            bytes += spillgram_word_text(history->model, id, NULL, 0) + 1 +
                     spillgram_word_spelling(history->model, id, NULL, 0) + 1;
    }
    return bytes;
}

static const spillgram_suggestion *spell_out(spillgram_history *history,
                                             const struct ranking *ranking)
{
    const size_t bytes = measure_texts(history, ranking);
    spillgram_suggestion *list = reserve(&history->suggestions, ranking->count, sizeof *list);
    char *to = reserve(&history->texts, bytes, 1);
    if (!list || !to)
        return NULL;
    const char *end = to + bytes;
    for (size_t i = 0; i < ranking->count; i++) {
        const word_id id = ranking->words[i].word;
        const float log = (float)log10(ranking->words[i].probability);
        const struct recent_word *learned = recent_new_word(&history->recent, id);
        if (learned) {
            list[i] = (spillgram_suggestion){learned->bytes, recent_spelling(learned).bytes,
                                             SPILLGRAM_NO_WORD, log};
            continue;
        }
        list[i] = (spillgram_suggestion){.text = to, .word = id, .log10 = log};
        to += spillgram_word_text(history->model, id, to, (size_t)(end - to)) + 1;
        list[i].spelling = to;
        to += spillgram_word_spelling(history->model, id, to, (size_t)(end - to)) + 1;
    }
    return list;
}

spillgram_status spillgram_history_suggest(spillgram_history *history, const char *text,
                                           size_t length, uint32_t flags, size_t top,
                                           const spillgram_suggestion **suggestions, size_t *count)
{
    *suggestions = NULL;
    *count = 0;
    spillgram_typed typed;
    spillgram_status status = spillgram_read_typed(history->session, text, length, flags, &typed);
    if (status != SPILLGRAM_OK || top == 0)
        return status;
    history->state = typed.state;
    top =
        (size_t)min_u64(top, spillgram_ngram_count(history->model, 1) + history->recent.word_count);
    const struct text prefix = {typed.prefix, typed.prefix_length};
    struct recent_opinion opinion;
    status = ask_model(history, prefix, recent_list_length(top), &opinion);
    if (status != SPILLGRAM_OK)
        return status;

    struct ranking ranking =
        ranking_in(reserve(&history->ranking, top, ranking_memory_bytes(1)), top);
    if (!ranking.words)
        return SPILLGRAM_NO_MEMORY;
    struct recent_mixture mixture;
    mix_after(history, &typed, &mixture);
    spillgram_recent_rank(&mixture, prefix, &opinion, &ranking);
    *suggestions = spell_out(history, &ranking);
    *count = *suggestions ? ranking.count : 0;
    return *suggestions ? SPILLGRAM_OK : SPILLGRAM_NO_MEMORY;
}
