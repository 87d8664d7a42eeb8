/* The files that every stage after `normalize` reads, and the flags that name them. */
#ifndef COMMON_MODEL_MERGED_MODEL_H
#define COMMON_MODEL_MERGED_MODEL_H

#include "common/model/part_borders.h"
#include "common/model/shard.h"
#include "common/model/totals.h"
#include "common/options.h"

struct merged_model_flags {
    const char *vocabulary, *totals;
    struct string_list shards;
    uint64_t memory_bytes;
};

/* Rows for a program's table of options. */
// clang-format off
#define MERGED_MODEL_OPTIONS(flags) \
    {"--vocabulary FILE", OPTION_TEXT, &(flags).vocabulary, REQUIRED, "from merge-vocabulary"}, \
    {"--totals FILE", OPTION_TEXT, &(flags).totals, REQUIRED, "from normalize"}, \
    {"--shards PREFIX...", OPTION_LIST, &(flags).shards, REQUIRED, "from reconcile, in order"}, \
    {"--memory SIZE", OPTION_SIZE, &(flags).memory_bytes, OPTIONAL, "this task's share (512M)"}
// clang-format on

#define DEFAULT_TASK_MEMORY ((uint64_t)512 << 20)

struct merged_model {
    struct vocabulary vocabulary;
    struct totals totals;
    struct shard_set shards; /* points at `vocabulary`, so the struct must stay where it is */
    struct part_borders borders;
    unsigned order;
    size_t memory_bytes;
};

void merged_model_open(struct merged_model *model, const struct merged_model_flags *flags);
/* From now on, `shards` has only the n-grams of this part. Without a path, that is all. */
void merged_model_keep_part(struct merged_model *model, const char *borders_path, size_t part);
void merged_model_close(struct merged_model *model);

#endif
