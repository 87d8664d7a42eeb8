#include "common/grams/gram_merger.h"

#include "common/cpu.h"
#include "common/fail.h"
#include "common/grams/merge_source.h"
#include "common/memory.h"

#include <stdlib.h>

enum {
    BATCH_GRAMS = 256
};

static const struct block_format scratch_format = {"MRGE", 1};

struct gram_merger {
    struct gram_shape shape;
    struct merge_source *sources;
    size_t source_count;
    struct output_file *scratch_files[MERGE_FAN_IN]; /* of the sources that have one */

    /* The tree over the current pivot's sources. Node 1 is the root, node n has the children 2n
     * and 2n + 1, and leaf i is node leaf_count + i. A node holds the tag that lost there. */
    word_id pivot;
    struct merge_source *leaves[MERGE_FAN_IN];
    size_t leaf_count;
    merge_tag losers[MERGE_FAN_IN], winner;

    struct gram batch[BATCH_GRAMS];
    uint8_t *payloads;
    size_t payload_capacity;
};

static bool start_next_pivot(struct gram_merger *merger)
{
    merger->pivot = END_OF_GRAMS;
    for (size_t i = 0; i < merger->source_count; i++)
        merger->pivot = (word_id)min_u64(merger->pivot, merger->sources[i].pivot);
    if (merger->pivot == END_OF_GRAMS)
        return false;

    size_t leaf_count = 0;
    for (size_t i = 0; i < merger->source_count; i++)
        if (merger->sources[i].pivot == merger->pivot)
            merger->leaves[leaf_count++] = &merger->sources[i];
    merger->leaf_count = leaf_count;

    merge_tag winners[2 * MERGE_FAN_IN];
    winners[1] = MERGE_EXHAUSTED;
    for (size_t leaf = 0; leaf < leaf_count; leaf++) {
        merge_source_start_pivot(merger->leaves[leaf], (unsigned)leaf);
        winners[leaf_count + leaf] = merger->leaves[leaf]->next->tag;
    }
    for (size_t node = leaf_count; node-- > 1;) {
        merge_tag left = winners[2 * node], right = winners[2 * node + 1];
        winners[node] = left < right ? left : right;
        merger->losers[node] = left < right ? right : left;
    }
    merger->winner = winners[1];
    return true;
}

/* Moves the leaf to its next gram and plays that up the tree. Who wins is a coin toss, so neither
 * variant branches on it. */
ALWAYS_INLINE merge_tag replay(struct gram_merger *merger, size_t leaf, enum key_width width)
{
    merge_tag winner = merge_source_pop(merger->leaves[leaf]);
    for (size_t node = (merger->leaf_count + leaf) / 2; node > 0; node /= 2) {
        if (width == NARROW_KEYS) {
            uint64_t challenger = (uint64_t)winner, holder = (uint64_t)merger->losers[node];
            winner = min_u64(challenger, holder);
            merger->losers[node] = challenger ^ holder ^ (uint64_t)winner;
        } else {
            merge_tag holder = merger->losers[node];
            uint64_t holder_wins = -(uint64_t)(holder < winner);
            merge_tag swap = (holder ^ winner) & ((merge_tag)holder_wins << 64 | holder_wins);
            merger->losers[node] = holder ^ swap;
            winner ^= swap;
        }
    }
    return gram_key_fit(winner, width);
}

ALWAYS_INLINE size_t read_counts(struct gram_merger *merger, enum key_width width)
{
    const merge_tag exhausted = gram_key_fit(MERGE_EXHAUSTED, width);
    merge_tag winner = merger->winner & exhausted;
    struct gram *gram = merger->batch;
    uint64_t sum = 0;
    while (winner != exhausted && gram < merger->batch + BATCH_GRAMS) {
        size_t leaf = (size_t)winner % MERGE_FAN_IN;
        gram_key rest = winner / MERGE_FAN_IN;
        sum += merger->leaves[leaf]->next->count;
        if (UNLIKELY(sum > MAX_COUNT))
            fail("an n-gram occurs 2^56 times or more, which is past the limit");
        *gram = (struct gram){rest, sum, merger->pivot, 0};
        winner = replay(merger, leaf, width);
        bool key_changes = winner / MERGE_FAN_IN != rest;
        gram += key_changes;
        sum &= (uint64_t)key_changes - 1;
    }
    merger->winner = winner == exhausted ? MERGE_EXHAUSTED : winner;
    return (size_t)(gram - merger->batch);
}

/* Grams with payloads have distinct keys, so nothing is added up. */
static size_t read_payloads(struct gram_merger *merger)
{
    size_t count = 0, used = 0;
    while (merger->winner != MERGE_EXHAUSTED && count < BATCH_GRAMS && used < BLOCK_BYTES) {
        size_t leaf = (size_t)merger->winner % MERGE_FAN_IN;
        const struct merge_source *source = merger->leaves[leaf];
        size_t length = source->next->count;
        if (used + length >= merger->payload_capacity)
            merger->payloads =
                grow_array(merger->payloads, &merger->payload_capacity, used + length + 1, 1);
        memcpy(merger->payloads + used, source->payload, length);
        merger->batch[count++] =
            (struct gram){merger->winner / MERGE_FAN_IN, length, merger->pivot, (uint32_t)used};
        used += length;
        merger->winner = replay(merger, leaf, WIDE_KEYS);
    }
    return count;
}

