/* Numbers the words of one run in byte order, so that the run's n-grams sort as they will in the
 * merged vocabulary and the merge need not sort again. */
#ifndef MAPPER_COUNT_RUN_VOCABULARY_H
#define MAPPER_COUNT_RUN_VOCABULARY_H

#include "common/array_file.h"
#include "mapper/count/token_words.h"

/* What building one costs for each token in the tokenizer's table. */
enum {
    RUN_VOCABULARY_BYTES_PER_TOKEN = 96
};

/* The first `context_count` tokens were counted by the run before, and are here only as context. */
struct token_span {
    const uint32_t *tokens;
    size_t context_count, count;
};

struct run_vocabulary {
    word_id size;
    uint32_t token_limit;
    word_id *word_of_token; /* NO_WORD for TOKEN_BREAK */
    uint32_t *counts;       /* by word id */
    uint16_t *shards;       /* by word id */
};

/* Also writes the run's spellings, as one array. */
struct run_vocabulary run_vocabulary_build(const struct token_words *words, struct token_span span,
                                           size_t shard_count, struct array_writer *words_file);
void run_vocabulary_free(struct run_vocabulary *vocabulary);

#endif
