#include "common/input/chunk_plan.h"

#include "common/block_file.h"
#include "common/memory.h"

#include <stdlib.h>

static const struct block_format format = {"PLAN", 3};

void chunk_plan_add_piece(struct chunk_plan *plan, struct piece piece)
{
    plan->pieces =
        grow_array(plan->pieces, &plan->piece_capacity, plan->piece_count + 1, sizeof piece);
    plan->pieces[plan->piece_count++] = piece;
}

void chunk_plan_end_chunk(struct chunk_plan *plan)
{
    plan->chunk_ends = grow_array(plan->chunk_ends, &plan->chunk_capacity, plan->chunk_count + 1,
                                  sizeof *plan->chunk_ends);
    plan->chunk_ends[plan->chunk_count++] = plan->piece_count;
}

uint64_t chunk_plan_bytes(const struct chunk_plan *plan, size_t chunk)
{
    uint64_t bytes = 0;
    for (size_t i = chunk_plan_start(plan, chunk); i < plan->chunk_ends[chunk]; i++)
        bytes += plan->pieces[i].plain_bytes;
    return bytes;
}

void chunk_plan_write(const struct chunk_plan *plan, const char *path)
{
    struct block_writer writer = block_writer_create(path, &format);
    block_writer_put_number(&writer, plan->shards);
    block_writer_put_number(&writer, plan->parts);
    block_writer_put_number(&writer, plan->chunk_count);
    for (size_t chunk = 0; chunk < plan->chunk_count; chunk++) {
        size_t start = chunk_plan_start(plan, chunk);
        block_writer_put_number(&writer, plan->chunk_ends[chunk] - start);
        for (size_t i = start; i < plan->chunk_ends[chunk]; i++) {
            block_writer_put_number(&writer, plan->pieces[i].text);
            block_writer_put_number(&writer, plan->pieces[i].offset);
            block_writer_put_number(&writer, plan->pieces[i].length);
            block_writer_put_number(&writer, plan->pieces[i].plain_bytes);
        }
    }
    block_writer_end_and_commit(&writer);
}

struct chunk_plan chunk_plan_read(const char *path)
{
    struct block_reader reader = block_reader_open(block_file_only_section(path, &format));
    struct chunk_plan plan = {.shards = block_reader_get_number(&reader)};
    plan.parts = block_reader_get_number(&reader);
    for (uint64_t chunks = block_reader_get_number(&reader); chunks > 0; chunks--) {
        for (uint64_t pieces = block_reader_get_number(&reader); pieces > 0; pieces--) {
            struct piece piece = {.text = block_reader_get_number(&reader)};
            piece.offset = block_reader_get_number(&reader);
            piece.length = block_reader_get_number(&reader);
            piece.plain_bytes = block_reader_get_number(&reader);
            chunk_plan_add_piece(&plan, piece);
        }
        chunk_plan_end_chunk(&plan);
    }
    block_reader_close(&reader);
    return plan;
}

void chunk_plan_free(struct chunk_plan *plan)
{
    free(plan->pieces);
    free(plan->chunk_ends);
}
