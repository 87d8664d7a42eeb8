/* A user's list of words, in the form in which a model has them. */
#ifndef COMMON_TEXT_WORD_LIST_H
#define COMMON_TEXT_WORD_LIST_H

#include "common/string_list.h"
#include "common/text/tokenizer.h"
#include "lib/text/reader.h"

/* Distinct, in byte order, each followed by a NUL. It may be empty. */
struct word_list {
    struct text *words;
    size_t count, capacity;
};

/* One word a line, or a table. Fails on a file that is unreadable or not UTF-8. A line that is not
 * one word is left out, with a warning. The file may be a pipe. */
struct word_list word_list_open(const char *path, struct text_settings settings);
struct word_list word_list_open_all(struct string_list paths, struct text_settings settings);
/* The same for a list in memory, by a tokenizer's newest rules. */
struct word_list word_list_parse(struct text content, const char *name, enum tokenizer_kind kind);
bool word_list_has(const struct word_list *list, struct text word);
/* How the list writes a word; in lower case if it has that spelling too. */
struct text word_list_spelling(const struct word_list *list, size_t index);
void word_list_free(struct word_list *list);

/* What follows is for the readers of richer lists. */

/* Of two of `words`, for qsort(). */
int word_list_compare(const void *a, const void *b);
/* The whole file as UTF-8, for the caller to free(). `encoding` may be NULL. */
struct text word_list_load(const char *path, const char *encoding);

struct word_collector {
    struct text_settings settings;
    size_t memory_bytes; /* 0 is no limit */

    struct word_list list;
    struct text_reader *reader;
    size_t used_bytes;
    /* Of the current file. */
    const char *name;
    struct text unread;
    size_t line_number, left_out, first_word;
};

void word_collector_begin_file(struct word_collector *collector, struct text content,
                               const char *name);
/* The next line that is not blank, without its padding. */
bool word_collector_next_line(struct word_collector *collector, struct text *line);
/* Returns whether the tokenizer takes all of it as one word. */
bool word_collector_try(struct word_collector *collector, struct text written);
/* The same, with a warning that names the current line if it does not. */
void word_collector_add(struct word_collector *collector, struct text written);
void word_collector_end_file(struct word_collector *collector);
struct word_list word_collector_finish(struct word_collector *collector);

#endif
