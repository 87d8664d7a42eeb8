/* A piece is a run of whole pages of one dump, which one task turns into text. Every piece but the
 * first is read after the dump's prologue (all that stands before its first page, the siteinfo
 * above all), and every piece but the last is followed by a closing tag. */
#ifndef JOBS_WIKI_PIECE_H
#define JOBS_WIKI_PIECE_H

#include "common/buffer.h"
#include "common/input/compression.h"
#include "common/slice.h"

/* Where a piece lies within its slice of the file. A piece of plain XML is its whole slice. One of
 * bzip2 starts `skip_bytes` into the block at `first_bit`. Unless it is the last, it ends
 * `tail_bytes` into the block at `tail_bit`, where the next piece starts. */
struct piece {
    bool is_first, is_last;
    uint64_t first_bit, skip_bytes, tail_bit, tail_bytes;
};

/* As one word of a plan or a command line. The caller frees it. */
char *piece_to_word(struct piece piece);
struct piece piece_from_word(const char *word);

void piece_write_prologue(const char *path, struct text prologue);
/* Appends it to `prologue`. */
void piece_read_prologue(const char *path, struct buffer *prologue);

#endif
