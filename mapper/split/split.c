#include "mapper/split/split.h"

#include "common/grams/parts.h"
#include "common/input/formats/layout.h"
#include "common/mapped_file.h"
#include "common/progress.h"

enum {
    USUAL_MAX_CHUNKS = 1000, /* chunks grow, up to the next limit, rather than pass this */
    GROWN_CHUNK_BYTES = 1 << 30,
    LEAST_CHUNK_BYTES = 1 << 20, /* unless less is asked for */
    SHARDS_PER_WORKER = 2,       /* more would even out the load, but each costs a file per chunk */
    MOST_BYTES_PER_SHARD = 128 << 20,
    LEAST_BYTES_PER_SHARD = 1 << 20,
    MAX_CHOSEN_SHARDS = 256,
    LEAST_PARTS = 4, /* fewer do not make up for measuring them first */
    MOST_PARTS_PER_CHUNK = 4,
    SEARCH_BYTES = 1 << 20,
    MOST_ARGUMENT_BYTES = 256 << 10, /* for the slices on a task's command line */
    SLICE_ARGUMENT_BYTES = 80,       /* beside its path and its name */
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

static uint64_t choose_parts(uint64_t total_bytes, const struct split_settings *settings)
{
    uint64_t parts = min_u64(min_u64(settings->workers, MAX_PARTS),
                             total_bytes * MOST_PARTS_PER_CHUNK / settings->chunk_bytes);
    return parts < LEAST_PARTS ? 1 : parts;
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
    const struct split_settings *settings;
    struct chunk_plan plan;
    uint64_t position; /* in all the texts together */
    uint64_t chunk_bytes;
    size_t argument_bytes; /* of the open chunk */
};

/* A text that is being cut. */
struct open_text {
    struct mapped_file file;
    struct input_reader *reader;
    const struct input_layout *layout; /* NULL for plain lines */
};

static struct open_text open_text(const struct slice *file, const struct input_settings *corpus)
{
    struct open_text text = {.file = mapped_file_open_range(file->path, 0, file->length)};
    if (corpus && input_format_chosen(corpus, file->name) != FORMAT_TEXT) {
        text.reader = input_open_slice(file, corpus);
        if (input_layout(text.reader)->format != FORMAT_TEXT)
            text.layout = input_layout(text.reader);
    }
    return text;
}

/* The first start of a record at or after `aim`. One starts at `offset`, unless that is 0. */
static uint64_t next_record_start(const struct open_text *text, size_t offset, size_t aim)
{
    const struct input_layout *layout = text->layout;
    offset = max_u64(offset, layout->header_bytes);
    if (layout_has_line_records(layout))
        offset = max_u64(offset, aim - 1);
    for (size_t released = offset; offset < aim;) {
        struct text rest = {text->file.bytes + offset, text->file.length - offset};
        offset += layout_measure(layout, rest, true);
        if (offset >= released + SEARCH_BYTES) {
            mapped_file_release_before(&text->file, released = offset);
            progress_tick();
        }
    }
    return offset;
}

static uint64_t room_in_chunk(const struct splitter *splitter)
{
    return splitter->chunk_bytes - splitter->position % splitter->chunk_bytes;
}

static void add_piece(struct splitter *splitter, const struct slice *file, struct piece piece)
{
    struct chunk_plan *plan = &splitter->plan;
    chunk_plan_add_piece(plan, piece);
    splitter->argument_bytes += strlen(file->path) + strlen(file->name) + SLICE_ARGUMENT_BYTES;
    if (piece.plain_bytes >= room_in_chunk(splitter) ||
        splitter->argument_bytes >= MOST_ARGUMENT_BYTES) {
        chunk_plan_end_chunk(plan);
        splitter->argument_bytes = 0;
    }
    splitter->position += piece.plain_bytes;
}

/* Cuts aim at the multiples of the chunk size, so that a long line shifts only one of them. */
static void split_text(struct splitter *splitter, uint64_t number, const struct slice *file)
{
    const struct split_settings *settings = splitter->settings;
    const uint64_t uncut_head_bytes = min_u64(FILE_HEAD_BYTES, settings->chunk_bytes);
    struct open_text text = {0};
    for (uint64_t offset = 0, end; offset < file->length; offset = end) {
        uint64_t aim = max_u64(offset + room_in_chunk(splitter), uncut_head_bytes);
        if (aim < file->length && !text.file.mapping)
            text = open_text(file, settings->corpus);
        end = aim >= file->length ? file->length
              : text.layout       ? next_record_start(&text, offset, aim)
                                  : next_line_start(&text.file, aim - 1, settings->cut_at_cr);
        add_piece(splitter, file, (struct piece){number, offset, end - offset, end - offset});
    }
    if (text.reader)
        input_close_quietly(text.reader);
    mapped_file_close(&text.file);
}

struct chunk_plan split_texts(const struct job_texts *texts, const struct split_settings *settings)
{
    const uint64_t total_bytes = max_u64(texts->plain_bytes, 1);
    struct splitter splitter = {
        .settings = settings,
        .plan.shards = choose_shards(total_bytes, settings),
        .plan.parts = choose_parts(total_bytes, settings),
        .chunk_bytes = divide_up(total_bytes, choose_chunk_count(total_bytes, settings)),
    };
    for (size_t i = 0; i < texts->count; i++) {
        const struct job_text *text = &texts->items[i];
        if (text->memory_needed)
            add_piece(&splitter, &text->file,
                      (struct piece){i, 0, text->file.length, text->plain_bytes});
        else
            split_text(&splitter, i, &text->file);
    }
    struct chunk_plan *plan = &splitter.plan;
    if (plan->piece_count == 0)
        chunk_plan_add_piece(plan, (struct piece){0});
    if (plan->piece_count > chunk_plan_start(plan, plan->chunk_count))
        chunk_plan_end_chunk(plan);
    return *plan;
}
