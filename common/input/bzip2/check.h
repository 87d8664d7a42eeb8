/* Each bzip2 stream ends in a CRC of its blocks' CRCs, which notices a lost or repeated block.
 * It only rotates and xors, so the parts of a file can be checked apart and then put together. */
#ifndef COMMON_INPUT_BZIP2_CHECK_H
#define COMMON_INPUT_BZIP2_CHECK_H

#include <stdbool.h>
#include <stdint.h>

/* Of a stretch of blocks and ends of streams. Zeroed, it is of none. */
struct bzip2_check {
    uint32_t crc, blocks;   /* since the last end, or else since the stretch's start */
    uint32_t needed_before; /* the CRC so far at the stretch's start, going by its first end */
    bool has_end;
    bool has_failed; /* at a later end */
};

static inline uint32_t bzip2_rotate(uint32_t crc, uint32_t bits)
{
    return crc << bits % 32 | crc >> -bits % 32;
}

static inline void bzip2_check_append(struct bzip2_check *check, struct bzip2_check next)
{
    if (!next.has_end) {
        check->crc = bzip2_rotate(check->crc, next.blocks) ^ next.crc;
        check->blocks += next.blocks;
        return;
    }
    uint32_t difference = check->crc ^ next.needed_before;
    next.has_failed |= check->has_failed || (check->has_end && difference != 0);
    next.needed_before =
        check->has_end ? check->needed_before : bzip2_rotate(difference, -check->blocks);
    *check = next;
}

static inline void bzip2_check_add_block(struct bzip2_check *check, uint32_t crc)
{
    bzip2_check_append(check, (struct bzip2_check){.crc = crc, .blocks = 1});
}

static inline void bzip2_check_add_end(struct bzip2_check *check, uint32_t stored_crc)
{
    bzip2_check_append(check, (struct bzip2_check){.needed_before = stored_crc, .has_end = true});
}

/* For a stretch that starts where a file does. */
static inline bool bzip2_check_holds(const struct bzip2_check *check)
{
    return !check->has_failed && check->needed_before == 0;
}

#endif
