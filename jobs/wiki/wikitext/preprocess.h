/* The cleaner's first step, which like MediaWiki's deals with comments, tags and templates before
 * any other markup is looked at. What comes out is wikitext without them, and with marks. */
#ifndef JOBS_WIKI_WIKITEXT_PREPROCESS_H
#define JOBS_WIKI_WIKITEXT_PREPROCESS_H

#include "jobs/wiki/wikitext/holes.h"
#include "jobs/wiki/wikitext/templates.h"

enum {
    MAX_NESTED_VARIANTS = 10 /* as in MediaWiki */
};

/* Set the first three fields, and zero the rest. It keeps its memory from page to page. */
struct preprocessor {
    struct template_context context;
    struct holes *holes;
    bool has_variants; /* the wiki converts between scripts */

    struct buffer output, expansion;
    struct open_braces *stack;
    size_t depth, stack_capacity, max_output_bytes;
    size_t poem_depth, tabs_depth; /* of the stack where each was opened, or 0 */
    struct open_variants {
        size_t start, depth, singles;
    } variants[MAX_NESTED_VARIANTS]; /* each open "-{" */
    size_t variant_count;
};

/* A NUL follows both the page and the result, which is valid until the next call. */
struct text preprocess_page(struct preprocessor *preprocessor, struct text page);
void preprocess_free(struct preprocessor *preprocessor);

#endif
