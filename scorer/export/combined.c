#include "scorer/export/combined.h"

#include "common/backoff/contexts.h"
#include "common/bit_set.h"
#include "common/grams/gram_sorter.h"
#include "common/logarithm.h"
#include "lib/model/ranking.h"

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
    struct description model;
    uint64_t *barred;
    double word_total;
    /* The key is the word's count, complemented, and then its id. The payload is its bigrams, each
     * a u32 word id and a byte of frequency. */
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
    return frequency_of((double)vocabulary_count(&dictionary->model.vocabulary, word) /
                        dictionary->word_total);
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

static uint64_t count_listed_at_least(const struct dictionary *dictionary, uint64_t least_count)
{
    uint64_t found = 0;
    for (word_id word = 1; word <= dictionary->model.vocabulary.size; word++)
        found += !bit_set_has(dictionary->barred, word) &&
                 vocabulary_count(&dictionary->model.vocabulary, word) >= least_count;
    return found;
}

/* Bisects for the count at which the list is full, which takes no memory. Ties go by byte order. */
static void bar_all_but_commonest(struct dictionary *dictionary, uint64_t max_words)
{
    uint64_t too_low = 0, fits = (uint64_t)dictionary->word_total + 1;
    while (fits - too_low > 1) {
        uint64_t middle = too_low + (fits - too_low) / 2;
        *(count_listed_at_least(dictionary, middle) <= max_words ? &fits : &too_low) = middle;
    }
    uint64_t places_left = max_words - count_listed_at_least(dictionary, fits);
    for (word_id word = 1; word <= dictionary->model.vocabulary.size; word++) {
        uint64_t count = vocabulary_count(&dictionary->model.vocabulary, word);
        if (count >= fits || bit_set_has(dictionary->barred, word))
            continue;
        if (count == too_low && places_left > 0)
            places_left--;
        else
            bit_set_add(dictionary->barred, word);
    }
}

static void choose_words(struct dictionary *dictionary, const struct combined_settings *settings)
{
    const struct vocabulary *vocabulary = &dictionary->model.vocabulary;
    dictionary->barred = suggestion_flags_barred_words(&settings->suggestions, vocabulary);
    for (word_id word = 1; word <= vocabulary->size; word++) {
        if (!vocabulary_is_marker(vocabulary, word))
            dictionary->word_total += (double)vocabulary_count(&dictionary->model.vocabulary, word);
        if (!format_can_hold(vocabulary_spelling(vocabulary, word)))
            bit_set_add(dictionary->barred, word);
    }
    if (settings->max_words)
        bar_all_but_commonest(dictionary, settings->max_words);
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
        if (!bit_set_has(dictionary->barred, context->followers[i].word))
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
    const struct description *model = &dictionary->model;
    const size_t limit = min_u64(max_followers, model->vocabulary.size);
    struct ranking unigrams = create_ranking(limit), best = create_ranking(limit);
    for (word_id word = 1; word <= model->vocabulary.size; word++)
        if (!bit_set_has(dictionary->barred, word))
            ranking_offer(&unigrams, word, model->probabilities[word]);
    ranking_settle(&unigrams);
    uint8_t *payload = allocate(limit, BIGRAM_BYTES);
    struct backoff_walk *walk = backoff_walk_open(model, model->settings.order > 1 ? 2 : 1);
    const struct backoff_context *context = backoff_walk_next(walk);
    for (word_id word = 1; word <= model->vocabulary.size; word++) {
        if (context && context->words[0] < word)
            context = backoff_walk_next(walk);
        if (bit_set_has(dictionary->barred, word))
            continue;
        struct gram key = {
            .pivot = 1,
            .rest = gram_key_add_word(MAX_COUNT - vocabulary_count(&model->vocabulary, word), word,
                                      MAX_WORD_BITS)};
        if (context && context->words[0] == word) {
            rank_followers(dictionary, context, &unigrams, &best);
            key.count = encode_bigrams(dictionary, &best, payload);
        }
        gram_sorter_add(&dictionary->sorter, key, payload);
    }
    backoff_walk_close(walk);
    free(payload);
    free(best.words);
    free(unigrams.words);
}

static void put_line(struct text_writer *out, const char *opening, struct text word,
                     uint8_t frequency)
{
    text_writer_put(out, text_of(opening));
    text_writer_put(out, word);
    text_writer_put(out, text_of(",f="));
    out->cursor = put_decimal(text_writer_reserve(out, DECIMAL_MAX_BYTES), frequency);
    *out->cursor++ = '\n';
}

static void put_header(struct text_writer *out, const struct combined_settings *settings)
{
    char *identifier = format_string("%s", settings->locale);
    for (char *letter = identifier; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    char *header = format_string("dictionary=main:%s,locale=%s,description=Built by spillgram,"
                                 "date=%" PRIu64 ",version=%d\n",
                                 identifier, settings->locale, settings->date, DICTIONARY_VERSION);
    text_writer_put(out, text_of(header));
    free(header);
    free(identifier);
}

static void put_words(struct text_writer *out, struct dictionary *dictionary)
{
    const struct vocabulary *vocabulary = &dictionary->model.vocabulary;
    struct gram_merger *merger = gram_sorter_read_back(&dictionary->sorter);
    for (struct gram_batch batch; (batch = gram_merger_read(merger)).count;) {
        for (const struct gram *key = batch.grams; key < batch.grams + batch.count; key++) {
            word_id word = gram_key_last_word(key->rest, MAX_WORD_BITS);
            put_line(out, " word=", vocabulary_spelling(vocabulary, word),
                     word_frequency(dictionary, word));
            const uint8_t *bigrams = batch.payloads + key->payload_offset;
            for (size_t at = 0; at < key->count; at += BIGRAM_BYTES)
                put_line(out, "  bigram=", vocabulary_spelling(vocabulary, load_u32(bigrams + at)),
                         bigrams[at + sizeof(word_id)]);
        }
    }
    gram_sorter_discard(&dictionary->sorter, merger);
}

void combined_write(const struct combined_settings *settings)
{
    struct dictionary dictionary = {0};
    dictionary.model = description_open(settings->description);
    choose_words(&dictionary, settings);
    /* A count takes the room of two word ids. */
    dictionary.sorter =
        gram_sorter_create_scratch(settings->file.path, (struct gram_shape){3, MAX_WORD_BITS, true},
                                   settings->memory_bytes / 4);
    sort_words(&dictionary, settings->suggestions.max_followers);
    struct text_writer out = export_file_create(&settings->file);
    put_header(&out, settings);
    put_words(&out, &dictionary);
    text_writer_commit(&out);
    free(dictionary.barred);
    description_close(&dictionary.model);
}
