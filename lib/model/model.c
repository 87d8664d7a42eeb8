/* What a model says of itself and of its words. */
#include "lib/model/model.h"

#include "lib/model/listing.h"

const char *spillgram_status_message(spillgram_status status)
{
    switch (status) {
    case SPILLGRAM_OK:
        return "no error";
    case SPILLGRAM_CANNOT_READ:
        return "cannot read the file";
    case SPILLGRAM_NOT_A_PACK:
        return "not a pack; make one with spillgram convert --pack";
    case SPILLGRAM_TOO_NEW:
        return "written by a later version; upgrade spillgram";
    case SPILLGRAM_DAMAGED:
        return "damaged or cut short; replace it with a sound copy";
    case SPILLGRAM_NO_MEMORY:
        return "out of memory";
    case SPILLGRAM_ONLY_SCORES:
        return "a pack of the fast layout only scores; build one with --pack-layout small";
    case SPILLGRAM_BAD_ARGUMENT:
        return "an argument is missing or out of range";
    }
    return "unknown error";
}

const char *spillgram_version(void)
{
    return SPILLGRAM_VERSION;
}

uint32_t spillgram_order(const spillgram_model *model)
{
    return model->order;
}

uint32_t spillgram_ngram_count(const spillgram_model *model, uint32_t order)
{
    return order >= 1 && order <= model->order ? model->levels[order - 1].count : 0;
}

int spillgram_can_suggest(const spillgram_model *model)
{
    return model->layout == PACK_SMALL;
}

const struct text_settings *spillgram_model_text_settings(const spillgram_model *model)
{
    return &model->text_settings;
}

int spillgram_shows_spellings(const spillgram_model *model)
{
    return model->shows_spellings;
}

spillgram_word spillgram_find_word(const spillgram_model *model, const char *word, size_t length)
{
    struct text text = {word, length};
    return model->layout == PACK_FAST ? model_word_by_hash(model, hash_of_text(text))
                                      : spillgram_dictionary_find(&model->dictionary, text);
}

spillgram_word spillgram_find_prefix(const spillgram_model *model, const char *prefix,
                                     size_t length, uint32_t *count)
{
    return spillgram_dictionary_find_prefix(&model->dictionary, (struct text){prefix, length},
                                            count);
}

size_t spillgram_word_text(const spillgram_model *model, spillgram_word word, char *buffer,
                           size_t capacity)
{
    return spillgram_dictionary_copy(&model->dictionary, word, FORM_COUNTED, buffer, capacity);
}

size_t spillgram_word_spelling(const spillgram_model *model, spillgram_word word, char *buffer,
                               size_t capacity)
{
    return spillgram_dictionary_copy(&model->dictionary, word, FORM_SPELLED, buffer, capacity);
}

static bool is_among(struct section rising, uint32_t number)
{
    const uint8_t *at = rising.bytes;
    size_t span = rising.length / sizeof number;
    for (; span > 1; span -= span / 2) {
        const uint8_t *middle = at + span / 2 * sizeof number;
        at = load_u32(middle) <= number ? middle : at;
    }
    return span && load_u32(at) == number;
}

int spillgram_is_suggestible(const spillgram_model *model, spillgram_word word)
{
    return word < model_word_count(model) && !is_among(model->barred_ids, word);
}

struct text spillgram_barred_form(struct text_settings settings, struct text word,
                                  char buffer[TEXT_FOLDED_BYTES])
{
    if (!settings.keep_case)
        return word;
    settings.keep_case = false;
    return spillgram_text_fold(&settings, word, buffer);
}

bool spillgram_is_barred(const spillgram_model *model, struct text word)
{
    spillgram_word id = spillgram_find_word(model, word.bytes, word.length);
    if (id != SPILLGRAM_NO_WORD)
        return !spillgram_is_suggestible(model, id);
    char buffer[TEXT_FOLDED_BYTES];
    const struct text listed = spillgram_barred_form(model->text_settings, word, buffer);
    return text_equal(word, text_of("<skip>")) ||
           is_among(model->barred_hashes, (uint32_t)hash_of_text(listed));
}
