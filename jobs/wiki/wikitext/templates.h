/* The words that a template gives to its sentence. template_rules.h says which do. */
#ifndef JOBS_WIKI_WIKITEXT_TEMPLATES_H
#define JOBS_WIKI_WIKITEXT_TEMPLATES_H

#include "common/buffer.h"

enum {
    TEMPLATE_MAX_ARGUMENTS = 32 /* numbered, and as many named; further ones are ignored */
};

/* What the templates of a page depend on. */
struct template_context {
    const struct template_rules *rules;
    struct text title;
};

struct template_call {
    const struct template_context *context;
    struct text name;
    struct text numbered[TEMPLATE_MAX_ARGUMENTS + 1]; /* from 1 */
    size_t last_number;
    struct {
        struct text name, value;
    } named[TEMPLATE_MAX_ARGUMENTS];
    size_t named_count;
};

/* `source` is what stands between the braces, with a NUL after it; `words` starts empty, and stays
 * so if there are none. A template that rightly shows none gives MARK_GAP. Returns the template's
 * name if no rule knows it, and else an empty text. */
struct text template_expand(const struct template_context *context, struct text source,
                            struct buffer *words);
/* The same for the default of a {{{parameter|default}}}. */
void template_expand_default(struct text source, struct buffer *words);

/* Without a "Template:" or the like. */
struct text template_name_without_prefix(struct text name);
/* The value of a number from 1 to 999, or else 0. */
size_t template_small_number(struct text digits);

/* For the rules' functions. An argument that is missing or blank is empty. */
struct text template_numbered(const struct template_call *call, size_t number);
struct text template_named(const struct template_call *call, const char *name);
void template_put_argument(struct buffer *words, struct text argument);
void template_write_pattern(const struct template_call *call, struct text pattern,
                            struct buffer *words);

#endif
