/* The description of a back-off model: the one form in which counts, a file, a mixture or pruning
 * hand a model to the ARPA writer, the word lists and the pack.
 *
 * A model is its words, each with a unigram probability, and its contexts. A context h has a
 * back-off weight, and followers w with their probabilities p(w|h). Any other word has
 * weight * p(w|h'), where h' is h less its first word. An absent context has the weight 1.
 *
 *   - Numbers are plain, not logarithms. A weight may exceed 1, and either may be 0.
 *   - Words are numbered from 1 in byte order. <s>, </s> and <unk> are always there, and <s> has
 *     the probability 0. An excluded word is simply not there.
 *   - The prefix and the suffix of every n-gram are n-grams too, and so is every context.
 *   - If h is a context then so is h'. Only in a model from another toolkit can a context have no
 *     followers.
 *
 * Contexts are kept in context order: by their last word, the pivot, then by the word before it,
 * and so on. They are dealt into parts, so that tasks can write them side by side; all contexts of
 * one pivot are in one part. Read them with contexts.h, or as n-grams with ngrams.h.
 *
 *   PREFIX.words        a vocabulary file. Without has_counts, a count is the word's
 *                       probability times IMAGINED_TOKENS
 *   PREFIX.1            an array file: u64 order, parts and has_counts; the tokenizer's settings
 *                       with a NUL; a float probability by id; a byte of flags by id
 *   PREFIX.ORDER.PART   for orders from 2 and parts from 0; see contexts.h */
#ifndef COMMON_BACKOFF_DESCRIPTION_H
#define COMMON_BACKOFF_DESCRIPTION_H

#include "common/model/vocabulary.h"

/* The size of the text that a model without counts is taken to come from. */
#define IMAGINED_TOKENS 1e10

enum word_flag {
    WORD_OFFENSIVE = 1, /* known, but never suggested */
};

struct description_settings {
    unsigned order; /* from 1; the highest orders may be empty */
    size_t part_count;
    bool has_counts;
    const char *tokenizer; /* its settings, as one string */
};

struct description {
    struct description_settings settings;
    struct vocabulary vocabulary;
    const float *probabilities; /* by word id */
    const uint8_t *flags;       /* by word id */
    char *prefix, *words_path, *head_path;
    struct array_file head;
};

/* Opens the words alone, so the parts need not exist yet. */
struct description description_open(const char *prefix);
void description_close(struct description *description);

struct description_size {
    uint64_t ngrams;
    uint64_t contexts; /* of those n-grams, and so one word shorter */
};

/* Of one order, without reading it through. */
struct description_size description_size(const struct description *description, unsigned order);

struct described_word {
    struct text word, spelling; /* the spelling may be empty */
    uint64_t count;
    float probability;
    uint8_t flags;
};

struct described_word description_word(const struct description *description, word_id id);

/* Writes PREFIX.words and PREFIX.1. Memory: a byte a word. */
struct description_writer;

struct description_writer *description_writer_create(const char *prefix,
                                                     struct description_settings settings);
/* Words come in byte order, with the three markers among them. Returns the word's id. */
word_id description_writer_add(struct description_writer *writer, struct described_word word);
void description_writer_commit(struct description_writer *writer);

#endif
