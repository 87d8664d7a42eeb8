#include "scorer/export/arpa.h"

#include "common/bit_set.h"
#include "common/model/context_walk.h"
#include "scorer/export/backoffs.h"
#include "scorer/export/logarithm.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    CONTEXT_TEXT_BYTES = MAX_ORDER * (UINT16_MAX + 1),
    LINE_SLACK_BYTES = 2 * LOG10_TEXT_BYTES + 32,
};

struct arpa_writer {
    struct text_writer *out;
    const struct merged_model *model;
    const uint64_t *excluded;
    bool has_backoffs; /* in the current section */
    struct backoff_reader backoffs;
    char *context_text; /* the current context's words, each followed by a space */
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

ALWAYS_INLINE void put_line(struct arpa_writer *writer, double probability, size_t context_length,
                            word_id last_word, double backoff)
{
    struct text word = vocabulary_word(&writer->model->vocabulary, last_word);
    char *to = text_writer_reserve(writer->out, context_length + word.length + LINE_SLACK_BYTES);
    to = put_log10(to, probability);
    *to++ = '\t';
    for (size_t done = 0; done < context_length; done += 32)
        memcpy(to + done, writer->context_text + done, 32);
    to = put_padded_text(to + context_length, word);
    if (writer->has_backoffs) {
        *to++ = '\t';
        to = put_log10(to, backoff);
    }
    *to++ = '\n';
    writer->out->cursor = to;
}

static void put_unigrams(struct arpa_writer *writer)
{
    const struct merged_model *model = writer->model;
    for (word_id word = 1; word <= model->vocabulary.size; word++) {
        /* <s> is never predicted; KenLM writes it with a log probability of 0. */
        double probability =
            word == model->vocabulary.start ? 1 : model->totals.probabilities[word];
        double backoff = backoff_reader_take(&writer->backoffs, word, 0);
        if (!any_excluded(writer, &word, 1))
            put_line(writer, probability, 0, word, backoff);
    }
}

static void put_context(struct arpa_writer *writer, struct context *context)
{
    const struct vocabulary *vocabulary = &writer->model->vocabulary;
    word_id words[MAX_ORDER - 1];
    context_words(context, words);
    bool is_excluded = any_excluded(writer, words, context->order - 1);
    char *text_end = writer->context_text;
    for (unsigned i = 0; i + 1 < context->order; i++) {
        text_end = put_padded_text(text_end, vocabulary_word(vocabulary, words[i]));
        *text_end++ = ' ';
    }
    context_smooth(context);
    for (size_t i = 0; i < context->follower_count; i++) {
        const struct follower *follower = &context->followers[i];
        gram_key rest =
            gram_key_add_word(context->earlier_words, follower->word, vocabulary->word_bits);
        double backoff = backoff_reader_take(&writer->backoffs, context->pivot, rest);
        if (!is_excluded && !any_excluded(writer, &follower->word, 1))
            put_line(writer, follower->probability, (size_t)(text_end - writer->context_text),
                     follower->word, backoff);
    }
}

static void put_longer_grams(struct arpa_writer *writer, unsigned order)
{
    struct context_walk walk;
    context_walk_open(&walk, writer->model, order, writer->model->memory_bytes / 4 * 3);
    for (struct context *context; (context = context_walk_next(&walk));)
        if (context->order == order)
            put_context(writer, context);
    context_walk_close(&walk);
}

static void put_and_free(struct text_writer *out, char *text)
{
    text_writer_put(out, text_of(text));
    free(text);
}

void arpa_write(struct text_writer *out, const struct merged_model *model,
                const char *const *backoff_paths, const uint64_t *excluded)
{
    struct arpa_writer writer = {out, model, excluded,
                                 .context_text = allocate(CONTEXT_TEXT_BYTES, 1)};
    text_writer_put(out, text_of("\\data\\\n"));
    for (unsigned order = 1; order <= model->order; order++)
        put_and_free(out,
                     format_string("ngram %u=%" PRIu64 "\n", order, count_lines(&writer, order)));
    for (unsigned order = 1; order <= model->order; order++) {
        put_and_free(out, format_string("\n\\%u-grams:\n", order));
        writer.has_backoffs = order < model->order;
        writer.backoffs = writer.has_backoffs
                              ? backoff_reader_open(model, order, backoff_paths[order - 1])
                              : (struct backoff_reader){0};
        if (order == 1)
            put_unigrams(&writer);
        else
            put_longer_grams(&writer, order);
        if (writer.has_backoffs)
            backoff_reader_close(&writer.backoffs);
    }
    text_writer_put(out, text_of("\n\\end\\\n"));
    free(writer.context_text);
}
