/* Expat, made safe for dumps. A DOCTYPE that could declare entities is refused, so none is expanded
 * and nothing external is loaded. No tag can fill the memory. */
#ifndef JOBS_WIKI_XML_STREAM_H
#define JOBS_WIKI_XML_STREAM_H

#include "common/buffer.h"

#include <expat.h>

enum {
    XML_CONTENT_MAX_BYTES = 32 << 20 /* of one element; MediaWiki's own limit on a page is 2 MiB */
};

enum xml_fault {
    XML_SOUND,
    XML_CUT_SHORT,
    XML_MALFORMED,
    XML_OVER_LIMIT,
};

struct xml_handlers {
    /* Returns the buffer to which the element's character data is to be added, or NULL. */
    struct buffer *(*start)(void *context, const char *name, const char **attributes);
    void (*end)(void *context);
    void *context;
};

struct xml_stream {
    enum xml_fault fault; /* the first; no handler is called after it */
    const char *cause;

    XML_Parser parser;
    struct xml_handlers handlers;
    struct buffer *content;
    uint64_t fed_bytes, unparsed_bytes; /* given to expat; of those, still in its buffer */
};

void xml_stream_open(struct xml_stream *stream, struct xml_handlers handlers);
void xml_stream_feed(struct xml_stream *stream, struct text xml);
void xml_stream_finish(struct xml_stream *stream);
/* For a handler that finds the document malformed. */
void xml_stream_refuse(struct xml_stream *stream, const char *cause);
/* Before the fault, or else in all that was fed. */
uint64_t xml_stream_newlines(const struct xml_stream *stream);
void xml_stream_close(struct xml_stream *stream);

#endif
