/* The merged shards in a model directory's work/, which stand in for a missing counts.sqlite. */
#ifndef SCORER_IMPORT_KEPT_WORK_H
#define SCORER_IMPORT_KEPT_WORK_H

#include "common/model/shard.h"
#include "scorer/import/model_directory.h"

#include <glob.h>

struct kept_work {
    struct vocabulary vocabulary;
    struct shard_set shards; /* points at `vocabulary`, so the struct must stay where it is */
    char *vocabulary_path;
    glob_t prefixes;
};

/* Fails unless the work is there, and is that of the model in model.json. */
void kept_work_open(struct kept_work *work, const char *directory, const struct model_json *model);
/* The size of the shards' files of counts. */
uint64_t kept_work_bytes(const struct kept_work *work);
void kept_work_close(struct kept_work *work);

#endif
