#include "jobs/wiki/wikitext/links.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/scan.h"

static bool starts_url(const char *at)
{
    static struct name_list without_slashes = {.names = "mailto|news|urn|tel|geo|magnet"};
    const char *colon = at;
    while (is_letter(*colon) && colon - at < 10)
        colon++;
    if (*colon != ':')
        return starts_with(at, "//");
    return starts_with(colon, "://") ||
           (!is_blank(colon[1]) && name_list_holds(&without_slashes, text_between(at, colon)));
}

/* Returns the start of the label. */
static const char *skip_url(const char *at, const char *end, struct buffer *output)
{
    static struct stop_set stops = {.members = " \t\n]\""};
    at = skip_spaces(scan_to_stop(&stops, at, end));
    if (*at == ']')
        buffer_put_byte(output, MARK_GAP);
    return at;
}

/* `context` counts open single brackets, which take the first of `]]]`. */
static bool find_link_delimiter(void *context, const char *from, const char *limit,
                                struct delimiter *found)
{
    static struct stop_set stops = {.members = "[]"};
    size_t *singles = context;
    for (const char *at = from; (at = scan_to_stop(&stops, at, limit)) < limit; at++) {
        if (at[1] == at[0] && !(*singles > 0 && starts_with(at, "]]]"))) {
            *found = (struct delimiter){at, at + 2, *at == '['};
            return true;
        }
        *singles = *at == '[' ? *singles + 1 : *singles - (*singles > 0);
    }
    return false;
}

/* Catches the file links of languages whose word for "File" nothing has declared. */
static bool names_media_file(struct text target)
{
    static struct name_list extensions = {
        .names =
            "jpg|jpeg|png|gif|svg|tif|tiff|webp|xcf|ogg|oga|ogv|webm|wav|flac|mp3|mid|pdf|djvu"};
    const char *dot = memrchr(target.bytes, '.', target.length);
    return dot && name_list_holds(&extensions, text_between(dot + 1, text_end(target)));
}

static bool is_hidden(enum prefix_kind kind, struct text target, bool has_label)
{
    return kind == PREFIX_FILE || kind == PREFIX_CATEGORY || kind == PREFIX_LANGUAGE ||
           (kind == PREFIX_MEDIA && !has_label) ||
           (kind == PREFIX_NONE && names_media_file(target));
}

/* [[Mill race (water)|]] reads "Mill race". */
static void put_short_title(struct text title, struct buffer *output)
{
    const char *end = text_end(title), *bracket = scan_to_byte('(', title.bytes, end);
    end = bracket < end ? bracket : scan_to_byte(',', title.bytes, end);
    title = trim_blanks(text_between(title.bytes, end));
    for (const char *at = title.bytes; at < text_end(title); at++)
        if ((uint8_t)*at >= ' ')
            buffer_put_byte(output, *at);
}

static const char *open_internal(struct open_links *open, const struct namespaces *namespaces,
                                 struct lookahead *lookahead, const char *inside,
                                 struct buffer *output)
{
    static struct stop_set stops = {.members = "|[]\n:"}, stops_after_colon = {.members = "|[]\n"};
    const char *title = skip_spaces(inside);
    bool is_forced_inline = *title == ':';
    title += is_forced_inline;
    const char *stop = scan_to_stop(&stops, title, lookahead->end);
    if (*stop == ':') {
        if (starts_url(title) && stop[1] == '/') {
            open->internal++;
            return skip_url(title, lookahead->end, output);
        }
        const char *colon = stop;
        enum prefix_kind kind = namespaces_classify(namespaces, text_between(title, colon));
        stop = scan_to_stop(&stops_after_colon, colon, lookahead->end);
        if (!is_forced_inline && is_hidden(kind, text_between(title, stop), *stop == '|')) {
            size_t singles = 0;
            buffer_put_byte(output, MARK_GAP);
            struct pairing brackets = {find_link_delimiter, &singles, true};
            return lookahead_closer(lookahead, stop, brackets).end;
        }
        if (kind == PREFIX_SISTER_PROJECT || (kind != PREFIX_NONE && starts_with(stop, "|]]")))
            title = colon + 1;
    }
    open->internal++;
    if (starts_with(stop, "|]]"))
        put_short_title(text_between(title, stop), output);
    return *stop == '|' ? skip_spaces(stop + 1) : title;
}

const char *links_open(struct open_links *open, const struct namespaces *namespaces,
                       struct lookahead *lookahead, const char *at, struct buffer *output)
{
    size_t count = run_length(at);
    if (count == 1 && starts_url(at + 1)) {
        open->external = true;
        return skip_url(at + 1, lookahead->end, output);
    }
    if (count % 2) {
        open->plain_brackets++;
        buffer_put_byte(output, '[');
    }
    return count == 1 ? at + 1 : open_internal(open, namespaces, lookahead, at + count, output);
}

const char *links_close(struct open_links *open, const char *at, struct buffer *output)
{
    bool is_double = at[1] == ']';
    if (is_double && (open->internal > 0 || (!open->external && open->plain_brackets == 0))) {
        open->internal -= open->internal > 0;
        /* The space of "[[weir ]]," is not meant; that of "[[weir ]]and" is. */
        while (is_one_of(at[2], ",.;:)") && output->length > 0 &&
               output->bytes[output->length - 1] == ' ')
            output->length--;
        return at + 2;
    }
    if (open->external) {
        open->external = false;
    } else {
        open->plain_brackets -= open->plain_brackets > 0;
        buffer_put_byte(output, ']');
    }
    return at + 1;
}
