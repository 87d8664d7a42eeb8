#include "common/backoff/arpa_reader.h"
#include "common/backoff/builder.h"
#include "common/backoff/import.h"
#include "common/backoff/word_index.h"
#include "common/text/tokenizer.h"

#include <inttypes.h>
#include <stdlib.h>

/* The CMU toolkit's name for <unk>, and that of many speech models. */
#define CAPITAL_UNKNOWN "<UNK>"

struct unigram {
    uint64_t offset, line; /* the line is 0 for a marker that the file lacks */
    uint32_t length;
    float probability, weight;
};

struct unigrams {
    struct unigram *items;
    size_t count, capacity;
    struct buffer bytes;
};

static struct text word_of(const struct unigrams *unigrams, const struct unigram *unigram)
{
    return (struct text){unigrams->bytes.bytes + unigram->offset, unigram->length};
}

static void add_unigram(struct unigrams *unigrams, struct text word, struct unigram unigram)
{
    unigram.offset = unigrams->bytes.length;
    unigram.length = (uint32_t)word.length;
    buffer_put(&unigrams->bytes, word);
    unigrams->items = grow_array(unigrams->items, &unigrams->capacity, unigrams->count + 1,
                                 sizeof *unigrams->items);
    unigrams->items[unigrams->count++] = unigram;
}

static struct unigram *find_unigram(const struct unigrams *unigrams, const char *word)
{
    for (size_t i = 0; i < unigrams->count; i++)
        if (text_equal(word_of(unigrams, &unigrams->items[i]), text_of(word)))
            return &unigrams->items[i];
    return NULL;
}

static void add_missing_markers(struct unigrams *unigrams, const char *name)
{
    static const char *const markers[] = {UNKNOWN_MARKER, START_MARKER, END_MARKER};
    const struct unigram *capital = find_unigram(unigrams, CAPITAL_UNKNOWN);
    if (capital && !find_unigram(unigrams, UNKNOWN_MARKER))
        memcpy(unigrams->bytes.bytes + capital->offset, UNKNOWN_MARKER, capital->length);
    if (!find_unigram(unigrams, END_MARKER))
        warning("%s has no %s, so a sentence's end has the probability 0", name, END_MARKER);
    for (size_t i = 0; i < LENGTH_OF(markers); i++)
        if (!find_unigram(unigrams, markers[i]))
            add_unigram(unigrams, text_of(markers[i]), (struct unigram){.weight = 1});
}

static int compare_unigrams(const void *a, const void *b, void *unigrams)
{
    const struct unigram *one = a, *other = b;
    const int order = text_compare(word_of(unigrams, one), word_of(unigrams, other));
    return order ? order : (one->line > other->line) - (one->line < other->line);
}

/* The words are sorted in memory, with a copy that qsort_r() makes. */
static struct unigrams read_unigrams(struct arpa_reader *reader, size_t memory_bytes)
{
    struct unigrams unigrams = {0};
    for (struct arpa_entry entry; arpa_reader_next(reader, &entry);) {
        if (entry.words[0].length > WORD_MAX_BYTES)
            arpa_reader_fail(reader, "a word is longer than %d bytes", WORD_MAX_BYTES);
        if (unigrams.bytes.length + 2 * unigrams.count * sizeof *unigrams.items > memory_bytes)
            fail_needs_memory(0, "the %" PRIu64 " words of %s do not fit in memory; raise --memory",
                              reader->sizes[1], reader->name);
        add_unigram(&unigrams, entry.words[0],
                    (struct unigram){.line = reader->line_number,
                                     .probability = entry.probability,
                                     .weight = entry.weight});
    }
    add_missing_markers(&unigrams, reader->name);
    qsort_r(unigrams.items, unigrams.count, sizeof *unigrams.items, compare_unigrams, &unigrams);
    return unigrams;
}

