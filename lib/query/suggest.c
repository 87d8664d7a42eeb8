/* Suggestions for a text that is being typed. */
#include "lib/query/session.h"

/* Keeps the tokens of the last sentence, if it is unfinished. False if memory has run out. */
static bool keep_open_sentence(spillgram_session *session)
{
    struct text_reader *reader = &session->reader;
    spillgram_session_clear_tokens(session);
    for (size_t count; (count = spillgram_text_reader_next(reader));) {
        spillgram_word words[TEXT_READER_TOKENS];
        spillgram_session_find_words(session, count, words);
        for (size_t i = 0; i < count; i++) {
            if (reader->tokens[i].marker <= TOKEN_END)
                spillgram_session_clear_tokens(session);
            else if (!spillgram_session_keep_token(session, reader->tokens[i].word, words[i]))
                return false;
        }
    }
    if (!spillgram_text_reader_in_sentence(reader))
        spillgram_session_clear_tokens(session);
    return true;
}

spillgram_status spillgram_read_typed(spillgram_session *session, const char *text, size_t length,
                                      uint32_t flags, spillgram_typed *typed)
{
    if (!session || flags & ~(uint32_t)SPILLGRAM_COMPLETE)
        return SPILLGRAM_BAD_ARGUMENT;
    const spillgram_model *model = session->model;
    struct text whole = {length ? text : "", length}, prefix = text_of("");
    if (flags & SPILLGRAM_COMPLETE)
        prefix = spillgram_text_reader_start_completing(&session->reader, whole);
    else
        spillgram_text_reader_start(&session->reader, whole, TEXT_TYPING);
    if (!keep_open_sentence(session))
        return SPILLGRAM_NO_MEMORY;
    char folded[TEXT_FOLDED_BYTES];
    if (prefix.length)
        prefix = spillgram_text_reader_fold_prefix(&session->reader, prefix, folded);
    /* The prefix is kept as one more token. */
    if (!spillgram_session_keep_token(session, prefix, SPILLGRAM_NO_WORD))
        return SPILLGRAM_NO_MEMORY;
    size_t count;
    const spillgram_token *tokens = spillgram_session_settle_tokens(session, &count);
    count--;
    *typed = (spillgram_typed){.prefix = tokens[count].text,
                               .prefix_length = prefix.length,
                               .tokens = tokens,
                               .token_count = count};
    size_t remembered = (size_t)min_u64(count, model->order - 1);
    if (remembered < model->order - 1)
        spillgram_start_sentence(model, &typed->state);
    for (size_t i = count - remembered; i < count; i++)
        spillgram_step(model, &typed->state, tokens[i].word, &typed->state, NULL);
    return SPILLGRAM_OK;
}

/* Appends the word with a NUL. False if memory has run out. */
static bool keep_form(spillgram_session *session, spillgram_word word, enum word_form form)
{
    const struct dictionary *dictionary = &session->model->dictionary;
    struct growing *texts = &session->suggestion_texts;
    size_t start = texts->bytes;
    for (size_t room = 64;;) {
        char *copy = spillgram_grow(texts, room, 1);
        if (!copy)
            return false;
        size_t needed = spillgram_dictionary_copy(dictionary, word, form, copy, room) + 1;
        texts->bytes = needed <= room ? start + needed : start;
        if (needed <= room)
            return true;
        room = needed;
    }
}

static const spillgram_suggestion *spell_out(spillgram_session *session, size_t count)
{
    const spillgram_prediction *predictions = session->predictions.items;
    session->suggestions.bytes = session->suggestion_texts.bytes = 0;
    spillgram_suggestion *list = spillgram_grow(&session->suggestions, count, sizeof *list);
    for (size_t i = 0; list && i < count; i++) {
        list[i].word = predictions[i].word;
        list[i].log10 = predictions[i].log10;
        if (!keep_form(session, list[i].word, FORM_COUNTED) ||
            !keep_form(session, list[i].word, FORM_SPELLED))
            return NULL;
    }
    const char *texts = session->suggestion_texts.items;
    for (size_t i = 0; list && i < count; i++) {
        list[i].text = texts;
        list[i].spelling = texts + strlen(texts) + 1;
        texts = list[i].spelling + strlen(list[i].spelling) + 1;
    }
    return list;
}

spillgram_status spillgram_suggest(spillgram_session *session, const char *text, size_t length,
                                   uint32_t flags, size_t top,
                                   const spillgram_suggestion **suggestions, size_t *count)
{
    *suggestions = NULL;
    *count = 0;
    spillgram_typed typed;
    spillgram_status status = spillgram_read_typed(session, text, length, flags, &typed);
    if (status)
        return status;
    top = (size_t)min_u64(top, model_word_count(session->model));
    session->predictions.bytes = 0;
    spillgram_prediction *best = spillgram_grow(&session->predictions, top, sizeof *best);
    if (!best)
        return SPILLGRAM_NO_MEMORY;
    size_t found;
    status = spillgram_predict(session->model, &typed.state, typed.prefix, typed.prefix_length, top,
                               best, &found);
    if (status)
        return status;
    if (!(*suggestions = spell_out(session, found)))
        return SPILLGRAM_NO_MEMORY;
    *count = found;
    return SPILLGRAM_OK;
}
