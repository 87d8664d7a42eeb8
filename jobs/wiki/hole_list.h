/* The holes of clean.txt (wikitext/holes.h), and the text that a model is built from, in which they
 * part their two sides. The list is a block file (common/block_file.h) of one section of numbers:
 * each hole's distance in bytes from the one before. */
#ifndef JOBS_WIKI_HOLE_LIST_H
#define JOBS_WIKI_HOLE_LIST_H

#include "common/block_file.h"
#include "jobs/wiki/wikitext/names.h"

/* It also counts the unknown templates in mid-sentence. */
struct hole_list {
    struct block_writer writer;
    uint64_t last_offset, count, unknown_count;
    struct name_table numbers; /* 1 + the index into `templates` */
    struct unknown_template *templates;
    size_t template_count, template_capacity;
};

struct hole_list hole_list_create(const char *path);
/* `name` is empty unless an unknown template left the hole in mid-sentence. */
void hole_list_add(struct hole_list *list, uint64_t offset, struct text name);
/* Also adds the commonest names to the task's report. */
void hole_list_commit(struct hole_list *list);

/* Copies the text, with what that tokenizer takes for a break at each hole. */
void hole_list_mark(const char *list_path, const char *text_path, const char *tokenizer,
                    const char *output_path);

#endif
