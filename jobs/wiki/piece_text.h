/* The file that holds what came of a piece: a block file (common/block_file.h) of two sections.
 *
 *   prose     texts, which together are the piece's lines
 *   outcome   numbers: whether the piece is its dump's first, and its last, the fault, pages,
 *             articles, newlines, and the fields of its bzip2 check;
 *             texts: the dump's name, the cause, the last whole page's title */
#ifndef WIKI_PIECE_TEXT_H
#define WIKI_PIECE_TEXT_H

#include "common/block_file.h"
#include "common/input/bzip2/check.h"
#include "jobs/wiki/dump_reader.h"

struct piece_outcome {
    bool is_first, is_last;
    struct text dump_name;
    struct dump_outcome dump;
    struct bzip2_check check;
};

struct block_writer piece_text_create(const char *path);
void piece_text_append(struct block_writer *writer, struct text prose);
void piece_text_commit(struct block_writer *writer, const struct piece_outcome *outcome);

/* Release the result with piece_text_free_outcome(). A NUL follows each of its texts. */
struct piece_outcome piece_text_read_outcome(const char *path);
void piece_text_free_outcome(struct piece_outcome *outcome);
void piece_text_copy_prose(const char *path, struct output_file *output);

#endif
