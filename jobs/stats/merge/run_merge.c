#include "jobs/stats/merge/run_merge.h"

#include "common/merge_queue.h"
#include "jobs/stats/row.h"

#include <stdlib.h>

enum {
    MOST_FAN_IN = 256
};

struct source {
    struct block_reader reader;
    struct record head;
};

size_t run_merge_fan_in(uint64_t memory_bytes)
{
    return max_u64(2, min_u64(MOST_FAN_IN, memory_bytes / 2 / (BLOCK_BYTES + NAME_MAX_BYTES)));
}

static bool precedes(const void *first, const void *second)
{
    const struct source *a = *(void *const *)first, *b = *(void *const *)second;
    return text_compare(a->head.name, b->head.name) < 0;
}

static const struct record *least(const struct merge_queue *queue)
{
    return &((const struct source *)merge_queue_first(queue))->head;
}

static void advance(struct merge_queue *queue)
{
    struct source *first = merge_queue_first(queue);
    merge_queue_settle(queue, part_get_record(&first->reader, &first->head), precedes);
}

static void drain(struct merge_queue *queue, record_sink *sink, void *context)
{
    char *name = allocate(NAME_MAX_BYTES, 1);
    while (queue->count) {
        struct record total = *least(queue);
        total.name.bytes = memcpy(name, total.name.bytes, total.name.length);
        advance(queue);
        while (queue->count && text_equal(least(queue)->name, total.name)) {
            tally_add(&total.tally, &least(queue)->tally);
            advance(queue);
        }
        sink(context, &total);
    }
    free(name);
}

static void merge_at_once(const struct block_section *runs, size_t count, record_sink *sink,
                          void *context)
{
    struct source *sources = allocate(count, sizeof *sources);
    struct merge_queue queue = {0};
    for (size_t i = 0; i < count; i++) {
        sources[i].reader = block_reader_open(runs[i]);
        if (part_get_record(&sources[i].reader, &sources[i].head))
            merge_queue_add(&queue, &sources[i], precedes);
    }
    drain(&queue, sink, context);
    for (size_t i = 0; i < count; i++)
        block_reader_close(&sources[i].reader);
    merge_queue_free(&queue);
    free(sources);
}

static void append_to_run(void *writer, const struct record *record)
{
    part_put_record(writer, record->name, &record->tally);
}

/* Returns a scratch file with one run for each `fan_in` of these. */
static struct output_file *merge_groups(const struct block_section *runs, size_t count,
                                        size_t fan_in, const char *path)
{
    struct block_writer writer = block_writer_create(path, &PART_FORMAT);
    for (size_t first = 0; first < count; first += fan_in) {
        merge_at_once(runs + first, min_u64(fan_in, count - first), append_to_run, &writer);
        block_writer_end_section(&writer);
    }
    return block_writer_finish_scratch(&writer);
}

void run_merge(const struct block_section *runs, size_t count, size_t fan_in,
               const char *scratch_path, record_sink *sink, void *context)
{
    struct output_file *scratch = NULL;
    struct block_section *scratch_runs = NULL;
    for (unsigned pass = 0; count > fan_in; pass++) {
        char *path = format_string("%s.pass-%u", scratch_path, pass % 2);
        struct output_file *merged = merge_groups(runs, count, fan_in, path);
        free(path);
        free(scratch_runs);
        if (scratch)
            output_file_discard(scratch);
        scratch = merged;
        runs = scratch_runs = block_file_sections(scratch->temporary_path, &PART_FORMAT, &count);
    }
    merge_at_once(runs, count, sink, context);
    free(scratch_runs);
    if (scratch)
        output_file_discard(scratch);
}
