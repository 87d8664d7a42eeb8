/* The plan of a job: which pieces of which texts make up each chunk, and the numbers of shards
 * and of the parts in which big results are written.
 * Texts are known by their number, so the plan holds wherever they move.
 *
 * The file is a block file (common/block_file.h) "PLAN" with one section of numbers: shards, parts,
 * chunks, and for each chunk its count of pieces, then each piece's text, offset, length and
 * plain bytes. */
#ifndef COMMON_INPUT_CHUNK_PLAN_H
#define COMMON_INPUT_CHUNK_PLAN_H

#include <stddef.h>
#include <stdint.h>

struct piece {
    uint64_t text, offset, length;
    uint64_t plain_bytes; /* a guess, if the piece is a compressed file */
};

struct chunk_plan {
    uint64_t shards, parts;
    struct piece *pieces;
    size_t *chunk_ends; /* in `pieces` */
    size_t piece_count, piece_capacity, chunk_count, chunk_capacity;
};

void chunk_plan_add_piece(struct chunk_plan *plan, struct piece piece);
void chunk_plan_end_chunk(struct chunk_plan *plan);
uint64_t chunk_plan_bytes(const struct chunk_plan *plan, size_t chunk);

/* The chunk's first piece. Chunk number `chunk_count` is the one that has not been ended. */
static inline size_t chunk_plan_start(const struct chunk_plan *plan, size_t chunk)
{
    return chunk ? plan->chunk_ends[chunk - 1] : 0;
}

void chunk_plan_write(const struct chunk_plan *plan, const char *path);
struct chunk_plan chunk_plan_read(const char *path);
void chunk_plan_free(struct chunk_plan *plan);

#endif
