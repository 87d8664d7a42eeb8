/* Scoring of texts. Their words go through the session's queue, which is scored when it is full, so
 * neither a long text nor many short ones change the memory or the speed. */
#include "lib/query/session.h"

struct scoring {
    spillgram_session *session;
    uint32_t flags;
    bool keeps_tokens;
    size_t tokens_scored;
};

static bool is_predicted(const spillgram_model *model, spillgram_word word)
{
    return (word != model->start) & (word != SPILLGRAM_BREAK);
}

static void note_tokens(struct scoring *scoring)
{
    const struct word_queue *queue = &scoring->session->queue;
    spillgram_token *tokens = scoring->session->tokens.items;
    for (size_t i = queue->scored; i < queue->count; i++) {
        if (is_predicted(scoring->session->model, queue->words[i])) {
            tokens[scoring->tokens_scored].log10 = queue->log10s[i];
            tokens[scoring->tokens_scored++].ngram_length = queue->lengths[i];
        }
    }
}

static void score_queue(struct scoring *scoring)
{
    const spillgram_model *model = scoring->session->model;
    struct word_queue *queue = &scoring->session->queue;
    spillgram_score_words(model, queue->words, queue->count, queue->log10s, queue->lengths);
    for (size_t i = queue->scored; i < queue->count;) {
        spillgram_score *owner = queue->owners[i], sum = *owner;
        for (; i < queue->count && queue->owners[i] == owner; i++) {
            sum.log10 += queue->log10s[i];
            sum.tokens += is_predicted(model, queue->words[i]);
            if (queue->words[i] == model->unknown) {
                sum.unknown_log10 += queue->log10s[i];
                sum.unknown++;
            }
        }
        *owner = sum;
    }
    if (scoring->keeps_tokens)
        note_tokens(scoring);
    size_t kept = (size_t)min_u64(queue->count, model->order - 1);
    memmove(queue->words, queue->words + queue->count - kept, kept * sizeof *queue->words);
    queue->count = queue->scored = kept;
}

/* Queues the reader's tokens. False if memory has run out. */
static bool queue_tokens(struct scoring *scoring, size_t count, spillgram_score *owner)
{
    spillgram_session *session = scoring->session;
    const spillgram_model *model = session->model;
    struct word_queue *queue = &session->queue;
    if (queue->count + count > QUEUE_WORDS)
        score_queue(scoring);
    spillgram_word *words = queue->words + queue->count;
    spillgram_word unwanted =
        scoring->flags & SPILLGRAM_SKIP_AS_UNKNOWN ? model->skip : model->unknown;
    spillgram_session_find_words(session, count, words);
    for (size_t i = 0; i < count; i++) {
        words[i] = words[i] == unwanted ? model->unknown : words[i];
        queue->owners[queue->count + i] = owner;
    }
    queue->count += count;
    for (size_t i = 0; scoring->keeps_tokens && i < count; i++)
        if (is_predicted(model, words[i]) &&
            !spillgram_session_keep_token(session, session->reader.tokens[i].word, words[i]))
            return false;
    return true;
}

static struct text_token marker_token(uint32_t marker)
{
    return (struct text_token){marker, token_marker_text(marker), token_marker_text(marker)};
}

static bool queue_text(struct scoring *scoring, struct text text, spillgram_score *score)
{
    spillgram_session *session = scoring->session;
    struct text_reader *reader = &session->reader;
    *score = (spillgram_score){0};
    spillgram_text_reader_start(
        reader, text, scoring->flags & SPILLGRAM_SKIP_AS_UNKNOWN ? TEXT_SCORING : TEXT_WHOLE);
    size_t count = spillgram_text_reader_next(reader);
    bool is_empty = !count;
    if (is_empty) {
        if (session->model->text_settings.kind == TOKENIZER_LEGACY)
            return true;
        reader->tokens[count++] = marker_token(TOKEN_START);
        reader->tokens[count++] = marker_token(TOKEN_END);
    }
    if (scoring->flags & SPILLGRAM_NO_START && reader->tokens[0].marker == TOKEN_START)
        reader->tokens[0] = marker_token(TOKEN_BREAK);
    for (; count; count = is_empty ? 0 : spillgram_text_reader_next(reader))
        if (!queue_tokens(scoring, count, score))
            return false;
    struct word_queue *queue = &session->queue;
    if (scoring->flags & SPILLGRAM_NO_END &&
        queue->words[queue->count - 1] == session->model->end) {
        queue->count--;
        session->tokens.bytes -= scoring->keeps_tokens ? sizeof(spillgram_token) : 0;
    }
    return true;
}

static spillgram_status score_all(struct scoring scoring, const char *const *texts,
                                  const size_t *lengths, size_t count, spillgram_score *scores)
{
    if (!scoring.session || scoring.flags & ~(uint32_t)(SPILLGRAM_NO_START | SPILLGRAM_NO_END |
                                                        SPILLGRAM_SKIP_AS_UNKNOWN))
        return SPILLGRAM_BAD_ARGUMENT;
    scoring.session->queue.count = scoring.session->queue.scored = 0;
    spillgram_session_clear_tokens(scoring.session);
    for (size_t i = 0; i < count; i++)
        if (!queue_text(&scoring, (struct text){lengths[i] ? texts[i] : "", lengths[i]},
                        &scores[i]))
            return SPILLGRAM_NO_MEMORY;
    score_queue(&scoring);
    return SPILLGRAM_OK;
}

spillgram_status spillgram_score_texts(spillgram_session *session, const char *const *texts,
                                       const size_t *lengths, size_t count, uint32_t flags,
                                       spillgram_score *scores)
{
    return score_all((struct scoring){.session = session, .flags = flags}, texts, lengths, count,
                     scores);
}

spillgram_status spillgram_score_text(spillgram_session *session, const char *text, size_t length,
                                      uint32_t flags, spillgram_score *score,
                                      const spillgram_token **tokens)
{
    struct scoring scoring = {.session = session, .flags = flags, .keeps_tokens = tokens != NULL};
    spillgram_status status = score_all(scoring, &text, &length, 1, score);
    size_t count;
    if (tokens)
        *tokens = status ? NULL : spillgram_session_settle_tokens(session, &count);
    return status;
}
