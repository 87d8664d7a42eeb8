/* The cleaner's first step, which like MediaWiki's deals with comments, tags and templates before
 * any other markup is looked at. What comes out is wikitext without them, and with marks. */
#ifndef WIKI_PREPROCESS_H
#define WIKI_PREPROCESS_H

#include "common/buffer.h"

/* Zeroed, it is ready. It keeps its memory from page to page. */
struct preprocessor {
    struct buffer output, expansion;
    struct open_braces *stack;
    size_t depth, stack_capacity;
};

/* A NUL follows both the page and the result, which is valid until the next call. */
struct text preprocess_page(struct preprocessor *preprocessor, struct text page);
void preprocess_free(struct preprocessor *preprocessor);

#endif
