/* Reads a MediaWiki XML export, and hands over the last revision of each article once
 * its page is whole. It holds one page at a time. */
#ifndef WIKI_DUMP_READER_H
#define WIKI_DUMP_READER_H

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
    uint64_t pages, articles;
    uint64_t newlines;
};

/* A NUL follows the wikitext. */
typedef void article_handler(void *context, const struct namespaces *namespaces,
                             struct text wikitext);

struct dump_reader *dump_reader_create(article_handler *handler, void *context);
/* Returns false once there is a fault; later bytes are ignored. */
bool dump_reader_feed(struct dump_reader *reader, struct text xml);
/* Says that no more bytes will come. */
void dump_reader_finish(struct dump_reader *reader);
struct dump_outcome dump_reader_outcome(struct dump_reader *reader);
void dump_reader_free(struct dump_reader *reader);

/* Ends the program with a message if the fault is DUMP_NOT_AN_EXPORT. */
void dump_refuse_other_file(const char *name, const struct dump_outcome *outcome);

#endif
