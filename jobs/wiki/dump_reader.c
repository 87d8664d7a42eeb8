#include "jobs/wiki/dump_reader.h"

#include "common/checksum.h"
#include "common/progress.h"
#include "jobs/wiki/wikitext/cleaner.h"
#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/xml_stream.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_DEPTH = 32,
    MAX_NAMESPACES = 4096,
    MAX_NORMALIZED_BYTES = 1024, /* four times MediaWiki's longest title */
    TIMESTAMP_DIGITS = 14,
};

enum element {
    OTHER,
    DOCUMENT,
    MEDIAWIKI,
    SITEINFO,
    SITENAME,
    DBNAME,
    NAMESPACES,
    NAMESPACE,
    PAGE,
    TITLE,
    NS,
    PAGE_ID,
    REDIRECT,
    REVISION,
    REVISION_ID,
    TIMESTAMP,
    MODEL,
    TEXT,
    ELEMENT_COUNT,
};

static const struct {
    const char *name;
    enum element parent;
} ELEMENTS[] = {
    [MEDIAWIKI] = {"mediawiki", DOCUMENT},
    [SITEINFO] = {"siteinfo", MEDIAWIKI},
    [SITENAME] = {"sitename", SITEINFO},
    [DBNAME] = {"dbname", SITEINFO},
    [NAMESPACES] = {"namespaces", SITEINFO},
    [NAMESPACE] = {"namespace", NAMESPACES},
    [PAGE] = {"page", MEDIAWIKI},
    [TITLE] = {"title", PAGE},
    [NS] = {"ns", PAGE},
    [PAGE_ID] = {"id", PAGE},
    [REDIRECT] = {"redirect", PAGE},
    [REVISION] = {"revision", PAGE},
    [REVISION_ID] = {"id", REVISION},
    [TIMESTAMP] = {"timestamp", REVISION},
    [MODEL] = {"model", REVISION},
    [TEXT] = {"text", REVISION},
};

struct revision {
    struct page_stamp stamp;
    struct buffer text;
};

struct dump_reader {
    struct xml_stream xml;
    page_handler *handler;
    void *context;
    uint64_t pages;

    enum element open[MAX_DEPTH + 1];
    size_t depth;
    struct buffer contents[ELEMENT_COUNT]; /* of the last element of each kind */

    struct namespaces namespaces;
    long namespace_key;
    uint64_t wiki_key;
    struct buffer language, last_title, held_title, normal_title;
    struct revision newest; /* of the open page */
    struct revision held;   /* of the page before, which the open one may go on with */
    bool is_redirect, has_root, is_holding;
};

static struct text value_of(struct dump_reader *reader, enum element element)
{
    return trim_blanks(buffer_text(&reader->contents[element]));
}

static bool holds(struct dump_reader *reader, enum element element, const char *value)
{
    return text_equal(value_of(reader, element), text_of(value));
}

static void clear(struct dump_reader *reader, enum element first, enum element last)
{
    for (enum element element = first; element <= last; element++)
        reader->contents[element].length = 0;
}

static void set_buffer(struct buffer *buffer, struct text text)
{
    buffer->length = 0;
    buffer_put(buffer, text);
}

/* The source keeps the memory that the target had. */
static void move_revision(struct revision *target, struct page_stamp stamp, struct buffer *text)
{
    struct buffer spare = target->text;
    *target = (struct revision){stamp, *text};
    *text = spare;
}

static uint64_t hash_on(uint64_t hash, struct text text)
{
    return checksum_bytes(text.bytes, text.length, hash);
}

/* 2020-01-31T12:00:00Z is 20200131120000. */
static uint64_t time_of(const char *timestamp)
{
    uint64_t time = 0;
    for (int digit = 0; digit < TIMESTAMP_DIGITS; digit++) {
        while (*timestamp && !is_digit(*timestamp))
            timestamp++;
        time = 10 * time + (*timestamp ? (uint64_t)(*timestamp++ - '0') : 0);
    }
    return time;
}

static bool is_among_articles(struct dump_reader *reader)
{
    if (holds(reader, NS, ""))
        return namespaces_is_article(&reader->namespaces, value_of(reader, TITLE));
    return holds(reader, NS, "0");
}

static void end_revision(struct dump_reader *reader)
{
    struct page_stamp stamp = {.time = time_of(value_of(reader, TIMESTAMP).bytes),
                               .revision = strtoull(value_of(reader, REVISION_ID).bytes, NULL, 10),
                               .is_article =
                                   (holds(reader, MODEL, "") || holds(reader, MODEL, "wikitext")) &&
                                   !cleaner_is_redirect(buffer_text(&reader->contents[TEXT]))};
    if (!page_stamp_is_older(&stamp, &reader->newest.stamp))
        move_revision(&reader->newest, stamp, &reader->contents[TEXT]);
    clear(reader, REVISION_ID, TEXT);
}

