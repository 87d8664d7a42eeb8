#include "scorer/export/keyboard/combined.h"

#include "common/backoff/contexts.h"
#include "common/bit_set.h"
#include "common/logarithm.h"
#include "lib/model/ranking.h"
#include "scorer/export/keyboard/by_count.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_WORD_UNITS = 47, /* of UTF-16, in which the compiler measures words */
    CERTAIN = 255,
    LEAST_FREQUENCY = 1, /* 0 would mark a word as offensive */
    BIGRAM_BYTES = sizeof(word_id) + 1,
    /* AOSP can ignore a dictionary whose version is below this. */
    DICTIONARY_VERSION = 18,
};

struct dictionary {
    struct listed_words words;
    /* A word's payload is its bigrams, each a u32 word id and a byte of frequency. */
    struct gram_sorter sorter;
};

/* Each step down from CERTAIN divides the probability by 1.15. */
static uint8_t frequency_of(double probability)
{
    if (probability < 1e-99)
        return LEAST_FREQUENCY;
    double frequency = round(CERTAIN + natural_logarithm(probability) / natural_logarithm(1.15));
    return (uint8_t)fmax(LEAST_FREQUENCY, fmin(frequency, CERTAIN));
}

static uint8_t word_frequency(const struct dictionary *dictionary, word_id word)
{
    return frequency_of((double)vocabulary_count(&dictionary->words.model.vocabulary, word) /
                        (double)dictionary->words.total);
}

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

/* The compiler stores a bigram as a step up from its target's own frequency, so a follower that
 * the context makes no likelier cannot be expressed, and is left out. Returns the length. */
static size_t encode_bigrams(const struct dictionary *dictionary, const struct ranking *followers,
                             uint8_t *payload)
{
    size_t length = 0;
    for (size_t i = 0; i < followers->count; i++) {
        uint8_t frequency = frequency_of(followers->words[i].probability);
        if (frequency <= word_frequency(dictionary, followers->words[i].word))
            continue;
        store_u32(payload + length, followers->words[i].word);
        payload[length + sizeof(word_id)] = frequency;
        length += BIGRAM_BYTES;
    }
    return length;
}

static struct ranking create_ranking(size_t limit)
{
    return ranking_in(allocate(ranking_memory_bytes(limit), 1), limit);
}

/* The best words after a context are among its followers and the best of all `unigrams`. */
static void rank_followers(const struct dictionary *dictionary,
                           const struct backoff_context *context, const struct ranking *unigrams,
                           struct ranking *best)
{
    ranking_clear(best);
    for (size_t i = 0; i < context->follower_count; i++)
        if (bit_set_has(dictionary->words.listed, context->followers[i].word))
            ranking_offer(best, context->followers[i].word, context->followers[i].probability);
    for (size_t i = 0; i < unigrams->count; i++) {
        const struct ranked_word unigram = unigrams->words[i];
        if (!backoff_context_find(context, unigram.word))
            ranking_offer(best, unigram.word, context->weight * unigram.probability);
    }
    ranking_settle(best);
}

static void sort_words(struct dictionary *dictionary, uint64_t max_followers)
{
    const struct description *model = &dictionary->words.model;
    const size_t limit = min_u64(max_followers, model->vocabulary.size);
    struct ranking unigrams = create_ranking(limit), best = create_ranking(limit);
    for (word_id word = 1; word <= model->vocabulary.size; word++)
        if (bit_set_has(dictionary->words.listed, word))
            ranking_offer(&unigrams, word, model->probabilities[word]);
    ranking_settle(&unigrams);
    uint8_t *payload = allocate(limit, BIGRAM_BYTES);
    struct backoff_walk *walk = backoff_walk_open(model, model->settings.order > 1 ? 2 : 1);
    const struct backoff_context *context = backoff_walk_next(walk);
    for (word_id word = 1; word <= model->vocabulary.size; word++) {
        if (context && context->words[0] < word)
            context = backoff_walk_next(walk);
        if (!bit_set_has(dictionary->words.listed, word) &&
            !bit_set_has(dictionary->words.offensive, word))
            continue;
        size_t payload_bytes = 0;
        if (context && context->words[0] == word) {
            rank_followers(dictionary, context, &unigrams, &best);
            payload_bytes = encode_bigrams(dictionary, &best, payload);
        }
        by_count_add(&dictionary->sorter, word, vocabulary_count(&model->vocabulary, word), payload,
                     payload_bytes);
    }
    backoff_walk_close(walk);
    free(payload);
    free(best.words);
    free(unigrams.words);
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
                     word_frequency(dictionary, word),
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
    sort_words(&dictionary, settings->max_followers);
    struct text_writer out = export_file_create(&settings->file);
    put_header(&out, settings);
    put_words(&out, &dictionary);
    text_writer_commit(&out);
    listed_words_close(&dictionary.words);
}
