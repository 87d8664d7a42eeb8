/* The text of an ARPA file. Lines gather in batches, which a second thread formats if there is a
 * core for it. */
#ifndef SCORER_EXPORT_ARPA_LINES_H
#define SCORER_EXPORT_ARPA_LINES_H

#include "common/backoff/description.h"
#include "scorer/export/backoffs.h"
#include "scorer/export/log10_text.h"

struct arpa_file {
    struct text_writer *out;
    const struct vocabulary *vocabulary;
    unsigned model_order;
    bool second_core;
    struct backoff_reader *backoffs; /* if given, the lines' weights are read from it */
};

/* `sizes` has the number of n-grams by order. */
void arpa_put_head(const struct arpa_file *file, const uint64_t *sizes);
void arpa_put_heading(const struct arpa_file *file, unsigned order);
void arpa_put_end(const struct arpa_file *file);

struct arpa_batch {
    size_t count;
    double probabilities[LOG10_BATCH], weights[LOG10_BATCH];
    word_id words[LOG10_BATCH * MAX_ORDER]; /* line after line, with no gaps */
};

/* Lines of one order. Until they are finished, nothing else may be put in the file. */
struct arpa_lines {
    unsigned order;
    struct arpa_batch *batch, *parcel_end;
    struct relay *relay;
    struct arpa_formatter *formatter;
};

struct arpa_lines arpa_lines_start(const struct arpa_file *file, unsigned order);
void arpa_lines_next_batch(struct arpa_lines *lines);
void arpa_lines_finish(struct arpa_lines *lines);

/* `context` is an array of MAX_ORDER, with the words before `word` at its front. */
ALWAYS_INLINE void arpa_lines_add(struct arpa_lines *lines, const word_id *context, word_id word,
                                  double probability, double weight)
{
    struct arpa_batch *batch = lines->batch;
    const size_t line = batch->count++;
    word_id *words = batch->words + line * lines->order;
    memcpy(words, context, (MAX_ORDER - 1) * sizeof *words);
    words[lines->order - 1] = word;
    batch->probabilities[line] = probability;
    batch->weights[line] = weight;
    if (line + 1 == LOG10_BATCH)
        arpa_lines_next_batch(lines);
}

void arpa_lines_add_unigram(struct arpa_lines *lines, word_id word, double probability,
                            double weight);

#endif
