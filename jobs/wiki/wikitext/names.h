/* Tables of names as MediaWiki compares them: without regard to letter case, to white space around
 * them, or to the difference between spaces and underscores. */
#ifndef JOBS_WIKI_WIKITEXT_NAMES_H
#define JOBS_WIKI_WIKITEXT_NAMES_H

#include "common/buffer.h"

enum {
    NAME_MAX_BYTES = 96 /* a longer name is in no table */
};

/* Zeroed, it is empty. */
struct name_table {
    struct name_entry *slots;
    size_t count, capacity;
};

/* A value is not 0. A name that is added again takes the later value. */
void name_table_add(struct name_table *table, struct text name, unsigned value);
/* Adds each name of "one|two|three". */
void name_table_add_all(struct name_table *table, const char *names, unsigned value);
/* Returns the name's value, or 0. */
unsigned name_table_find(const struct name_table *table, struct text name);
void name_table_free(struct name_table *table);

/* Appends the text in NFC and with plain spaces for no-break ones, as MediaWiki stores a title. */
void name_put_normalized(struct buffer *buffer, struct text text);

/* A fixed set of names. Define one as a static variable with its first field. */
struct name_list {
    const char *names; /* "one|two|three" */
    struct name_table table;
};

bool name_list_holds(struct name_list *list, struct text name);

#endif
