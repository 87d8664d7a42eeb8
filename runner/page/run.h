/* The runs that a page shows, each read from its directory's report.json. A figure that a job does
 * not record reads as 0, a text as "", and a list as empty. */
#ifndef RUNNER_PAGE_RUN_H
#define RUNNER_PAGE_RUN_H

#include "common/options.h"

#include <jansson.h>

enum {
    MAX_RUNS = 12 /* each needs a colour that can be told from the others */
};

struct run {
    json_t *report; /* its strings hold no control character */
    json_t *name;   /* a string */
    const char *colour;
};

struct runs {
    struct run items[MAX_RUNS];
    size_t count;
};

struct runs runs_load(const struct string_list *directories);
void runs_free(struct runs *runs);
/* The names in each run's `list`, as the keys of a new object, in the order of first appearance.
 * The list is an object, or an array of objects with a "name". */
json_t *runs_names_in(const struct runs *runs, const char *list);

const char *run_name(const struct run *run);
json_t *run_part(const struct run *run, const char *key);
/* The entry of that name in such a list, or NULL. */
json_t *run_entry(const struct run *run, const char *list, const char *name);
/* Stages overlap, and reused ones ran earlier, so this may exceed the run's own time. */
double run_stage_seconds(const struct run *run);
bool run_reused_work(const struct run *run);

double figure_of(const json_t *number);
double figure_in(const json_t *object, const char *key);
const char *string_of(const json_t *string);
const char *string_in(const json_t *object, const char *key);

#endif
