/* Any bytes are refused, or open as a pack that answers every kind of question. The checksum is
 * mended first, since no fuzzer guesses one. */
#include "lib/model/format.h"
#include "lib/model/listing.h"
#include "lib/model/xxh64.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

enum {
    ASKED_WORDS = 48,
    TOP = 5
};

static void check_listed(void *model, const struct listed_ngram *ngram)
{
    for (unsigned i = 0; i < ngram->order; i++)
        assert(ngram->words[i] < spillgram_ngram_count(model, 1));
}

/* It follows the pack's own predictions, which lead to its longest contexts. */
static void ask_by_ids(const spillgram_model *model, uint64_t seed)
{
    const uint32_t word_count = spillgram_ngram_count(model, 1);
    spillgram_word words[ASKED_WORDS];
    spillgram_state state;
    spillgram_start_sentence(model, &state);
    for (uint32_t i = 0; i < ASKED_WORDS; i++) {
        char text[8];
        words[i] = (uint32_t)((seed >> i) % (word_count + 1));
        spillgram_word_spelling(model, words[i], text, sizeof text);
        spillgram_word_text(model, words[i], text, sizeof text);
        spillgram_is_barred(model, text_of(text));
        spillgram_prediction best[TOP];
        size_t count;
        spillgram_predict(model, &state, text, i % 8 ? 0 : strlen(text) / 2, TOP, best, &count);
        for (size_t rank = 0; rank < count; rank++)
            assert(best[rank].word < word_count);
        words[i] = count && i % 12 ? best[0].word : words[i];
        uint32_t length;
        spillgram_step(model, &state, words[i], &state, &length);
        assert(length >= 1 && length <= spillgram_order(model));
    }
    float log10s[ASKED_WORDS];
    spillgram_score_words(model, words, ASKED_WORDS, log10s, NULL);

    memset(&state, (uint8_t)seed, sizeof state);
    spillgram_step(model, &state, 0, &state, NULL);
}

static void ask_by_text(const spillgram_model *model)
{
    static const char text[] = "See you at the station at 10. Où es-tu? 今日は I will be th";
    spillgram_session *session;
    assert(!spillgram_session_create(model, &session));
    spillgram_score score;
    const spillgram_token *tokens;
    assert(!spillgram_score_text(session, text, strlen(text), SPILLGRAM_NO_END, &score, &tokens));
    for (size_t i = 0; i < score.tokens; i++)
        assert(strlen(tokens[i].text) == tokens[i].length);
    const spillgram_suggestion *suggestions;
    size_t count;
    spillgram_suggest(session, text, strlen(text), SPILLGRAM_COMPLETE, TOP, &suggestions, &count);
    assert(count <= TOP);
    spillgram_session_free(session);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *pack = fuzz_padded_copy(data, size, 0);
    uint64_t checksum = 0;
    if (size >= PACK_CHECKSUM_BYTES) {
        checksum = spillgram_xxh64(pack, size - PACK_CHECKSUM_BYTES);
        store_u64(pack + size - PACK_CHECKSUM_BYTES, checksum);
    }
    spillgram_model *model;
    if (spillgram_open_memory(pack, size, &model) == SPILLGRAM_OK) {
        ask_by_ids(model, checksum);
        ask_by_text(model);
        spillgram_list_ngrams(model, check_listed, model);
    }
    spillgram_close(model);
    free(pack);
    return 0;
}
