#include "jobs/wiki/xml_stream.h"

#include "jobs/wiki/character_data.h"
#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/scan.h"

#include <stdlib.h>
#include <strings.h>

enum {
    STEP_BYTES = 64 << 10,
    MAX_TOKEN_BYTES = 1 << 20, /* of one tag or comment, which expat holds whole */
    SHORT_TOKEN_BYTES = 8,     /* as of a character or an entity that two feeds share */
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

static void check_content(struct xml_stream *stream)
{
    if (stream->content && stream->content->length > XML_CONTENT_MAX_BYTES)
        stop(stream, XML_OVER_LIMIT, "a page is over the limit of 32 MiB");
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct xml_stream *stream = context;
    stream->in_text = strcmp(name, "text") == 0;
    if (!stream->fault)
        stream->content = stream->handlers.start(stream->handlers.context, name, attributes);
}

static void on_end(void *context, const char *name)
{
    struct xml_stream *stream = context;
    (void)name;
    stream->in_text = false;
    stream->content = NULL;
    if (!stream->fault)
        stream->handlers.end(stream->handlers.context);
}

static void on_characters(void *context, const char *bytes, int length)
{
    struct xml_stream *stream = context;
    if (stream->content)
        buffer_put_range(stream->content, bytes, bytes + length);
    check_content(stream);
}

static void on_cdata_border(void *context)
{
    struct xml_stream *stream = context;
    stream->in_cdata = !stream->in_cdata;
}

static void on_declaration(void *context, const char *version, const char *encoding, int standalone)
{
    struct xml_stream *stream = context;
    (void)version, (void)standalone;
    stream->is_utf8 &= !encoding || strcasecmp(encoding, "UTF-8") == 0;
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
    *stream = (struct xml_stream){
        .cause = "", .parser = XML_ParserCreate(NULL), .handlers = handlers, .is_utf8 = true};
    if (!stream->parser)
        fail("out of memory");
    XML_SetUserData(stream->parser, stream);
    XML_SetElementHandler(stream->parser, on_start, on_end);
    XML_SetCharacterDataHandler(stream->parser, on_characters);
    XML_SetCdataSectionHandler(stream->parser, on_cdata_border, on_cdata_border);
    XML_SetXmlDeclHandler(stream->parser, on_declaration);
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
    /* These are how expat knows UTF-16: a byte order mark, or half of a "<". */
    for (size_t index = 0; stream->fed_bytes + index < 2 && index < xml.length; index++)
        stream->is_utf8 &= xml.bytes[index] != '\0' && (uint8_t)xml.bytes[index] < 0xfe;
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

static bool is_in_plain_text(const struct xml_stream *stream)
{
    return stream->in_text && stream->is_utf8 && !stream->in_cdata;
}

/* Returns how many bytes expat need not see. */
static size_t bypass_expat(struct xml_stream *stream, struct text xml)
{
    if (!is_in_plain_text(stream) || stream->unparsed_bytes > 0)
        return 0;
    stream->unwanted.length = 0;
    size_t taken = character_data_take(xml, stream->content ? stream->content : &stream->unwanted,
                                       &stream->bypassed_newlines);
    check_content(stream);
    return taken;
}

/* Expat gets the bytes up to where the bypass may start again: within a page's text, the next
 * line; elsewhere, the end of the next <text> tag. */
static struct text share_of_expat(const struct xml_stream *stream, struct text xml)
{
    const char *end = text_end(xml), *last;
    if (is_in_plain_text(stream) && *xml.bytes != '<' &&
        stream->unparsed_bytes < SHORT_TOKEN_BYTES) {
        last = scan_to_byte('\n', xml.bytes, end);
    } else {
        const char *tag = memmem(xml.bytes, xml.length, "<text", strlen("<text"));
        last = tag ? scan_to_byte('>', tag, end) : end;
    }
    return text_between(xml.bytes, last + (last < end));
}

void xml_stream_feed(struct xml_stream *stream, struct text xml)
{
    for (const char *at = xml.bytes; at < text_end(xml) && !stream->fault;) {
        const char *step_end = at + min_u64(STEP_BYTES, (size_t)(text_end(xml) - at));
        at += bypass_expat(stream, text_between(at, step_end));
        struct text share = share_of_expat(stream, text_between(at, step_end));
        if (!stream->fault)
            parse(stream, share);
        at += share.length;
    }
}

void xml_stream_finish(struct xml_stream *stream)
{
    if (!stream->fault && XML_Parse(stream->parser, "", 0, XML_TRUE) != XML_STATUS_OK)
        take_error(stream);
}

uint64_t xml_stream_newlines(const struct xml_stream *stream)
{
    return XML_GetCurrentLineNumber(stream->parser) - 1 + stream->bypassed_newlines;
}

void xml_stream_close(struct xml_stream *stream)
{
    XML_ParserFree(stream->parser);
    free(stream->unwanted.bytes);
}
