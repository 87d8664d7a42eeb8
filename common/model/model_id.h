/* Names a model by its words, its counts and its settings, so that a directory with another
 * model's files is noticed. It is the same however the text was saved, split or sharded. */
#ifndef COMMON_MODEL_MODEL_ID_H
#define COMMON_MODEL_MODEL_ID_H

#include "common/model/shard.h"

/* A row for a program's table of options. */
// clang-format off
#define MODEL_SETTINGS_OPTION(settings) \
    {"--settings TEXT", OPTION_TEXT, &(settings), OPTIONAL, \
     "the tokenizer's and the smoothing's, for the model's id"}
// clang-format on

/* One n-gram's term in the digest of all counts. That is a sum, so shards can add up their own. */
static inline uint64_t model_id_term(word_id pivot, gram_key rest, uint64_t count)
{
    const uint64_t golden = 0x9e3779b97f4a7c15, root_two = 0x6a09e667f3bcc909;
    gram_key product = (gram_key)((uint64_t)rest ^ golden) *
                       ((pivot * golden + (uint64_t)(rest >> 64)) * root_two ^ golden);
    return ((uint64_t)product ^ (uint64_t)(product >> 64)) * count;
}

/* 16 hexadecimal digits, for the caller to free(). */
char *model_id_of(struct shard_set shards, const char *settings);

#endif
