#include "lib/query/session.h"

#include <math.h>
#include <stdlib.h>

enum {
    CACHED_WORDS = 1 << 15
};

/* A search of the dictionary takes as long as scoring several words, so its results are kept by
 * the words' hashes. */
struct word_cache {
    uint64_t hashes[CACHED_WORDS];
    spillgram_word words[CACHED_WORDS];
};

void *spillgram_grow(struct growing *array, size_t count, size_t item_bytes)
{
    if (count > (SIZE_MAX / 4 - array->bytes) / item_bytes)
        return NULL;
    size_t needed = array->bytes + count * item_bytes;
    if (!array->items || needed > array->capacity) {
        size_t capacity = needed + needed / 2 + 256;
        void *moved = realloc(array->items, capacity);
        if (!moved)
            return NULL;
        array->items = moved;
        array->capacity = capacity;
    }
    void *room = (char *)array->items + array->bytes;
    array->bytes = needed;
    return room;
}

static float lexicon_log10(const void *pack, struct text text, bool after_start)
{
    const spillgram_model *model = pack;
    spillgram_word word = spillgram_find_word(model, text.bytes, text.length);
    if (word == SPILLGRAM_NO_WORD)
        return -INFINITY;
    spillgram_state state = {0};
    if (after_start)
        spillgram_start_sentence(model, &state);
    return spillgram_step(model, &state, word, &state, NULL);
}

static float completion_log10(const void *pack, struct text prefix, bool after_start)
{
    spillgram_state state = {0};
    if (after_start)
        spillgram_start_sentence(pack, &state);
    spillgram_prediction best;
    size_t count;
    spillgram_predict(pack, &state, prefix.bytes, prefix.length, 1, &best, &count);
    return count ? best.log10 : -INFINITY;
}

spillgram_status spillgram_session_create(const spillgram_model *model, spillgram_session **session)
{
    if (session)
        *session = NULL;
    if (!session || !model)
        return SPILLGRAM_BAD_ARGUMENT;
    spillgram_session *made = calloc(1, sizeof *made);
    if (!made || (model->layout == PACK_SMALL && !(made->cache = calloc(1, sizeof *made->cache)))) {
        free(made);
        return SPILLGRAM_NO_MEMORY;
    }
    made->model = model;
    spillgram_text_reader_init(&made->reader, &model->text_settings,
                               &(struct text_lexicon){lexicon_log10, completion_log10, model});
    *session = made;
    return SPILLGRAM_OK;
}

void spillgram_session_free(spillgram_session *session)
{
    if (!session)
        return;
    free(session->cache);
    free(session->tokens.items);
    free(session->token_texts.items);
    free(session->predictions.items);
    free(session->suggestions.items);
    free(session->suggestion_texts.items);
    free(session);
}

ALWAYS_INLINE spillgram_word find_cached(spillgram_session *session, struct text text,
                                         uint64_t hash)
{
    struct word_cache *cache = session->cache;
    size_t slot = hash % CACHED_WORDS;
    if (cache->hashes[slot] != (hash | 1)) {
        cache->hashes[slot] = hash | 1;
        cache->words[slot] = spillgram_dictionary_find(&session->model->dictionary, text);
    }
    return cache->words[slot];
}

void spillgram_session_find_words(spillgram_session *session, size_t count, spillgram_word *words)
{
    const spillgram_model *model = session->model;
    const struct text_token *tokens = session->reader.tokens;
    uint64_t hashes[TEXT_READER_TOKENS];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of_text(tokens[i].word);
        if (!session->cache)
            __builtin_prefetch(hash_bucket(&model->word_table, hashes[i]));
    }
    for (size_t i = 0; i < count; i++) {
        spillgram_word word = session->cache ? find_cached(session, tokens[i].word, hashes[i])
                                             : model_word_by_hash(model, hashes[i]);
        word = word == SPILLGRAM_NO_WORD ? model->unknown : word;
        words[i] = tokens[i].marker == TOKEN_BREAK ? SPILLGRAM_BREAK : word;
    }
}

void spillgram_session_clear_tokens(spillgram_session *session)
{
    session->tokens.bytes = session->token_texts.bytes = 0;
}

bool spillgram_session_keep_token(spillgram_session *session, struct text text, spillgram_word word)
{
    char *copy = spillgram_grow(&session->token_texts, text.length + 1, 1);
    spillgram_token *token = copy ? spillgram_grow(&session->tokens, 1, sizeof *token) : NULL;
    if (!token)
        return false;
    memcpy(copy, text.bytes, text.length);
    copy[text.length] = '\0';
    *token = (spillgram_token){.length = (uint32_t)text.length,
                               .word = word,
                               .is_unknown = word == session->model->unknown};
    return true;
}

spillgram_token *spillgram_session_settle_tokens(spillgram_session *session, size_t *count)
{
    spillgram_token *tokens = session->tokens.items;
    const char *text = session->token_texts.items;
    *count = session->tokens.bytes / sizeof *tokens;
    for (size_t i = 0; i < *count; text += tokens[i++].length + 1)
        tokens[i].text = text;
    return tokens;
}