static void hand_over(struct dump_reader *reader)
{
    struct dump_page page = {reader->held.stamp, &reader->namespaces,
                             buffer_text(&reader->language), buffer_text(&reader->held_title),
                             buffer_text(&reader->held.text)};
    if (reader->is_holding)
        reader->handler(reader->context, &page);
    reader->is_holding = false;
}

static void hold_page(struct dump_reader *reader)
{
    struct page_stamp stamp = reader->newest.stamp;
    stamp.is_article &= !reader->is_redirect;
    struct buffer *name = &reader->normal_title;
    struct text title = value_of(reader, TITLE);
    name->length = 0;
    if (title.length <= MAX_NORMALIZED_BYTES)
        name_put_normalized(name, title);
    else
        buffer_put(name, title);
    for (size_t half = 0; half < LENGTH_OF(stamp.key); half++)
        stamp.key[half] =
            hash_on(hash_on(reader->wiki_key + half, buffer_text(name)), value_of(reader, PAGE_ID));
    if (!page_stamps_share_page(&stamp, &reader->held.stamp))
        hand_over(reader);
    else if (page_stamp_is_older(&stamp, &reader->held.stamp))
        return;
    move_revision(&reader->held, stamp, &reader->newest.text);
    set_buffer(&reader->held_title, value_of(reader, TITLE));
    reader->is_holding = true;
}

static void end_page(struct dump_reader *reader)
{
    if (is_among_articles(reader))
        hold_page(reader);
    reader->pages++;
    set_buffer(&reader->last_title, buffer_text(&reader->contents[TITLE]));
    clear(reader, TITLE, PAGE_ID);
    reader->newest.stamp = (struct page_stamp){0};
    reader->is_redirect = false;
}

static enum element identify(const char *name, enum element parent)
{
    for (enum element element = MEDIAWIKI; element < LENGTH_OF(ELEMENTS); element++)
        if (ELEMENTS[element].parent == parent && strcmp(ELEMENTS[element].name, name) == 0)
            return element;
    return OTHER;
}

static const char *attribute(const char **attributes, const char *name, const char *otherwise)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0 && *attributes[1])
            return attributes[1];
    return otherwise;
}

/* Returns the buffer for the element's content, if that is wanted. */
static struct buffer *begin(struct dump_reader *reader, enum element element,
                            const char **attributes)
{
    switch (element) {
    case MEDIAWIKI:
        reader->has_root = true;
        set_buffer(&reader->language,
                   trim_blanks(text_of(attribute(attributes, "xml:lang", "en"))));
        reader->wiki_key = hash_on(0, buffer_text(&reader->language));
        return NULL;
    case NAMESPACE:
        reader->namespace_key = strtol(attribute(attributes, "key", "0"), NULL, 10);
        clear(reader, NAMESPACE, NAMESPACE);
        return &reader->contents[element];
    case REDIRECT:
        reader->is_redirect = true;
        return NULL;
    case TEXT:
        return !reader->is_redirect && is_among_articles(reader) ? &reader->contents[TEXT] : NULL;
    case SITENAME:
    case DBNAME:
    case TITLE:
    case NS:
    case PAGE_ID:
    case REVISION_ID:
    case TIMESTAMP:
    case MODEL:
        return &reader->contents[element];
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
    else if (element == REVISION)
        end_revision(reader);
    /* Only what stands above the first page reaches every piece of the dump. */
    if (reader->pages > 0)
        return;
    if (element == SITENAME || element == DBNAME)
        reader->wiki_key = hash_on(reader->wiki_key, value_of(reader, element));
    else if (element == NAMESPACE && reader->namespaces.declared.count < MAX_NAMESPACES)
        namespaces_declare(&reader->namespaces, reader->namespace_key, value_of(reader, NAMESPACE));
}

struct dump_reader *dump_reader_create(page_handler *handler, void *context)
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
    hand_over(reader);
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
                                 .newlines = xml_stream_newlines(&reader->xml)};
}

void dump_reader_free(struct dump_reader *reader)
{
    xml_stream_close(&reader->xml);
    namespaces_free(&reader->namespaces);
    struct buffer *buffers[] = {&reader->language,     &reader->last_title,  &reader->held_title,
                                &reader->normal_title, &reader->newest.text, &reader->held.text};
    for (size_t index = 0; index < LENGTH_OF(buffers); index++)
        free(buffers[index]->bytes);
    for (size_t index = 0; index < ELEMENT_COUNT; index++)
        free(reader->contents[index].bytes);
    free(reader);
}

void dump_refuse_other_file(const char *name, const struct dump_outcome *outcome)
{
    if (outcome->fault == DUMP_NOT_AN_EXPORT)
        fail("%s is not a MediaWiki XML export: at line %" PRIu64 ", %s; give only dumps, such as "
             "enwiki-latest-pages-articles.xml.bz2, and no index file",
             name, outcome->newlines + 1, outcome->cause.bytes);
}
