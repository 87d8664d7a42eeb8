/* The text of an ARPA file. Lines wait in a batch while their words are fetched from memory. */
#ifndef SCORER_EXPORT_ARPA_LINES_H
#define SCORER_EXPORT_ARPA_LINES_H

#include "common/backoff/description.h"
#include "scorer/export/log10_text.h"

struct arpa_lines {
    struct text_writer *out;
    const struct vocabulary *vocabulary;
    unsigned model_order, order; /* the second is the current section's */
    size_t count;
    word_id words[LOG10_BATCH][BACKOFF_MAX_ORDER];
    double probabilities[LOG10_BATCH], weights[LOG10_BATCH];
};

/* Set the first three fields, and pass the number of n-grams by order. */
void arpa_lines_begin(struct arpa_lines *lines, const uint64_t *sizes);
/* Begins the next section; after the last it ends the file, and returns false. */
bool arpa_lines_next_section(struct arpa_lines *lines);
void arpa_lines_flush(struct arpa_lines *lines);

/* `context` is an array of BACKOFF_MAX_ORDER, with the words before `word` at its front. */
ALWAYS_INLINE void arpa_lines_add(struct arpa_lines *lines, const word_id *context, word_id word,
                                  double probability, double weight)
{
    word_id *words = lines->words[lines->count];
    vocabulary_prefetch_word(lines->vocabulary, word);
    memcpy(words, context, (BACKOFF_MAX_ORDER - 1) * sizeof *words);
    words[lines->order - 1] = word;
    lines->probabilities[lines->count] = probability;
    lines->weights[lines->count] = weight;
    if (++lines->count == LOG10_BATCH)
        arpa_lines_flush(lines);
}

void arpa_lines_add_unigram(struct arpa_lines *lines, word_id word, double probability,
                            double weight);

#endif
