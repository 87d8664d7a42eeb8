#include "mapper/wiki/dump_reader.h"

#include "common/progress.h"
#include "mapper/wiki/wikitext/cleaner.h"
#include "mapper/wiki/wikitext/marks.h"

#include <expat.h>
#include <stdlib.h>

enum {
    STEP_BYTES = 64 << 10,
    MAX_DEPTH = 32,
    MAX_TOKEN_BYTES = 1 << 20, /* of one tag or comment, which expat holds whole */
    MAX_NAMESPACES = 4096,
};

enum element {
    OTHER,
    DOCUMENT,
    MEDIAWIKI,
    SITEINFO,
    NAMESPACES,
    NAMESPACE,
    PAGE,
    TITLE,
    NS,
    REDIRECT,
    REVISION,
    MODEL,
    TEXT,
};

static const struct {
    const char *name;
    enum element parent;
} ELEMENTS[] = {
    [MEDIAWIKI] = {"mediawiki", DOCUMENT},
    [SITEINFO] = {"siteinfo", MEDIAWIKI},
    [NAMESPACES] = {"namespaces", SITEINFO},
    [NAMESPACE] = {"namespace", NAMESPACES},
    [PAGE] = {"page", MEDIAWIKI},
    [TITLE] = {"title", PAGE},
    [NS] = {"ns", PAGE},
    [REDIRECT] = {"redirect", PAGE},
    [REVISION] = {"revision", PAGE},
    [MODEL] = {"model", REVISION},
    [TEXT] = {"text", REVISION},
};

struct dump_reader {
    XML_Parser parser;
    article_handler *handler;
    void *context;
    struct dump_outcome outcome;
    uint64_t fed_bytes;

    enum element open[MAX_DEPTH + 1];
    size_t depth;
    struct buffer *collecting; /* where character data goes, if anywhere */

    struct namespaces namespaces;
    long namespace_key;
    struct buffer namespace_name, title, last_title, ns, model, text;
    bool is_redirect, has_root;
};

static void set_fault(struct dump_reader *reader, enum dump_fault fault, const char *cause)
{
    if (!reader->outcome.fault) {
        reader->outcome.fault = fault;
        reader->outcome.cause = text_of(cause);
    }
}

static void refuse(struct dump_reader *reader, const char *cause)
{
    set_fault(reader, reader->has_root ? DUMP_MALFORMED : DUMP_NOT_AN_EXPORT, cause);
    reader->collecting = NULL;
    XML_StopParser(reader->parser, XML_FALSE);
}

static bool holds(struct buffer *buffer, const char *value)
{
    return text_equal(trim_blanks(buffer_text(buffer)), text_of(value));
}

static bool may_be_article(struct dump_reader *reader)
{
    if (reader->is_redirect)
        return false;
    if (holds(&reader->ns, ""))
        return namespaces_is_article(&reader->namespaces, buffer_text(&reader->title));
    return holds(&reader->ns, "0");
}

static void end_page(struct dump_reader *reader)
{
    struct text wikitext = buffer_text(&reader->text);
    if (may_be_article(reader) && !cleaner_is_redirect(wikitext) &&
        (holds(&reader->model, "") || holds(&reader->model, "wikitext"))) {
        reader->handler(reader->context, &reader->namespaces, wikitext);
        reader->outcome.articles++;
    }
    reader->outcome.pages++;
    reader->last_title.length = 0;
    buffer_put(&reader->last_title, buffer_text(&reader->title));
    reader->title.length = reader->ns.length = reader->model.length = reader->text.length = 0;
    reader->is_redirect = false;
}

static enum element identify(const char *name, enum element parent)
{
    for (enum element element = MEDIAWIKI; element < LENGTH_OF(ELEMENTS); element++)
        if (ELEMENTS[element].parent == parent && strcmp(ELEMENTS[element].name, name) == 0)
            return element;
    return OTHER;
}

static long key_attribute(const char **attributes)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], "key") == 0)
            return strtol(attributes[1], NULL, 10);
    return 0;
}

static void begin(struct dump_reader *reader, enum element element, const char **attributes)
{
    switch (element) {
    case MEDIAWIKI:
        reader->has_root = true;
        break;
    case NAMESPACE:
        reader->namespace_key = key_attribute(attributes);
        reader->namespace_name.length = 0;
        reader->collecting = &reader->namespace_name;
        break;
    case TITLE:
        reader->collecting = &reader->title;
        break;
    case NS:
        reader->collecting = &reader->ns;
        break;
    case REDIRECT:
        reader->is_redirect = true;
        break;
    case REVISION:
        reader->text.length = reader->model.length = 0;
        break;
    case MODEL:
        reader->collecting = &reader->model;
        break;
    case TEXT:
        reader->collecting = may_be_article(reader) ? &reader->text : NULL;
        break;
    default:
        break;
    }
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct dump_reader *reader = context;
    enum element parent = reader->open[reader->depth], element = identify(name, parent);
    if (parent == DOCUMENT && element != MEDIAWIKI)
        refuse(reader, "its first element is not <mediawiki>");
    else if (element == OTHER && strcmp(name, "page") == 0)
        refuse(reader, "a <page> starts before the element above it is closed");
    else if (parent == TEXT)
        refuse(reader, "a page's text holds a tag that is not escaped");
    else if (reader->depth == MAX_DEPTH)
        refuse(reader, "elements are nested more than 32 deep");
    else
        begin(reader, reader->open[++reader->depth] = element, attributes);
}