HOT_LOOPS struct gram_batch gram_merger_read(struct gram_merger *merger)
{
    size_t count;
    if (merger->winner == MERGE_EXHAUSTED && !start_next_pivot(merger))
        count = 0;
    else if (merger->shape.has_payloads)
        count = read_payloads(merger);
    else if (merge_tag_width(merger->shape) == NARROW_KEYS)
        count = read_counts(merger, NARROW_KEYS);
    else
        count = read_counts(merger, WIDE_KEYS);
    return (struct gram_batch){merger->batch, count, merger->payloads};
}

void gram_merger_close(struct gram_merger *merger)
{
    for (size_t i = 0; i < merger->source_count; i++) {
        merge_source_close(&merger->sources[i]);
        if (merger->scratch_files[i])
            output_file_discard(merger->scratch_files[i]);
    }
    free(merger->sources);
    free(merger->payloads);
    free(merger);
}

struct queued_run {
    struct gram_run run;
    struct output_file *scratch_file; /* NULL for the caller's runs */
};

static struct gram_merger *open_one_pass(const struct queued_run *runs, size_t run_count,
                                         struct gram_shape shape)
{
    struct gram_merger *merger = allocate(1, sizeof *merger);
    merger->shape = shape;
    merger->winner = MERGE_EXHAUSTED;
    merger->sources = allocate(run_count, sizeof *merger->sources);
    merger->source_count = run_count;
    for (size_t i = 0; i < run_count; i++) {
        merge_source_open(&merger->sources[i], &runs[i].run, shape);
        merger->scratch_files[i] = runs[i].scratch_file;
    }
    return merger;
}

static struct queued_run merge_into_scratch(struct gram_merger *merger, const char *path)
{
    struct gram_writer writer = gram_writer_create(path, &scratch_format);
    for (struct gram_batch batch; (batch = gram_merger_read(merger)).count;)
        for (const struct gram *gram = batch.grams; gram < batch.grams + batch.count; gram++)
            if (merger->shape.has_payloads)
                gram_writer_put_payload(&writer, gram, batch.payloads + gram->payload_offset);
            else
                gram_writer_put(&writer, gram->pivot, gram->rest, gram->count, 0);
    gram_merger_close(merger);
    gram_writer_end_stream(&writer);
    struct output_file *file = block_writer_finish_scratch(&writer.blocks);
    return (struct queued_run){
        {.section = block_file_only_section(file->temporary_path, &scratch_format)}, file};
}

struct gram_merger *gram_merger_open(const struct gram_run *runs, size_t run_count,
                                     struct gram_shape shape, const char *scratch_prefix)
{
    struct queued_run *queue = allocate(2 * run_count, sizeof *queue);
    size_t head = 0, tail = 0;
    for (size_t i = 0; i < run_count; i++)
        if (runs[i].section.start < runs[i].section.end)
            queue[tail++].run = runs[i];
    while (tail - head > MERGE_FAN_IN) {
        /* No more than it takes to bring the last pass down to the fan-in. */
        size_t taken = min_u64(MERGE_FAN_IN, tail - head - MERGE_FAN_IN + 1);
        char *path = format_string("%s.merge-%zu", scratch_prefix, tail);
        queue[tail++] = merge_into_scratch(open_one_pass(queue + head, taken, shape), path);
        head += taken;
        free(path);
    }
    struct gram_merger *merger = open_one_pass(queue + head, tail - head, shape);
    free(queue);
    return merger;
}

struct gram_merger *gram_merger_open_files(const char *const *paths, size_t path_count,
                                           const struct block_format *format,
                                           struct gram_shape shape, const char *scratch_prefix)
{
    return gram_merger_open_part(paths, path_count, format, shape, scratch_prefix, 0, 1);
}

struct gram_merger *gram_merger_open_part(const char *const *paths, size_t path_count,
                                          const struct block_format *format,
                                          struct gram_shape shape, const char *scratch_prefix,
                                          size_t part, size_t part_count)
{
    struct gram_run *runs = NULL;
    size_t run_count = 0, capacity = 0;
    for (size_t file = 0; file < path_count; file++) {
        size_t count;
        struct block_section *sections = block_file_sections(paths[file], format, &count);
        runs = grow_array(runs, &capacity, run_count + count, sizeof *runs);
        if (count % part_count)
            fail_damaged(paths[file], "it was cut into other parts");
        for (size_t i = part; i < count; i += part_count)
            runs[run_count++] = (struct gram_run){.section = sections[i]};
        free(sections);
    }
    struct gram_merger *merger = gram_merger_open(runs, run_count, shape, scratch_prefix);
    free(runs);
    return merger;
}
