/* The rules for the templates of one wiki: those of jobs/wiki/templates.txt, which is built into
 * the program, then the user's. docs/wiki.md describes the format. */
#ifndef JOBS_WIKI_WIKITEXT_TEMPLATE_RULES_H
#define JOBS_WIKI_WIKITEXT_TEMPLATE_RULES_H

#include "jobs/wiki/wikitext/names.h"
#include "jobs/wiki/wikitext/template_writers.h"

struct template_rule {
    template_writer *write;
    struct text pattern; /* or the items of a list, whose name starts with a colon */
};

/* Zeroed, it has no rules. */
struct template_rules {
    struct name_table names; /* to 1 + the index of the rule */
    struct name_table lists; /* that are defined for any language */
    struct template_rule *items;
    size_t count, capacity;
};

struct text template_rules_built_in(void);
/* Adds the rules of a file that hold for a language such as "pt-BR". They point into `content`.
 * A NUL follows it, and a fault in any of its lines ends the program. */
void template_rules_add(struct template_rules *rules, struct text content, const char *file_name,
                        struct text language);
void template_rules_free(struct template_rules *rules);

/* The rule for that name, or else for its family ("lang-*") or its kind of numeral ("<n>e"). */
const struct template_rule *template_rules_find(const struct template_rules *rules,
                                                struct text name);
/* Whether a list, such as ":month", has an item of that number or key. */
bool template_rules_look_up(const struct template_rules *rules, struct text list, struct text key,
                            struct text *item);

#endif
