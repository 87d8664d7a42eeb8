#include "common/model/totals.h"

static const struct block_format totals_format = {"TOTL", 3};

static double lowest_probability(const struct totals_summary *summary, uint32_t continuations,
                                 word_id vocabulary_size)
{
    if (summary->smoothing != SMOOTHING_LEGACY)
        return totals_unigram_probability(summary, continuations, vocabulary_size);
    return continuations ? continuations / (double)summary->grams[2] : 0;
}

void totals_write(const char *path, const struct totals_summary *summary,
                  const uint32_t *continuations, const struct vocabulary *vocabulary)
{
    struct array_writer writer = array_writer_create(path, &totals_format);
    array_writer_put(&writer, summary, sizeof *summary);
    array_writer_end_array(&writer);
    array_writer_put(&writer, continuations, (vocabulary->size + 1) * sizeof *continuations);
    array_writer_end_array(&writer);
    for (word_id word = 0; word <= vocabulary->size; word++) {
        double probability = 0;
        if (word != NO_WORD && word != vocabulary->start)
            probability = lowest_probability(summary, continuations[word], vocabulary->size);
        array_writer_put(&writer, &probability, sizeof probability);
    }
    array_writer_end_array(&writer);
    array_writer_commit(&writer);
}

struct totals totals_open(const char *path, const struct vocabulary *vocabulary)
{
    struct totals totals = {.file = array_file_open(path, &totals_format)};
    size_t ids = vocabulary->size + 1;
    totals.summary = array_file_get_exactly(&totals.file, 0, sizeof *totals.summary);
    totals.continuations = array_file_get_exactly(&totals.file, 1, ids * sizeof(uint32_t));
    totals.probabilities = array_file_get_exactly(&totals.file, 2, ids * sizeof(double));
    return totals;
}

void totals_close(struct totals *totals)
{
    array_file_close(&totals->file);
}
