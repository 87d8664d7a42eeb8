#include "scorer/export/arpa_lines.h"

#include "common/cpu.h"
#include "common/memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* Room for a line whose words all fit their slots, and for the copies that overshoot. */
enum {
    USUAL_LINE_BYTES =
        2 * sizeof(struct log10_text) + (BACKOFF_MAX_ORDER + 1) * sizeof(struct word_slot)
};

static char *put_long_word(struct arpa_lines *lines, char *to, word_id id)
{
    lines->out->cursor = to;
    text_writer_put(lines->out, vocabulary_word(lines->vocabulary, id));
    return text_writer_reserve(lines->out, LOG10_BATCH * USUAL_LINE_BYTES);
}

HOT_LOOPS void arpa_lines_flush(struct arpa_lines *lines)
{
    const struct word_slot *slots = lines->vocabulary->slots;
    const unsigned order = lines->order;
    const bool has_weights = order < lines->model_order;
    struct log10_text probabilities[LOG10_BATCH], weights[LOG10_BATCH];
    log10_format(lines->probabilities, probabilities);
    if (has_weights)
        log10_format(lines->weights, weights);
    char *to = text_writer_reserve(lines->out, LOG10_BATCH * USUAL_LINE_BYTES);
    for (size_t i = 0, count = lines->count; i < count; i++) {
        char separator = '\t';
        to = put_log10(to, &probabilities[i]);
        for (unsigned word = 0; word < order; word++, separator = ' ') {
            const word_id id = lines->words[i][word];
            const size_t length = slots[id].length;
            memcpy(to, &slots[id], sizeof *slots);
            *to++ = separator; /* in place of the slot's length */
            to = LIKELY(length) ? to + length : put_long_word(lines, to, id);
        }
        if (has_weights) {
            *to = '\t';
            to = put_log10(to + 1, &weights[i]);
        }
        *to++ = '\n';
    }
    lines->out->cursor = to;
    lines->count = 0;
}

void arpa_lines_add_unigram(struct arpa_lines *lines, word_id word, double probability,
                            double weight)
{
    static const word_id no_context[BACKOFF_MAX_ORDER];
    /* <s> is never predicted; KenLM writes it with a log probability of 0. */
    arpa_lines_add(lines, no_context, word, word == lines->vocabulary->start ? 1 : probability,
                   weight);
}

static void put_and_free(struct text_writer *out, char *text)
{
    text_writer_put(out, text_of(text));
    free(text);
}

void arpa_lines_begin(struct arpa_lines *lines, const uint64_t *sizes)
{
    text_writer_put(lines->out, text_of("\\data\\\n"));
    for (unsigned order = 1; order <= lines->model_order; order++)
        put_and_free(lines->out, format_string("ngram %u=%" PRIu64 "\n", order, sizes[order]));
}

bool arpa_lines_next_section(struct arpa_lines *lines)
{
    if (lines->count)
        arpa_lines_flush(lines);
    if (lines->order == lines->model_order) {
        text_writer_put(lines->out, text_of("\n\\end\\\n"));
        return false;
    }
    put_and_free(lines->out, format_string("\n\\%u-grams:\n", ++lines->order));
    return true;
}
