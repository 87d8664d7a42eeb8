/* The count stage: slices of text in, sorted runs out (common/model/run_files.h).
 *
 * Tokens collect in a buffer until it or the table of spellings is full. The buffer is then sorted
 * and spilled, and its last few tokens stay as the next run's context, so a sentence of any length
 * is counted exactly. Only the highest order is counted; reconcile derives the others.
 *
 * A survey is a first pass that writes only the words, to find the common ones or their usual
 * spellings. */
#ifndef MAPPER_COUNT_COUNT_H
#define MAPPER_COUNT_COUNT_H

#include "common/input/reader.h"
#include "common/text/tokenizer.h"

#define COUNT_MIN_MEMORY_BYTES ((uint64_t)16 << 20)

struct count_settings {
    struct slice_list slices;
    struct input_settings input;
    const char *prefix;
    struct text_settings text;
    const char *usual_path, *chosen_path; /* the vocabularies of token_words.h, or NULL */
    bool words_only, file_per_shard;
    uint64_t order, shard_count;
    uint64_t memory_bytes;
    uint64_t spill_entries; /* 0 leaves it to the memory */
};

void count_chunk(const struct count_settings *settings);

#endif
