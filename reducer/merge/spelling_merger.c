#include "reducer/merge/spelling_merger.h"

#include "common/fail.h"
#include "common/merge_queue.h"

#include <stdlib.h>

enum {
    MIN_PENDING_IDS = 16,
    MAX_PENDING_IDS = 8192,
};

struct run_cursor {
    struct run_spelling entry;
    uint64_t word_prefix;
    struct run_list unread;
    word_id last_id;
    word_id *pending; /* the stretch of the run's map that is not yet written */
    size_t pending_count;
    uint64_t map_offset;
};

struct spelling_merger {
    struct array_writer maps;
    struct run_cursor *runs;
    struct merge_queue queue;
    word_id *pending;
    size_t pending_capacity; /* for each run */
};

static bool take_entry(struct run_cursor *run)
{
    if (!run_list_take(&run->unread, &run->entry))
        return false;
    run->word_prefix = text_sort_prefix(run->entry.word);
    return true;
}

static bool comes_before(const void *first, const void *second)
{
    const struct run_cursor *a = *(void *const *)first, *b = *(void *const *)second;
    if (a->word_prefix != b->word_prefix)
        return a->word_prefix < b->word_prefix;
    int order = text_compare(a->entry.word, b->entry.word);
    return (order ? order : text_compare(a->entry.spelling, b->entry.spelling)) < 0;
}

/* The maps grow side by side, so each is laid out in zeros first. Returns where word 1 goes. */
static uint64_t reserve_map(struct array_writer *maps, struct run_list list)
{
    const word_id none = NO_WORD;
    array_writer_put(maps, &none, sizeof none);
    struct text previous = text_of("");
    for (struct run_spelling entry; run_list_take(&list, &entry); previous = entry.word)
        if (!text_equal(entry.word, previous))
            array_writer_put(maps, &none, sizeof none);
    return array_writer_end_array(maps) + sizeof none;
}

static size_t pending_capacity_for(size_t run_count, size_t memory_bytes)
{
    size_t bytes_per_run = memory_bytes / 2 / (run_count + 1);
    if (bytes_per_run < sizeof(struct run_cursor) + MIN_PENDING_IDS * sizeof(word_id))
        fail_needs_memory(
            0,
            "%zu runs are too many to merge in %zu MB; raise --memory, or count again with "
            "--force and a higher --spill-entries",
            run_count, memory_bytes >> 20);
    return min_u64(MAX_PENDING_IDS, (bytes_per_run - sizeof(struct run_cursor)) / sizeof(word_id));
}

struct spelling_merger *spelling_merger_open(const struct run_lists *lists, const char *maps_path,
                                             size_t memory_bytes)
{
    const size_t run_count = lists->count;
    struct spelling_merger *merger = allocate(1, sizeof *merger);
    merger->pending_capacity = pending_capacity_for(run_count, memory_bytes);
    merger->pending = allocate(run_count * merger->pending_capacity, sizeof(word_id));
    merger->runs = allocate(run_count, sizeof *merger->runs);
    if (maps_path)
        merger->maps = array_writer_create(maps_path, &word_maps_format);
    for (size_t i = 0; i < run_count; i++) {
        struct run_cursor *run = &merger->runs[i];
        run->unread = lists->runs[i];
        run->pending = merger->pending + i * merger->pending_capacity;
        run->map_offset = maps_path ? reserve_map(&merger->maps, run->unread) : 0;
        if (take_entry(run))
            merge_queue_add(&merger->queue, run, comes_before);
    }
    return merger;
}

const struct run_spelling *spelling_merger_peek(const struct spelling_merger *merger)
{
    const struct run_cursor *least = merger->queue.count ? merge_queue_first(&merger->queue) : NULL;
    return least ? &least->entry : NULL;
}

void spelling_merger_pop(struct spelling_merger *merger, word_id merged_id)
{
    struct run_cursor *run = merge_queue_first(&merger->queue);
    if (merged_id != run->last_id)
        run->pending[run->pending_count++] = run->last_id = merged_id;
    const bool has_more = take_entry(run);
    if (run->pending_count == merger->pending_capacity || !has_more) {
        size_t bytes = run->pending_count * sizeof *run->pending;
        if (merger->maps.out.file)
            output_file_patch(merger->maps.out.file, run->map_offset, run->pending, bytes);
        run->map_offset += bytes;
        run->pending_count = 0;
    }
    merge_queue_settle(&merger->queue, has_more, comes_before);
}

void spelling_merger_commit(struct spelling_merger *merger)
{
    if (merger->maps.out.file)
        array_writer_commit(&merger->maps);
    free(merger->pending);
    merge_queue_free(&merger->queue);
    free(merger->runs);
    free(merger);
}
