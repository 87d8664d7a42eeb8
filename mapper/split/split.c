#include "mapper/split/split.h"

#include "common/mapped_file.h"
#include "common/memory.h"
#include "common/progress.h"
#include "common/slice.h"
#include "lib/base/bytes.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
    USUAL_MAX_CHUNKS = 1000, /* chunks grow, up to the next limit, rather than pass this */
    GROWN_CHUNK_BYTES = 1 << 30,
    LEAST_CHUNK_BYTES = 1 << 20, /* unless less is asked for */
    SHARDS_PER_WORKER = 2,       /* more would even out the load, but each costs a file per chunk */
    MOST_BYTES_PER_SHARD = 128 << 20,
    LEAST_BYTES_PER_SHARD = 1 << 20,
    MAX_CHOSEN_SHARDS = 256,
    SEARCH_BYTES = 1 << 20,
};

static uint64_t divide_up(uint64_t amount, uint64_t divisor)
{
    return (amount + divisor - 1) / divisor;
}

static uint64_t choose_chunk_count(uint64_t total_bytes, const struct split_settings *settings)
{
    if (total_bytes < settings->small_bytes)
        return 1;
    uint64_t count = divide_up(total_bytes, settings->chunk_bytes);
    count = min_u64(count, max_u64(USUAL_MAX_CHUNKS, divide_up(total_bytes, GROWN_CHUNK_BYTES)));
    uint64_t rounded = divide_up(count, settings->workers) * settings->workers;
    return max_u64(min_u64(rounded, total_bytes / LEAST_CHUNK_BYTES), max_u64(count, 1));
}

static uint64_t choose_shards(uint64_t total_bytes, const struct split_settings *settings)
{
    if (settings->shards)
        return settings->shards;
    if (total_bytes < settings->small_bytes)
        return 1;
    uint64_t for_workers =
        min_u64(SHARDS_PER_WORKER * settings->workers, total_bytes / LEAST_BYTES_PER_SHARD);
    uint64_t for_size = max_u64(divide_up(total_bytes, MOST_BYTES_PER_SHARD), 1);
    return min_u64(max_u64(for_workers, for_size), MAX_CHOSEN_SHARDS);
}

/* The first start of a line after `offset`, or the end of the text. CR LF is never parted. */
static uint64_t next_line_start(const struct mapped_file *text, size_t offset, bool cut_at_cr)
{
    for (; offset < text->length; offset += SEARCH_BYTES, progress_tick()) {
        const char *window = text->bytes + offset;
        size_t length = min_u64(SEARCH_BYTES, text->length - offset);
        const char *line_feed = memchr(window, '\n', length);
        const char *cr = cut_at_cr && !line_feed ? memchr(window, '\r', length) : NULL;
        if (!line_feed && !cr)
            continue;
        size_t end = (size_t)((line_feed ? line_feed : cr) + 1 - text->bytes);
        return end + (cr && end < text->length && text->bytes[end] == '\n');
    }
    return text->length;
}

struct splitter {
    struct chunk_plan plan;
    uint64_t position; /* in all the texts together */
    uint64_t chunk_bytes;
    uint64_t uncut_head_bytes;
    bool cut_at_cr;
};

static void end_open_chunk(struct chunk_plan *plan)
{
    if (plan->piece_count > chunk_plan_start(plan, plan->chunk_count))
        chunk_plan_end_chunk(plan);
}

/* Cuts aim at the multiples of the chunk size, so that a long line shifts only one of them. */
static void split_text(struct splitter *splitter, uint64_t number, const char *path, uint64_t size)
{
    struct chunk_plan *plan = &splitter->plan;
    struct mapped_file text = {0};
    for (uint64_t offset = 0, end; offset < size; offset = end) {
        uint64_t room = splitter->chunk_bytes - splitter->position % splitter->chunk_bytes;
        uint64_t aim = max_u64(offset + room, splitter->uncut_head_bytes);
        if (aim < size && !text.mapping)
            text = mapped_file_open_range(path, 0, size);
        end = aim < size ? next_line_start(&text, aim - 1, splitter->cut_at_cr) : size;
        chunk_plan_add_piece(plan, (struct piece){number, offset, end - offset});
        splitter->position += end - offset;
        if (end - offset >= room ||
            plan->piece_count - chunk_plan_start(plan, plan->chunk_count) == SPLIT_MAX_PIECES)
            chunk_plan_end_chunk(plan);
    }
    mapped_file_close(&text);
}

struct chunk_plan split_texts(const char *const *paths, size_t count,
                              const struct split_settings *settings)
{
    uint64_t *sizes = allocate(count, sizeof *sizes), total_bytes = 0;
    for (size_t i = 0; i < count; i++, progress_tick()) {
        struct stat status;
        if (stat(paths[i], &status) != 0)
            fail_errno("cannot read %s", paths[i]);
        total_bytes += sizes[i] = (uint64_t)status.st_size;
    }
    struct splitter splitter = {
        .plan.shards = choose_shards(total_bytes, settings),
        .chunk_bytes = divide_up(total_bytes, choose_chunk_count(total_bytes, settings)),
        .uncut_head_bytes = min_u64(FILE_HEAD_BYTES, settings->chunk_bytes),
        .cut_at_cr = settings->cut_at_cr,
    };
    for (size_t i = 0; i < count; i++)
        split_text(&splitter, i, paths[i], sizes[i]);
    if (total_bytes == 0)
        chunk_plan_add_piece(&splitter.plan, (struct piece){0});
    end_open_chunk(&splitter.plan);
    free(sizes);
    return splitter.plan;
}
