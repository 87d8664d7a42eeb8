#include "scorer/tables/score.h"

#include "common/bit_set.h"
#include "common/grams/gram_sorter.h"
#include "common/job/shared_file.h"
#include "scorer/tables/gain.h"
#include "scorer/tables/json_table.h"
#include "scorer/tables/size_cap.h"
#include "scorer/walk/suggester.h"

#include <stdlib.h>

/* The program itself, the sums by priority, and the rounding of buffers to huge pages. */
enum {
    OVERHEAD_BYTES = 8 << 20
};

struct scorer {
    const struct suggestion_flags *flags;
    struct merged_model model;
    struct context_walk walk;
    struct suggester suggester;
    uint64_t *barred;
    struct gram_sorter fragments[MAX_TABLE_ORDER + 1]; /* by order */
    uint8_t *payload;

    struct priority_sizes *sizes; /* NULL without --max-size */
    struct part_borders borders;
    uint64_t *stretch_sizes;       /* NULL unless the tables are written in parts */
    struct json_table_style style; /* for either kind of size */
};

static bool has_enough_support(const struct scorer *scorer, const struct context *context)
{
    return context->support >=
           (context->order == 2 ? scorer->flags->min_bigram_count : scorer->flags->min_ngram_count);
}

/* A context may start with <s>; no other barred word may be in it. */
static bool has_barred_word(const struct scorer *scorer, const word_id *words, unsigned length)
{
    for (unsigned i = 0; i < length; i++)
        if (bit_set_has(scorer->barred, words[i]) && words[i] != scorer->model.vocabulary.start)
            return true;
    return false;
}

static void set_priority(struct scorer *scorer, struct context *context, const struct gram *key,
                         const struct ranking *list)
{
    struct context *shorter = context->shorter;
    while (shorter && !has_enough_support(scorer, shorter))
        shorter = shorter->shorter;
    const struct ranking *fallback =
        shorter ? suggester_rank(&scorer->suggester, shorter, RAW_COUNTS) : NULL;

    struct table_entry entry =
        fragment_decode(key, scorer->payload, scorer->fragments[context->order].shape);
    uint64_t bytes = json_table_entry_bytes(&scorer->style, &entry, context->order);

    uint16_t priority = size_cap_priority(context_gain(context, list, fallback), bytes);
    fragment_set_priority(scorer->payload, priority);
    scorer->sizes->bytes[context->order][priority] += bytes;
}

static void add_to_stretch(struct scorer *scorer, unsigned order, const struct gram *key)
{
    struct table_entry entry =
        fragment_decode(key, scorer->payload, scorer->fragments[order].shape);
    uint64_t *sizes = scorer->stretch_sizes + part_of_word(&scorer->borders, key->pivot);
    sizes[table_first_stretch(order, scorer->borders.count)] +=
        json_table_entry_bytes(&scorer->style, &entry, order);
    if (order == MIN_ORDER)
        sizes[0] += json_table_support_bytes(&scorer->style, &entry);
}

static void score_context(struct scorer *scorer, struct context *context)
{
    word_id words[MAX_TABLE_ORDER - 1];
    context_words(context, words);
    if (has_barred_word(scorer, words, context->order - 1))
        return;
    const struct ranking *list = suggester_rank(&scorer->suggester, context, RAW_COUNTS);
    if (list->count == 0)
        return;
    struct gram key = gram_pack(words, context->order - 1, scorer->model.vocabulary.word_bits);
    key.count = fragment_encode(scorer->payload, context->support, list);
    if (scorer->sizes)
        set_priority(scorer, context, &key, list);
    if (scorer->stretch_sizes)
        add_to_stretch(scorer, context->order, &key);
    gram_sorter_add(&scorer->fragments[context->order], key, scorer->payload);
}

/* The walk may take up to two thirds of the memory, and the sorters share the rest. */
static void open_scorer(struct scorer *scorer, const struct score_settings *settings)
{
    struct merged_model *model = &scorer->model;
    merged_model_open(model, &settings->model);
    size_t limit = min_u64(scorer->flags->max_followers, model->vocabulary.size);
    size_t fixed_bytes = OVERHEAD_BYTES + suggester_memory_bytes(model, limit);
    if (fixed_bytes >= model->memory_bytes)
        fail_needs_memory(
            2 * fixed_bytes,
            "lists of %zu followers out of %u words need more than the %zu MB that a task can "
            "have; raise --memory, or lower --max-followers",
            limit, model->vocabulary.size, model->memory_bytes >> 20);
    size_t free_bytes = model->memory_bytes - fixed_bytes;
    context_walk_open(&scorer->walk, model, model->order, free_bytes / 3 * 2);
    scorer->barred = suggestion_flags_barred_words(scorer->flags, &model->vocabulary);
    suggester_open(&scorer->suggester, model, limit, scorer->barred);
    scorer->payload = allocate(fragment_max_payload_bytes(limit), 1);
    scorer->borders = part_borders_read(settings->borders_path);
    for (unsigned order = MIN_ORDER; order <= model->order; order++) {
        char *path = format_string("%s.%u", settings->prefix, order);
        scorer->fragments[order] = gram_sorter_create(
            path, &fragment_format, fragment_shape(order, model->vocabulary.word_bits),
            (free_bytes - scorer->walk.memory_bytes) / (model->order - 1));
        scorer->fragments[order].borders = scorer->borders;
        free(path);
    }
    if (settings->with_priorities)
        scorer->sizes = allocate(1, sizeof *scorer->sizes);
    if (settings->borders_path)
        scorer->stretch_sizes = allocate(model->order * scorer->borders.count, sizeof(uint64_t));
    if (scorer->sizes || scorer->stretch_sizes)
        scorer->style = json_table_style_create(&model->vocabulary, scorer->flags->usual_case);
}

static void commit_scorer(struct scorer *scorer, const char *prefix)
{
    for (unsigned order = MIN_ORDER; order <= scorer->model.order; order++)
        gram_sorter_commit(&scorer->fragments[order]);
    if (scorer->sizes) {
        char *path = format_string("%s.sizes", prefix);
        priority_sizes_write(path, scorer->sizes);
        free(path);
    }
    if (scorer->stretch_sizes) {
        char *path = format_string("%s.stretches", prefix);
        stretch_sizes_write(path, scorer->stretch_sizes,
                            scorer->model.order * scorer->borders.count);
        free(path);
    }
    if (scorer->sizes || scorer->stretch_sizes)
        json_table_style_free(&scorer->style);
    free(scorer->sizes);
    free(scorer->stretch_sizes);
    free(scorer->payload);
    suggester_close(&scorer->suggester);
    free(scorer->barred);
    context_walk_close(&scorer->walk);
    merged_model_close(&scorer->model);
}

void score_shard(const struct score_settings *settings)
{
    struct scorer scorer = {.flags = &settings->suggestions};
    open_scorer(&scorer, settings);
    for (struct context *context; (context = context_walk_next(&scorer.walk));)
        if (has_enough_support(&scorer, context))
            score_context(&scorer, context);
    commit_scorer(&scorer, settings->prefix);
}
