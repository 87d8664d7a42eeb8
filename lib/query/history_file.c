#include "lib/query/history_file.h"

#include "lib/model/xxh64.h"
#include "lib/text/utf8.h"

#include <stdlib.h>

enum {
    VERSION = 1,
    VERSION_AT = 8,
    WORD_COUNT_AT = 12,
    OCCURRENCE_COUNT_AT = 16,
    HEADER_BYTES = 20,
    INDEX_BYTES = 4,
    CHECKSUM_BYTES = 8,
};

static const char MAGIC[VERSION_AT] = RECENT_FILE_MAGIC;

static char *put_text(char *to, struct text text)
{
    *to = (char)text.length;
    memcpy(to + 1, text.bytes, text.length);
    return to + 1 + text.length;
}

size_t spillgram_recent_save(const struct recent_words *recent, void *buffer, size_t capacity)
{
    const size_t occurrences = (size_t)(recent->end - recent_start(recent));
    size_t size = HEADER_BYTES + occurrences * INDEX_BYTES + CHECKSUM_BYTES;
    for (size_t place = 0; place < recent->word_count; place++) {
        const struct recent_word *word = &recent->words[recent->sorted[place]];
        size += 2u + word->length + word->spelling_length;
    }
    if (size > capacity)
        return size;

    char *to = memcpy(buffer, MAGIC, sizeof MAGIC);
    store_u32(to + VERSION_AT, VERSION);
    store_u32(to + WORD_COUNT_AT, (uint32_t)recent->word_count);
    store_u32(to + OCCURRENCE_COUNT_AT, (uint32_t)occurrences);
    to += HEADER_BYTES;
    for (size_t place = 0; place < recent->word_count; place++) {
        const struct recent_word *word = &recent->words[recent->sorted[place]];
        to = put_text(put_text(to, recent_text(word)), recent_spelling(word));
    }
    for (uint64_t at = recent_start(recent); at < recent->end; at++, to += INDEX_BYTES) {
        const struct recent_word *word = &recent->words[recent_at(recent, at)->slot];
        store_u32(to, (uint32_t)spillgram_recent_place_of(recent, recent_text(word)));
    }
    store_u64(to, spillgram_xxh64(buffer, size - CHECKSUM_BYTES));
    return size;
}

struct saved_word {
    struct text text, spelling;
};

static bool take_text(struct text *rest, struct text *text)
{
    const size_t length = rest->length ? (uint8_t)*rest->bytes : 0;
    if (length == 0 || length >= rest->length)
        return false;
    *text = (struct text){rest->bytes + 1, length};
    *rest = text_between(text_end(*text), text_end(*rest));
    for (const char *at = text->bytes; at < text_end(*text);) {
        const int32_t character = utf8_next(&at, text_end(*text));
        if (character == UTF8_INVALID || character == 0)
            return false;
    }
    return true;
}

static spillgram_status replay(struct recent_words *recent, struct text rest,
                               struct saved_word *words, size_t word_count, size_t occurrences)
{
    for (size_t i = 0; i < word_count; i++)
        if (!take_text(&rest, &words[i].text) || !take_text(&rest, &words[i].spelling))
            return SPILLGRAM_DAMAGED;
    if (rest.length != occurrences * INDEX_BYTES)
        return SPILLGRAM_DAMAGED;
    for (size_t i = 0; i < occurrences; i++) {
        const uint32_t index = load_u32(rest.bytes + i * INDEX_BYTES);
        if (index >= word_count)
            return SPILLGRAM_DAMAGED;
        if (!spillgram_recent_add(recent, words[index].text, words[index].spelling))
            return SPILLGRAM_NO_MEMORY;
    }
    return SPILLGRAM_OK;
}

spillgram_status spillgram_recent_load(struct recent_words *recent, struct text saved)
{
    if (saved.length < HEADER_BYTES + CHECKSUM_BYTES ||
        memcmp(saved.bytes, MAGIC, sizeof MAGIC) != 0)
        return SPILLGRAM_DAMAGED;
    saved.length -= CHECKSUM_BYTES;
    if (load_u64(text_end(saved)) != spillgram_xxh64(saved.bytes, saved.length))
        return SPILLGRAM_DAMAGED;
    const uint32_t version = load_u32(saved.bytes + VERSION_AT);
    if (version != VERSION)
        return version > VERSION ? SPILLGRAM_TOO_NEW : SPILLGRAM_DAMAGED;
    const size_t word_count = load_u32(saved.bytes + WORD_COUNT_AT);
    const size_t occurrences = load_u32(saved.bytes + OCCURRENCE_COUNT_AT);
    if (occurrences > min_u64(RECENT_MAX_CAPACITY, saved.length) || word_count > occurrences)
        return SPILLGRAM_DAMAGED;

    struct recent_words loaded;
    struct saved_word *words = calloc(word_count + 1, sizeof *words);
    spillgram_status status = SPILLGRAM_NO_MEMORY;
    if (spillgram_recent_init(&loaded, recent->model, recent->capacity) && words)
        status = replay(&loaded, text_between(saved.bytes + HEADER_BYTES, text_end(saved)), words,
                        word_count, occurrences);
    free(words);
    spillgram_recent_free(status == SPILLGRAM_OK ? recent : &loaded);
    if (status == SPILLGRAM_OK)
        *recent = loaded;
    return status;
}
