#include "jobs/wiki/dump_reader.h"

#include "common/progress.h"
#include "jobs/wiki/wikitext/cleaner.h"
#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/xml_stream.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_DEPTH = 32,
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
    struct xml_stream xml;
    article_handler *handler;
    void *context;
    uint64_t pages, articles;

    enum element open[MAX_DEPTH + 1];
    size_t depth;

    struct namespaces namespaces;
    long namespace_key;
    struct buffer namespace_name, title, last_title, ns, model, text;
    bool is_redirect, has_root;
};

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
        reader->articles++;
    }
    reader->pages++;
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

/* Returns the buffer for the element's content, if that is wanted. */
static struct buffer *begin(struct dump_reader *reader, enum element element,
                            const char **attributes)
{
    switch (element) {
    case MEDIAWIKI:
        reader->has_root = true;
        return NULL;
    case NAMESPACE:
        reader->namespace_key = key_attribute(attributes);
        reader->namespace_name.length = 0;
        return &reader->namespace_name;
    case TITLE:
        return &reader->title;
    case NS:
        return &reader->ns;
    case REDIRECT:
        reader->is_redirect = true;
        return NULL;
    case REVISION:
        reader->text.length = reader->model.length = 0;
        return NULL;
    case MODEL:
        return &reader->model;
    case TEXT:
        return may_be_article(reader) ? &reader->text : NULL;
    default:
        return NULL;
    }
}

static struct buffer *on_start(void *context, const char *name, const char **attributes)
{
    struct dump_reader *reader = context;
    enum element parent = reader->open[reader->depth], element = identify(name, parent);
    if (parent == DOCUMENT && element != MEDIAWIKI)
        xml_stream_refuse(&reader->xml, "its first element is not <mediawiki>");
    else if (element == OTHER && strcmp(name, "page") == 0)
        xml_stream_refuse(&reader->xml, "a <page> starts before the element above it is closed");
    else if (parent == TEXT)
        xml_stream_refuse(&reader->xml, "a page's text holds a tag that is not escaped");
    else if (reader->depth == MAX_DEPTH)
        xml_stream_refuse(&reader->xml, "elements are nested more than 32 deep");
    else
        return begin(reader, reader->open[++reader->depth] = element, attributes);
    return NULL;
}

static void on_end(void *context)
{
    struct dump_reader *reader = context;
    enum element element = reader->open[reader->depth--];
    if (element == PAGE)
        end_page(reader);
    /* Only the names above the first page reach every piece of the dump. */
    else if (element == NAMESPACE && reader->pages == 0 &&
             reader->namespaces.declared.count < MAX_NAMESPACES)
        namespaces_declare(&reader->namespaces, reader->namespace_key,
                           buffer_text(&reader->namespace_name));
}

struct dump_reader *dump_reader_create(article_handler *handler, void *context)
{
    struct dump_reader *reader = allocate(1, sizeof *reader);
    *reader = (struct dump_reader){.handler = handler, .context = context, .open = {DOCUMENT}};
    xml_stream_open(&reader->xml, (struct xml_handlers){on_start, on_end, reader});
    return reader;
}

bool dump_reader_feed(struct dump_reader *reader, struct text xml)
{
    xml_stream_feed(&reader->xml, xml);
    progress_tick();
    return !reader->xml.fault;
}

void dump_reader_finish(struct dump_reader *reader)
{
    xml_stream_finish(&reader->xml);
}

struct dump_outcome dump_reader_outcome(struct dump_reader *reader)
{
    const enum dump_fault faults[] = {
        [XML_SOUND] = DUMP_WHOLE,
        [XML_CUT_SHORT] = DUMP_CUT_SHORT,
        [XML_MALFORMED] = reader->has_root ? DUMP_MALFORMED : DUMP_NOT_AN_EXPORT,
        [XML_OVER_LIMIT] = DUMP_OVER_LIMIT,
    };
    return (struct dump_outcome){.fault = faults[reader->xml.fault],
                                 .cause = text_of(reader->xml.cause),
                                 .last_title = buffer_text(&reader->last_title),
                                 .pages = reader->pages,
                                 .articles = reader->articles,
                                 .newlines = xml_stream_newlines(&reader->xml)};
}

void dump_reader_free(struct dump_reader *reader)
{
    xml_stream_close(&reader->xml);
    namespaces_free(&reader->namespaces);
    struct buffer *buffers[] = {&reader->namespace_name, &reader->title,
                                &reader->last_title,     &reader->ns,
                                &reader->model,          &reader->text};
    for (size_t index = 0; index < LENGTH_OF(buffers); index++)
        free(buffers[index]->bytes);
    free(reader);
}

void dump_refuse_other_file(const char *name, const struct dump_outcome *outcome)
{
    if (outcome->fault == DUMP_NOT_AN_EXPORT)
        fail("%s is not a MediaWiki XML export: at line %" PRIu64 ", %s; give only dumps, such as "
             "enwiki-latest-pages-articles.xml.bz2, and no index file",
             name, outcome->newlines + 1, outcome->cause.bytes);
}