static void on_end(void *context, const char *name)
{
    struct dump_reader *reader = context;
    (void)name;
    if (reader->outcome.fault)
        return;
    enum element element = reader->open[reader->depth--];
    reader->collecting = NULL;
    if (element == PAGE)
        end_page(reader);
    /* The names must be those that every piece of the dump gets: the ones above the first page. */
    else if (element == NAMESPACE && reader->outcome.pages == 0 &&
             reader->namespaces.declared.count < MAX_NAMESPACES)
        namespaces_declare(&reader->namespaces, reader->namespace_key,
                           buffer_text(&reader->namespace_name));
}

static void on_characters(void *context, const char *bytes, int length)
{
    struct dump_reader *reader = context;
    struct buffer *buffer = reader->collecting;
    if (!buffer)
        return;
    if (UNLIKELY(buffer->length + (size_t)length > DUMP_PAGE_MAX_BYTES))
        refuse(reader, "a page is over the limit of 32 MiB");
    else if (length == 1) /* every newline and every entity comes alone */
        buffer_put_byte(buffer, *bytes);
    else
        buffer_put_range(buffer, bytes, bytes + length);
}

static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_internal_subset)
{
    (void)name, (void)public_id;
    if (system_id || has_internal_subset)
        refuse(context, "its DOCTYPE can declare entities, which are never loaded or expanded");
}

struct dump_reader *dump_reader_create(article_handler *handler, void *context)
{
    struct dump_reader *reader = allocate(1, sizeof *reader);
    *reader = (struct dump_reader){.parser = XML_ParserCreate(NULL),
                                   .handler = handler,
                                   .context = context,
                                   .outcome.cause = text_of(""),
                                   .open = {DOCUMENT}};
    if (!reader->parser)
        fail("out of memory");
    XML_SetUserData(reader->parser, reader);
    XML_SetElementHandler(reader->parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader->parser, on_characters);
    XML_SetStartDoctypeDeclHandler(reader->parser, on_doctype);
    return reader;
}

static void parse(struct dump_reader *reader, struct text xml, bool is_final)
{
    if (XML_Parse(reader->parser, xml.bytes, (int)xml.length, is_final) == XML_STATUS_OK) {
        reader->fed_bytes += xml.length;
        XML_Index parsed_bytes = XML_GetCurrentByteIndex(reader->parser);
        if (parsed_bytes >= 0 && reader->fed_bytes - (uint64_t)parsed_bytes > MAX_TOKEN_BYTES)
            refuse(reader, "a tag or a comment is over the limit of 1 MiB");
        return;
    }
    enum XML_Error error = XML_GetErrorCode(reader->parser);
    if (error == XML_ERROR_NO_MEMORY)
        fail("out of memory");
    if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
        error == XML_ERROR_PARTIAL_CHAR || error == XML_ERROR_UNCLOSED_CDATA_SECTION)
        set_fault(reader, DUMP_CUT_SHORT, "");
    else
        refuse(reader, XML_ErrorString(error));
}

bool dump_reader_feed(struct dump_reader *reader, struct text xml)
{
    for (size_t done = 0; done < xml.length && !reader->outcome.fault; done += STEP_BYTES) {
        parse(reader, (struct text){xml.bytes + done, min_u64(STEP_BYTES, xml.length - done)},
              false);
        progress_tick();
    }
    return !reader->outcome.fault;
}

void dump_reader_finish(struct dump_reader *reader)
{
    if (!reader->outcome.fault)
        parse(reader, text_of(""), true);
}

struct dump_outcome dump_reader_outcome(struct dump_reader *reader)
{
    reader->outcome.last_title = buffer_text(&reader->last_title);
    reader->outcome.newlines = XML_GetCurrentLineNumber(reader->parser) - 1;
    return reader->outcome;
}

void dump_reader_free(struct dump_reader *reader)
{
    XML_ParserFree(reader->parser);
    namespaces_free(&reader->namespaces);
    struct buffer *buffers[] = {&reader->namespace_name, &reader->title,
                                &reader->last_title,     &reader->ns,
                                &reader->model,          &reader->text};
    for (size_t index = 0; index < LENGTH_OF(buffers); index++)
        free(buffers[index]->bytes);
    free(reader);
}
