#include "scorer/export/arpa_lines.h"

#include "common/cpu.h"
#include "common/memory.h"
#include "common/relay.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* Room for a line whose words all fit their slots, and for the copies that overshoot. */
    USUAL_LINE_BYTES = 2 * sizeof(struct log10_text) + (MAX_ORDER + 1) * sizeof(struct word_slot),
    PARCEL_BATCHES = 64,
};

static void put_and_free(struct text_writer *out, char *text)
{
    text_writer_put(out, text_of(text));
    free(text);
}

void arpa_put_head(const struct arpa_file *file, const uint64_t *sizes)
{
    text_writer_put(file->out, text_of("\\data\\\n"));
    for (unsigned order = 1; order <= file->model_order; order++)
        put_and_free(file->out, format_string("ngram %u=%" PRIu64 "\n", order, sizes[order]));
}

void arpa_put_heading(const struct arpa_file *file, unsigned order)
{
    put_and_free(file->out, format_string("\n\\%u-grams:\n", order));
}

void arpa_put_end(const struct arpa_file *file)
{
    text_writer_put(file->out, text_of("\n\\end\\\n"));
}

/* Apart from the lines, so that the two threads share no cache line. */
struct arpa_formatter {
    struct arpa_file file;
    unsigned order;
};

static char *put_long_word(const struct arpa_file *file, char *to, word_id id)
{
    file->out->cursor = to;
    text_writer_put(file->out, vocabulary_word(file->vocabulary, id));
    return text_writer_reserve(file->out, LOG10_BATCH * USUAL_LINE_BYTES);
}

ALWAYS_INLINE void read_weights(const struct arpa_file *file, unsigned order,
                                struct arpa_batch *batch)
{
    const unsigned word_bits = file->vocabulary->word_bits;
    for (size_t i = 0; i < batch->count; i++) {
        const word_id *words = batch->words + i * order;
        gram_key rest = 0;
        for (unsigned place = order - 1; place-- > 1;)
            rest = gram_key_add_word(rest, words[place - 1], word_bits);
        rest = gram_key_add_word(rest, words[order - 1], word_bits);
        batch->weights[i] = order == 1
                                ? backoff_reader_take(file->backoffs, words[0], 0)
                                : backoff_reader_take(file->backoffs, words[order - 2], rest);
    }
}

HOT_LOOPS static void format_batch(const struct arpa_file *file, unsigned order,
                                   struct arpa_batch *batch)
{
    const struct word_slot *slots = file->vocabulary->slots;
    const bool has_weights = order < file->model_order;
    const word_id *next_word = batch->words;
    for (size_t i = 0; i < batch->count * order; i++)
        vocabulary_prefetch_word(file->vocabulary, batch->words[i]);
    struct log10_text probabilities[LOG10_BATCH], weights[LOG10_BATCH];
    log10_format(batch->probabilities, probabilities);
    if (file->backoffs)
        read_weights(file, order, batch);
    if (has_weights)
        log10_format(batch->weights, weights);
    char *to = text_writer_reserve(file->out, LOG10_BATCH * USUAL_LINE_BYTES);
    for (size_t i = 0, count = batch->count; i < count; i++) {
        char separator = '\t';
        to = put_log10(to, &probabilities[i]);
        for (unsigned word = 0; word < order; word++, separator = ' ') {
            const word_id id = *next_word++;
            const size_t length = slots[id].length;
            memcpy(to, &slots[id], sizeof *slots);
            *to++ = separator; /* in place of the slot's length */
            to = LIKELY(length) ? to + length : put_long_word(file, to, id);
        }
        if (has_weights) {
            *to = '\t';
            to = put_log10(to + 1, &weights[i]);
        }
        *to++ = '\n';
    }
    file->out->cursor = to;
}

static void format_parcel(void *user, void *parcel, size_t length)
{
    const struct arpa_formatter *formatter = user;
    struct arpa_batch *batches = parcel;
    for (size_t i = 0; i < length / sizeof *batches; i++)
        format_batch(&formatter->file, formatter->order, &batches[i]);
}

static void begin_parcel(struct arpa_lines *lines)
{
    lines->batch = relay_parcel(lines->relay);
    lines->parcel_end = lines->batch + (lines->formatter->file.second_core ? PARCEL_BATCHES : 1);
    lines->batch->count = 0;
}

static void post_parcel(struct arpa_lines *lines)
{
    relay_post(lines->relay, (size_t)((char *)lines->batch - (char *)relay_parcel(lines->relay)));
}

struct arpa_lines arpa_lines_start(const struct arpa_file *file, unsigned order)
{
    struct arpa_lines lines = {order, .formatter = allocate(1, sizeof *lines.formatter)};
    *lines.formatter = (struct arpa_formatter){*file, order};
    lines.relay = relay_start(PARCEL_BATCHES * sizeof *lines.batch, format_parcel, lines.formatter,
                              file->second_core);
    begin_parcel(&lines);
    return lines;
}

void arpa_lines_next_batch(struct arpa_lines *lines)
{
    if (++lines->batch < lines->parcel_end) {
        lines->batch->count = 0;
        return;
    }
    post_parcel(lines);
    begin_parcel(lines);
}

void arpa_lines_finish(struct arpa_lines *lines)
{
    lines->batch++;
    post_parcel(lines);
    relay_finish(lines->relay);
    free(lines->formatter);
}

void arpa_lines_add_unigram(struct arpa_lines *lines, word_id word, double probability,
                            double weight)
{
    static const word_id no_context[MAX_ORDER];
    /* <s> is never predicted; KenLM writes it with a log probability of 0. */
    const bool is_start = word == lines->formatter->file.vocabulary->start;
    arpa_lines_add(lines, no_context, word, is_start ? 1 : probability, weight);
}
