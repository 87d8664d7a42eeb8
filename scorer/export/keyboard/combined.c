#include "scorer/export/keyboard/combined.h"

#include "common/bit_set.h"
#include "scorer/export/keyboard/by_count.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_WORD_UNITS = 47, /* of UTF-16, in which the compiler measures words */
    BIGRAM_BYTES = sizeof(word_id) + 1,
    /* AOSP can ignore a dictionary whose version is below this. */
    DICTIONARY_VERSION = 18,
};

struct dictionary {
    struct listed_words words;
    /* A word's payload is its bigrams, each a u32 word id and a byte of frequency. */
    struct gram_sorter sorter;
};

/* The format has no way to quote a comma or a control character. */
static bool format_can_hold(struct text word)
{
    size_t units = 0;
    for (size_t i = 0; i < word.length; i++) {
        unsigned char byte = (unsigned char)word.bytes[i];
        if (byte == ',' || byte < ' ')
            return false;
        units += (size_t)((byte & 0xc0) != 0x80) + (byte >= 0xf0);
    }
    return units <= MAX_WORD_UNITS;
}

static void sort_words(struct dictionary *dictionary, const struct combined_settings *settings)
{
    const struct listed_words *words = &dictionary->words;
    const struct vocabulary *vocabulary = &words->model.vocabulary;
    struct bigram_chooser *chooser = bigram_chooser_open(words, settings->limits);
    uint8_t *payload =
        allocate(min_u64(settings->limits.max_followers, vocabulary->size), BIGRAM_BYTES);
    for (word_id word = 1; word <= vocabulary->size; word++) {
        if (!listed_words_is_known(words, word))
            continue;
        const struct bigram *bigrams;
        const size_t count = bigram_chooser_next(chooser, word, &bigrams);
        for (size_t i = 0; i < count; i++) {
            store_u32(payload + i * BIGRAM_BYTES, bigrams[i].word);
            payload[i * BIGRAM_BYTES + sizeof(word_id)] = bigrams[i].frequency;
        }
        by_count_add(&dictionary->sorter, word, vocabulary_count(vocabulary, word), payload,
                     count * BIGRAM_BYTES);
    }
    free(payload);
    bigram_chooser_close(chooser);
}

static void put_line(struct text_writer *out, const char *opening, struct text word,
                     uint8_t frequency, bool is_offensive)
{
    text_writer_put(out, text_of(opening));
    text_writer_put(out, word);
    text_writer_put(out, text_of(",f="));
    out->cursor = put_decimal(text_writer_reserve(out, DECIMAL_MAX_BYTES), frequency);
    text_writer_put(out, text_of(is_offensive ? ",possibly_offensive=true\n" : "\n"));
}

/* What the stock dictionaries of these languages tell the engine. */
static const char *keys_of_language(const char *identifier)
{
    const struct text language = {identifier, strcspn(identifier, "-_")};
    if (text_equal(language, text_of("de")))
        return ",REQUIRES_GERMAN_UMLAUT_PROCESSING=1";
    if (text_equal(language, text_of("ru")))
        return ",MULTIPLE_WORDS_DEMOTION_RATE=50";
    return "";
}

static void put_header(struct text_writer *out, const struct combined_settings *settings)
{
    char *identifier = format_string("%s", settings->locale);
    for (char *letter = identifier; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    char *header = format_string("dictionary=main:%s,locale=%s,description=Built by spillgram,"
                                 "date=%" PRIu64 ",version=%d%s\n",
                                 identifier, settings->locale, settings->date, DICTIONARY_VERSION,
                                 keys_of_language(identifier));
    text_writer_put(out, text_of(header));
    free(header);
    free(identifier);
}

static void put_words(struct text_writer *out, struct dictionary *dictionary)
{
    const struct vocabulary *vocabulary = &dictionary->words.model.vocabulary;
    struct gram_merger *merger = gram_sorter_read_back(&dictionary->sorter);
    for (struct gram_batch batch; (batch = gram_merger_read(merger)).count;) {
        for (const struct gram *key = batch.grams; key < batch.grams + batch.count; key++) {
            word_id word = by_count_word(key);
            put_line(out, " word=", vocabulary_spelling(vocabulary, word),
                     frequency_of_word(&dictionary->words, word),
                     bit_set_has(dictionary->words.offensive, word));
            const uint8_t *bigrams = batch.payloads + key->payload_offset;
            for (size_t at = 0; at < key->count; at += BIGRAM_BYTES)
                put_line(out, "  bigram=", vocabulary_spelling(vocabulary, load_u32(bigrams + at)),
                         bigrams[at + sizeof(word_id)], false);
        }
    }
    gram_sorter_discard(&dictionary->sorter, merger);
    const struct word_list *unseen = &dictionary->words.unseen_offensive;
    for (size_t i = 0; i < unseen->count; i++)
        put_line(out, " word=", unseen->words[i], LEAST_FREQUENCY, true);
}

void combined_write(const struct combined_settings *settings)
{
    struct dictionary dictionary = {
        listed_words_open(&settings->listing, format_can_hold),
        by_count_sorter(settings->file.path, settings->listing.memory_bytes)};
    sort_words(&dictionary, settings);
    struct text_writer out = export_file_create(&settings->file);
    put_header(&out, settings);
    put_words(&out, &dictionary);
    text_writer_commit(&out);
    listed_words_close(&dictionary.words);
}