/* Returns their back-off weights by id. */
static float *import_words(struct arpa_reader *reader, const struct import_settings *settings)
{
    struct unigrams unigrams = read_unigrams(reader, settings->memory_bytes);
    float *weights = allocate(unigrams.count + 1, sizeof *weights);
    struct description_writer *writer = description_writer_create(
        settings->prefix, (struct description_settings){reader->order, settings->part_count, false,
                                                        settings->tokenizer});
    for (const struct unigram *unigram = unigrams.items; unigram < unigrams.items + unigrams.count;
         unigram++) {
        struct described_word word = {.word = word_of(&unigrams, unigram)};
        if (unigram > unigrams.items && text_equal(word.word, word_of(&unigrams, unigram - 1))) {
            reader->line_number = unigram->line;
            arpa_reader_fail(reader, "the word '%.*s' is listed twice, also on line %" PRIu64,
                             (int)min_u64(word.word.length, 200), word.word.bytes,
                             unigram[-1].line);
        }
        if (!text_equal(word.word, text_of(START_MARKER)))
            word.probability = unigram->probability;
        weights[description_writer_add(writer, word)] = unigram->weight;
    }
    description_writer_commit(writer);
    free(unigrams.items);
    free(unigrams.bytes.bytes);
    return weights;
}

/* Most files are sorted in some way, so a word is often the `guess` from the line above. */
ALWAYS_INLINE word_id find_word(const struct arpa_reader *reader, const struct word_index *index,
                                struct text word, word_id guess)
{
    if (text_equal(word, vocabulary_word(index->vocabulary, guess)))
        return guess;
    const word_id id = *word_index_place(index, word);
    if (LIKELY(id != NO_WORD))
        return id;
    if (text_equal(word, text_of(CAPITAL_UNKNOWN)))
        return index->vocabulary->unknown;
    arpa_reader_fail(reader, "the word '%.*s' is not among the 1-grams, or this line lacks a word",
                     (int)min_u64(word.length, 200), word.bytes);
}

static void add_section(struct arpa_reader *reader, const struct word_index *index,
                        struct builder *builder, unsigned order)
{
    struct backoff_ngram ngram = {0};
    for (unsigned i = 0; i < order; i++)
        ngram.words[i] = 1;
    for (struct arpa_entry entry; arpa_reader_next(reader, &entry);) {
        for (unsigned i = 0; i < order; i++)
            ngram.words[i] = find_word(reader, index, entry.words[i], ngram.words[i]);
        ngram.probability = entry.probability;
        ngram.weight = entry.weight;
        builder_add(builder, &ngram, order, reader->line_number);
    }
}

uint64_t arpa_import(const struct import_settings *settings)
{
    struct arpa_reader *reader = arpa_reader_open(settings->path, settings->name);
    float *weights = import_words(reader, settings);
    struct description description = description_open(settings->prefix);
    if (settings->is_tokenizer_guessed && description.vocabulary.skip != NO_WORD)
        warning(
            "%s has <skip>, so the words tokenizer seems to have built it, but text will be cut "
            "at white space only; add --tokenizer words",
            reader->name);
    const size_t index_bytes = (size_t)description.vocabulary.size * WORD_INDEX_BYTES_PER_WORD;
    struct builder *builder = builder_create((struct builder_settings){
        &description, reader->sizes,
        settings->memory_bytes - min_u64(index_bytes, settings->memory_bytes), reader->name});
    for (word_id word = 1; word <= description.vocabulary.size; word++)
        builder_add(builder, &(struct backoff_ngram){.words = {word}, .weight = weights[word]}, 1,
                    0);
    free(weights);
    struct word_index index = word_index_create(&description.vocabulary);
    for (unsigned order = 2; order <= reader->order; order++)
        add_section(reader, &index, builder, order);
    free(index.ids);
    const uint64_t added_count = builder_commit(builder);
    description_close(&description);
    arpa_reader_close(reader);
    return added_count;
}
