/* The words that a template gives to its sentence. template_table.c says which templates do. */
#ifndef WIKI_TEMPLATES_H
#define WIKI_TEMPLATES_H

#include "common/buffer.h"

enum {
    TEMPLATE_MAX_ARGUMENTS = 32 /* numbered, and as many named; further ones are ignored */
};

struct template_call {
    struct text numbered[TEMPLATE_MAX_ARGUMENTS + 1]; /* from 1 */
    size_t last_number;
    struct {
        struct text name, value;
    } named[TEMPLATE_MAX_ARGUMENTS];
    size_t named_count;
};

struct template_rule {
    const char *names;
    const char *pattern;
    /* Where a pattern is not enough. It gets the rule's pattern, to use as it likes. */
    void (*write)(const struct template_call *call, const char *pattern, struct buffer *words);
};

extern const struct template_rule TEMPLATE_RULES[];
extern const size_t TEMPLATE_RULE_COUNT;

/* `source` is what stands between the braces, with a NUL after it; `words` starts empty. Both
 * return whether there are any: those of a template, or the default of a {{{parameter|default}}}.
 */
bool template_expand(struct text source, struct buffer *words);
bool template_expand_default(struct text source, struct buffer *words);

/* For the rules' functions. An argument that is missing or blank is empty. */
struct text template_numbered(const struct template_call *call, size_t number);
struct text template_named(const struct template_call *call, const char *name);
void template_put_argument(struct buffer *words, struct text argument);
void template_write_pattern(const struct template_call *call, const char *pattern,
                            struct buffer *words);

#endif
