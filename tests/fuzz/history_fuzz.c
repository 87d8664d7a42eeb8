/* Any bytes are refused, or load as a history that can be asked, made to forget, and saved again.
 * The checksum is mended first, since no fuzzer guesses one. */
#include "common/memory.h"
#include "lib/model/xxh64.h"
#include "lib/query/history_file.h"
#include "lib/query/history_mix.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

enum {
    CAPACITY = 70,
    TOP = 3,
};

static bool lacks_every_word(void *model, struct text word, word_id *id)
{
    (void)model;
    *id = RECENT_NO_ID;
    return word.length != 2;
}

static void ask(struct recent_words *recent, struct text last_word)
{
    struct recent_mixture mixture;
    spillgram_recent_mix(recent, (struct text[]){last_word, text_of("<s>")}, &mixture);
    double sum = mixture.of_model;
    for (size_t place = 0; place < recent->word_count; place++)
        sum += spillgram_recent_probability(&mixture,
                                            recent_text(&recent->words[recent->sorted[place]]), 0);
    assert(sum > 0.999999 && sum < 1.000001);

    struct ranked_word best[2 * TOP];
    struct ranking ranking = ranking_in(best, TOP);
    spillgram_recent_rank(&mixture, text_of(""), &(struct recent_opinion){0}, &ranking);
    for (size_t i = 0; i < ranking.count; i++)
        assert(recent_new_word(recent, best[i].word)->length != 2);
}

static void save_and_load(struct recent_words *recent)
{
    const size_t size = spillgram_recent_save(recent, NULL, 0);
    char *first = allocate(size, 1), *second = allocate(size, 1);
    spillgram_recent_save(recent, first, size);
    assert(spillgram_recent_load(recent, (struct text){first, size}) == SPILLGRAM_OK);
    assert(spillgram_recent_save(recent, second, size) == size && memcmp(first, second, size) == 0);
    free(first);
    free(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *saved = fuzz_padded_copy(data, size, 0);
    if (size >= sizeof(uint64_t))
        store_u64(saved + size - sizeof(uint64_t), spillgram_xxh64(saved, size - sizeof(uint64_t)));
    struct recent_words recent;
    if (!spillgram_recent_init(&recent, (struct recent_model){NULL, lacks_every_word}, CAPACITY))
        abort();
    if (spillgram_recent_load(&recent, (struct text){saved, size}) != SPILLGRAM_OK)
        assert(recent.end == 0);
    if (recent.word_count > 0) {
        const struct text word =
            recent_text(&recent.words[recent_at(&recent, recent.end - 1)->slot]);
        ask(&recent, word);
        if (!spillgram_recent_forget(&recent, word))
            abort();
    }
    save_and_load(&recent);
    spillgram_recent_free(&recent);
    free(saved);
    return 0;
}
