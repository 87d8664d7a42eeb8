#include "scorer/import/pack_import.h"

#include "common/backoff/builder.h"
#include "common/memory.h"
#include "common/pack/status.h"
#include "common/text/tokenizer.h"

#include <stdlib.h>

spillgram_model *pack_open_to_list(const char *path, const char *name)
{
    spillgram_model *pack;
    const spillgram_status status = spillgram_open(path, &pack);
    if (status != SPILLGRAM_NOT_A_PACK)
        pack_check_status(name, status);
    if (pack && !spillgram_can_suggest(pack))
        fail("%s has the fast layout, which keeps only hashes of its n-grams; give --model a small "
             "pack, or what this one was made from",
             name);
    return pack;
}

static struct text text_in(char *buffer, size_t length)
{
    return (struct text){buffer, min_u64(length, WORD_MAX_BYTES)};
}

static bool is_marker(struct text word)
{
    return text_equal(word, text_of(START_MARKER)) || text_equal(word, text_of(END_MARKER)) ||
           text_equal(word, text_of(UNKNOWN_MARKER)) || text_equal(word, text_of(SKIP_MARKER));
}

static void import_words(const spillgram_model *pack, const struct import_settings *settings)
{
    char tokenizer[TEXT_SETTINGS_BYTES];
    char *text = allocate(WORD_MAX_BYTES + 1, 1), *spelling = allocate(WORD_MAX_BYTES + 1, 1);
    spillgram_text_settings_format(spillgram_model_text_settings(pack), tokenizer);
    struct description_writer *writer = description_writer_create(
        settings->prefix, (struct description_settings){spillgram_order(pack), settings->part_count,
                                                        false, tokenizer});
    for (spillgram_word id = 0; id < spillgram_ngram_count(pack, 1); id++) {
        struct described_word word = {
            .word = text_in(text, spillgram_word_text(pack, id, text, WORD_MAX_BYTES + 1)),
            .spelling =
                text_in(spelling, spillgram_word_spelling(pack, id, spelling, WORD_MAX_BYTES + 1))};
        spillgram_state state = {0};
        if (!text_equal(word.word, text_of(START_MARKER)))
            word.probability = probability_of_log10(spillgram_step(pack, &state, id, &state, NULL));
        if (!spillgram_is_suggestible(pack, id) && !is_marker(word.word))
            word.flags = WORD_OFFENSIVE;
        description_writer_add(writer, word);
    }
    description_writer_commit(writer);
    free(spelling);
    free(text);
}

static void add_listed(void *builder, const struct listed_ngram *listed)
{
    struct backoff_ngram ngram = {
        .probability = probability_of_log10(listed->log10),
        .weight = listed->is_context ? probability_of_log10(listed->backoff_log10) : 1};
    for (unsigned i = 0; i < listed->order; i++)
        ngram.words[i] = listed->words[i] + 1;
    builder_add(builder, &ngram, listed->order, 0);
}

void pack_import(const spillgram_model *pack, const struct import_settings *settings)
{
    import_words(pack, settings);
    struct description description = description_open(settings->prefix);
    uint64_t sizes[MAX_ORDER + 1] = {0};
    for (unsigned order = 1; order <= description.settings.order; order++)
        sizes[order] = spillgram_ngram_count(pack, order);
    struct builder *builder = builder_create(
        (struct builder_settings){&description, sizes, settings->memory_bytes, settings->name});
    const spillgram_status status = spillgram_list_ngrams(pack, add_listed, builder);
    if (status != SPILLGRAM_OK)
        fail("%s: %s", settings->name, spillgram_status_message(status));
    builder_commit(builder);
    description_close(&description);
}
