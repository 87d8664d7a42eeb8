/* The file that holds what came of a piece: a block file (common/block_file.h) of two sections.
 *
 *   articles  for each article of the piece's list (page_list.h): its lines as a text, the number
 * of its holes, and each one's offset and name outcome   numbers: whether the piece is its dump's
 * first, and its last, the fault, pages, newlines, and the fields of its bzip2 check; texts: the
 * dump's name, the cause, the last whole page's title */
#ifndef JOBS_WIKI_PIECE_TEXT_H
#define JOBS_WIKI_PIECE_TEXT_H

#include "common/block_file.h"
#include "common/input/bzip2/check.h"
#include "jobs/wiki/dump_reader.h"
#include "jobs/wiki/wikitext/holes.h"

struct piece_outcome {
    bool is_first, is_last;
    struct text dump_name;
    struct dump_outcome dump;
    struct bzip2_check check;
};

struct block_writer piece_text_create(const char *path);
void piece_text_append(struct block_writer *writer, struct text prose, const struct holes *holes);
void piece_text_commit(struct block_writer *writer, const struct piece_outcome *outcome);

/* Release the result with piece_text_free_outcome(). A NUL follows each of its texts. */
struct piece_outcome piece_text_read_outcome(const char *path);
void piece_text_free_outcome(struct piece_outcome *outcome);
struct block_reader piece_text_open_articles(const char *path);

#endif
