#include "common/model/merged_model.h"

void merged_model_open(struct merged_model *model, const struct merged_model_flags *flags)
{
    model->vocabulary = vocabulary_open(flags->vocabulary);
    model->totals = totals_open(flags->totals, &model->vocabulary);
    model->order = (unsigned)model->totals.summary->order;
    model->shards = (struct shard_set){&model->vocabulary, flags->shards.items, flags->shards.count,
                                       .model_order = model->order};
    model->borders = ONE_PART;
    model->memory_bytes = flags->memory_bytes ? flags->memory_bytes : DEFAULT_TASK_MEMORY;
}

void merged_model_keep_part(struct merged_model *model, const char *borders_path, size_t part)
{
    model->borders = part_borders_read(borders_path);
    options_check_range("--part", part, 0, model->borders.count - 1);
    model->shards.borders = borders_path ? &model->borders : NULL;
    model->shards.part = part;
}

void merged_model_close(struct merged_model *model)
{
    totals_close(&model->totals);
    vocabulary_close(&model->vocabulary);
}
