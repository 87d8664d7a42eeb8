#include "common/backoff/description.h"

#include "common/buffer.h"

#include <stdlib.h>

static const struct block_format head_format = {"DESC", 1};

enum {
    NUMBERS_ARRAY,
    TOKENIZER_ARRAY,
    PROBABILITIES_ARRAY,
    FLAGS_ARRAY,
};

struct head_numbers {
    uint64_t order, part_count, has_counts;
};

struct description description_open(const char *prefix)
{
    struct description description = {.prefix = format_string("%s", prefix),
                                      .words_path = format_string("%s.words", prefix),
                                      .head_path = format_string("%s.1", prefix)};
    description.vocabulary = vocabulary_open(description.words_path);
    description.head = array_file_open(description.head_path, &head_format);
    const struct array_file *head = &description.head;
    const struct head_numbers *numbers =
        array_file_get_exactly(head, NUMBERS_ARRAY, sizeof *numbers);
    const size_t ids = (size_t)description.vocabulary.size + 1;
    description.settings =
        (struct description_settings){.order = (unsigned)numbers->order,
                                      .part_count = numbers->part_count,
                                      .has_counts = numbers->has_counts,
                                      .tokenizer = array_file_get(head, TOKENIZER_ARRAY).bytes};
    description.probabilities =
        array_file_get_exactly(head, PROBABILITIES_ARRAY, ids * sizeof(float));
    description.flags = array_file_get_exactly(head, FLAGS_ARRAY, ids);
    return description;
}

void description_close(struct description *description)
{
    array_file_close(&description->head);
    vocabulary_close(&description->vocabulary);
    free(description->head_path);
    free(description->words_path);
    free(description->prefix);
}

struct description_writer {
    struct vocabulary_writer words;
    struct array_writer head; /* its open array is the probabilities */
    struct buffer flags;
    bool has_counts;
};

static void put_array(struct array_writer *writer, const void *bytes, size_t length)
{
    array_writer_put(writer, bytes, length);
    array_writer_end_array(writer);
}

static void put_unigram(struct description_writer *writer, float probability, uint8_t flags)
{
    array_writer_put(&writer->head, &probability, sizeof probability);
    buffer_put_byte(&writer->flags, (char)flags);
}

struct description_writer *description_writer_create(const char *prefix,
                                                     struct description_settings settings)
{
    struct description_writer *writer = allocate(1, sizeof *writer);
    char *words_path = format_string("%s.words", prefix);
    char *head_path = format_string("%s.1", prefix);
    const struct head_numbers numbers = {settings.order, settings.part_count, settings.has_counts};
    writer->has_counts = settings.has_counts;
    writer->words = vocabulary_writer_create(words_path);
    writer->head = array_writer_create(head_path, &head_format);
    put_array(&writer->head, &numbers, sizeof numbers);
    put_array(&writer->head, settings.tokenizer, strlen(settings.tokenizer) + 1);
    put_unigram(writer, 0, 0); /* NO_WORD */
    free(head_path);
    free(words_path);
    return writer;
}

word_id description_writer_add(struct description_writer *writer, struct described_word word)
{
    if (!writer->has_counts)
        word.count = (uint64_t)(word.probability * IMAGINED_TOKENS + 0.5);
    put_unigram(writer, word.probability, word.flags);
    return vocabulary_writer_add(&writer->words, word.word,
                                 word.spelling.length ? word.spelling : word.word, word.count);
}

void description_writer_commit(struct description_writer *writer)
{
    array_writer_end_array(&writer->head);
    put_array(&writer->head, writer->flags.bytes, writer->flags.length);
    vocabulary_writer_commit(&writer->words);
    array_writer_commit(&writer->head);
    free(writer->flags.bytes);
    free(writer);
}

struct described_word description_word(const struct description *description, word_id id)
{
    const struct vocabulary *vocabulary = &description->vocabulary;
    return (struct described_word){
        vocabulary_word(vocabulary, id), vocabulary_spelling(vocabulary, id),
        vocabulary_count(vocabulary, id), description->probabilities[id], description->flags[id]};
}
