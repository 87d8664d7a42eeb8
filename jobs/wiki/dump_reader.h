/* Reads a MediaWiki XML export, and hands over the newest revision of each page in the namespace of
 * articles. Neighbouring <page> elements of one page count as one. It holds three texts at a time.
 */
#ifndef JOBS_WIKI_DUMP_READER_H
#define JOBS_WIKI_DUMP_READER_H

#include "jobs/wiki/wikitext/namespaces.h"

enum dump_fault {
    DUMP_WHOLE,
    DUMP_CUT_SHORT,
    DUMP_MALFORMED,
    DUMP_OVER_LIMIT,
    DUMP_BAD_COMPRESSION,
    DUMP_NOT_AN_EXPORT,
};

/* How far the reader came. Its texts last as long as the reader. */
struct dump_outcome {
    enum dump_fault fault;
    struct text cause;      /* where the fault does not say it all */
    struct text last_title; /* of the last whole page */
    uint64_t pages;
    uint64_t newlines;
};

struct page_stamp {
    uint64_t key[2];   /* a hash of the wiki's name, and of the page's title and id */
    uint64_t time;     /* the timestamp's digits; without one 0, and the page is like no other */
    uint64_t revision; /* its id */
    bool is_article;   /* in wikitext, and no redirect */
};

static inline bool page_stamps_share_page(const struct page_stamp *a, const struct page_stamp *b)
{
    return a->time && b->time && a->key[0] == b->key[0] && a->key[1] == b->key[1];
}

/* Of two that are equally old, callers take the later in the dump. */
static inline bool page_stamp_is_older(const struct page_stamp *a, const struct page_stamp *b)
{
    return a->time != b->time ? a->time < b->time : a->time && a->revision < b->revision;
}

struct dump_page {
    struct page_stamp stamp;
    const struct namespaces *namespaces;
    struct text language, title, wikitext; /* a NUL follows each */
};

typedef void page_handler(void *context, const struct dump_page *page);

struct dump_reader *dump_reader_create(page_handler *handler, void *context);
/* Returns false once there is a fault; later bytes are ignored. */
bool dump_reader_feed(struct dump_reader *reader, struct text xml);
/* Says that no more bytes will come, and hands over the last whole page. */
void dump_reader_finish(struct dump_reader *reader);
struct dump_outcome dump_reader_outcome(struct dump_reader *reader);
void dump_reader_free(struct dump_reader *reader);

/* Ends the program with a message if the fault is DUMP_NOT_AN_EXPORT. */
void dump_refuse_other_file(const char *name, const struct dump_outcome *outcome);

#endif
