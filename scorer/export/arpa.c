#include "scorer/export/arpa.h"

#include "common/bit_set.h"
#include "common/cpu.h"
#include "scorer/export/backoffs.h"
#include "scorer/export/logarithm.h"
#include "scorer/walk/context_walk.h"

#include <inttypes.h>
#include <stdlib.h>

struct arpa_writer {
    struct text_writer *out;
    const struct merged_model *model;
    const uint64_t *excluded;
    unsigned order; /* of the current section */
    struct backoff_reader backoffs;
    /* Lines wait here while their words are fetched from memory. */
    word_id pending_words[LOG10_BATCH][MAX_ORDER];
    double pending_probabilities[LOG10_BATCH], pending_backoffs[LOG10_BATCH];
    size_t pending_count;
};

static bool any_excluded(const struct arpa_writer *writer, const word_id *words, unsigned count)
{
    for (unsigned i = 0; UNLIKELY(writer->excluded) && i < count; i++)
        if (bit_set_has(writer->excluded, words[i]))
            return true;
    return false;
}

static uint64_t count_lines(const struct arpa_writer *writer, unsigned order)
{
    const struct merged_model *model = writer->model;
    uint64_t lines = 0;
    if (order == 1) {
        for (word_id word = 1; word <= model->vocabulary.size; word++)
            lines += !any_excluded(writer, &word, 1);
        return lines;
    }
    if (!writer->excluded)
        return model->totals.summary->grams[order];
    struct shard_reader reader;
    for (shard_reader_open(&reader, model->shards, order); !shard_reader_at_end(&reader);
         shard_reader_advance(&reader)) {
        word_id words[MAX_ORDER];
        gram_unpack(&reader.stream.gram, order, model->vocabulary.word_bits, words);
        lines += !any_excluded(writer, words, order);
    }
    shard_reader_close(&reader);
    return lines;
}

/* Room for a line whose words all fit their slots, and for the copies that overshoot. */
enum {
    USUAL_LINE_BYTES = 2 * sizeof(struct log10_text) + (MAX_ORDER + 1) * sizeof(struct word_slot)
};

static char *put_long_word(struct arpa_writer *writer, char *to, word_id id)
{
    writer->out->cursor = to;
    text_writer_put(writer->out, vocabulary_word(&writer->model->vocabulary, id));
    return text_writer_reserve(writer->out, LOG10_BATCH * USUAL_LINE_BYTES);
}

HOT_LOOPS static void put_pending_lines(struct arpa_writer *writer)
{
    const struct word_slot *slots = writer->model->vocabulary.slots;
    const unsigned order = writer->order;
    const bool has_backoffs = order < writer->model->order;
    struct log10_text probabilities[LOG10_BATCH], backoffs[LOG10_BATCH];
    log10_format(writer->pending_probabilities, probabilities);
    if (has_backoffs)
        log10_format(writer->pending_backoffs, backoffs);
    char *to = text_writer_reserve(writer->out, LOG10_BATCH * USUAL_LINE_BYTES);
    for (size_t i = 0, count = writer->pending_count; i < count; i++) {
        char separator = '\t';
        to = put_log10(to, &probabilities[i]);
        for (unsigned word = 0; word < order; word++, separator = ' ') {
            const word_id id = writer->pending_words[i][word];
            const size_t length = slots[id].length;
            memcpy(to, &slots[id], sizeof *slots);
            *to++ = separator; /* in place of the slot's length */
            to = LIKELY(length) ? to + length : put_long_word(writer, to, id);
        }
        if (has_backoffs) {
            *to = '\t';
            to = put_log10(to + 1, &backoffs[i]);
        }
        *to++ = '\n';
    }
    writer->out->cursor = to;
    writer->pending_count = 0;
}

ALWAYS_INLINE void add_line(struct arpa_writer *writer, const word_id *context_words, word_id word,
                            double probability, double backoff)
{
    word_id *words = writer->pending_words[writer->pending_count];
    vocabulary_prefetch_word(&writer->model->vocabulary, word);
    memcpy(words, context_words, (MAX_ORDER - 1) * sizeof(word_id));
    words[writer->order - 1] = word;
    writer->pending_probabilities[writer->pending_count] = probability;
    writer->pending_backoffs[writer->pending_count] = backoff;
    if (!any_excluded(writer, words, writer->order) && ++writer->pending_count == LOG10_BATCH)
        put_pending_lines(writer);
}

static void add_unigrams(struct arpa_writer *writer)
{
    static const word_id no_context[MAX_ORDER - 1];
    const struct merged_model *model = writer->model;
    for (word_id word = 1; word <= model->vocabulary.size; word++) {
        /* <s> is never predicted; KenLM writes it with a log probability of 0. */
        double probability =
            word == model->vocabulary.start ? 1 : model->totals.probabilities[word];
        add_line(writer, no_context, word, probability,
                 backoff_reader_take(&writer->backoffs, word, 0));
    }
}

static void add_followers(struct arpa_writer *writer, struct context *context)
{
    const struct vocabulary *vocabulary = &writer->model->vocabulary;
    const bool has_backoffs = context->order < writer->model->order;
    word_id words[MAX_ORDER - 1] = {0};
    context_words(context, words);
    for (unsigned i = 0; i + 1 < context->order; i++)
        vocabulary_prefetch_word(vocabulary, words[i]);
    context_smooth(context);
    for (size_t i = 0; i < context->follower_count; i++) {
        const struct follower *follower = &context->followers[i];
        gram_key rest =
            gram_key_add_word(context->earlier_words, follower->word, vocabulary->word_bits);
        add_line(writer, words, follower->word, follower->probability,
                 has_backoffs ? backoff_reader_take(&writer->backoffs, context->pivot, rest) : 1);
    }
}

static void add_longer_grams(struct arpa_writer *writer)
{
    struct context_walk walk;
    context_walk_open(&walk, writer->model, writer->order, writer->model->memory_bytes / 4 * 3);
    for (struct context *context; (context = context_walk_next(&walk));)
        if (context->order == writer->order)
            add_followers(writer, context);
    context_walk_close(&walk);
}

static void put_section(struct arpa_writer *writer, unsigned order, const char *backoff_path)
{
    writer->order = order;
    writer->backoffs = backoff_path ? backoff_reader_open(writer->model, order, backoff_path)
                                    : (struct backoff_reader){0};
    if (order == 1)
        add_unigrams(writer);
    else
        add_longer_grams(writer);
    put_pending_lines(writer);
    if (backoff_path)
        backoff_reader_close(&writer->backoffs);
}

static void put_and_free(struct text_writer *out, char *text)
{
    text_writer_put(out, text_of(text));
    free(text);
}

void arpa_write(struct text_writer *out, const struct merged_model *model,
                const char *const *backoff_paths, const uint64_t *excluded)
{
    struct arpa_writer writer = {.out = out, .model = model, .excluded = excluded};
    text_writer_put(out, text_of("\\data\\\n"));
    for (unsigned order = 1; order <= model->order; order++)
        put_and_free(out,
                     format_string("ngram %u=%" PRIu64 "\n", order, count_lines(&writer, order)));
    for (unsigned order = 1; order <= model->order; order++) {
        put_and_free(out, format_string("\n\\%u-grams:\n", order));
        put_section(&writer, order, order < model->order ? backoff_paths[order - 1] : NULL);
    }
    text_writer_put(out, text_of("\n\\end\\\n"));
}
