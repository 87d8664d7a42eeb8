#include "jobs/wiki/xml_stream.h"

enum {
    STEP_BYTES = 64 << 10,
    MAX_TOKEN_BYTES = 1 << 20, /* of one tag or comment, which expat holds whole */
};

static void stop(struct xml_stream *stream, enum xml_fault fault, const char *cause)
{
    if (stream->fault)
        return;
    stream->fault = fault;
    stream->cause = cause;
    XML_StopParser(stream->parser, XML_FALSE);
}

void xml_stream_refuse(struct xml_stream *stream, const char *cause)
{
    stop(stream, XML_MALFORMED, cause);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct xml_stream *stream = context;
    if (!stream->fault)
        stream->content = stream->handlers.start(stream->handlers.context, name, attributes);
}

static void on_end(void *context, const char *name)
{
    struct xml_stream *stream = context;
    (void)name;
    stream->content = NULL;
    if (!stream->fault)
        stream->handlers.end(stream->handlers.context);
}

static void on_characters(void *context, const char *bytes, int length)
{
    struct xml_stream *stream = context;
    if (!stream->content)
        return;
    buffer_put_range(stream->content, bytes, bytes + length);
    if (stream->content->length > XML_CONTENT_MAX_BYTES)
        stop(stream, XML_OVER_LIMIT, "a page is over the limit of 32 MiB");
}

static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_internal_subset)
{
    (void)name, (void)public_id;
    if (system_id || has_internal_subset)
        xml_stream_refuse(context,
                          "its DOCTYPE can declare entities, which are never loaded or expanded");
}

void xml_stream_open(struct xml_stream *stream, struct xml_handlers handlers)
{
    *stream =
        (struct xml_stream){.cause = "", .parser = XML_ParserCreate(NULL), .handlers = handlers};
    if (!stream->parser)
        fail("out of memory");
    XML_SetUserData(stream->parser, stream);
    XML_SetElementHandler(stream->parser, on_start, on_end);
    XML_SetCharacterDataHandler(stream->parser, on_characters);
    XML_SetStartDoctypeDeclHandler(stream->parser, on_doctype);
}

static void take_error(struct xml_stream *stream)
{
    enum XML_Error error = XML_GetErrorCode(stream->parser);
    if (error == XML_ERROR_NO_MEMORY)
        fail("out of memory");
    bool wants_more = error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
                      error == XML_ERROR_PARTIAL_CHAR || error == XML_ERROR_UNCLOSED_CDATA_SECTION;
    stop(stream, wants_more ? XML_CUT_SHORT : XML_MALFORMED, XML_ErrorString(error));
}

static void parse(struct xml_stream *stream, struct text xml)
{
    if (XML_Parse(stream->parser, xml.bytes, (int)xml.length, XML_FALSE) != XML_STATUS_OK) {
        take_error(stream);
        return;
    }
    stream->fed_bytes += xml.length;
    XML_Index parsed_bytes = XML_GetCurrentByteIndex(stream->parser);
    stream->unparsed_bytes = parsed_bytes >= 0 ? stream->fed_bytes - (uint64_t)parsed_bytes
                                               : stream->unparsed_bytes + xml.length;
    if (stream->unparsed_bytes > MAX_TOKEN_BYTES)
        stop(stream, XML_OVER_LIMIT, "a tag or a comment is over the limit of 1 MiB");
}

void xml_stream_feed(struct xml_stream *stream, struct text xml)
{
    for (size_t at = 0; at < xml.length && !stream->fault; at += STEP_BYTES)
        parse(stream, (struct text){xml.bytes + at, min_u64(STEP_BYTES, xml.length - at)});
}

void xml_stream_finish(struct xml_stream *stream)
{
    if (!stream->fault && XML_Parse(stream->parser, "", 0, XML_TRUE) != XML_STATUS_OK)
        take_error(stream);
}

uint64_t xml_stream_newlines(const struct xml_stream *stream)
{
    return XML_GetCurrentLineNumber(stream->parser) - 1;
}

void xml_stream_close(struct xml_stream *stream)
{
    XML_ParserFree(stream->parser);
}
