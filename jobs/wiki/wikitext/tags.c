#include "jobs/wiki/wikitext/tags.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/names.h"
#include "jobs/wiki/wikitext/scan.h"

#include <strings.h>

enum {
    COMMENTED_TAG_MAX_BYTES = 4096
};

/* HTML's, and those of the extensions of Wikimedia's wikis, Fandom and Miraheze. */
static const char *const TAG_NAMES[] = {
    [TAG_INLINE] =
        "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|langconvert|"
        "link|mark|meta|noinclude|onlyinclude|q|rb|ruby|s|samp|section|small|span|strike|"
        "strong|sub|sup|time|translate|tt|tvar|u|var|wbr|acronym|spoiler",
    [TAG_BLOCK] = "blockquote|caption|center|dd|div|dl|dt|hr|li|ol|p|tbody|td|tfoot|th|thead|tr|ul|"
                  "tabs|tab|option|choose|details|summary|languages|headertabs|pagequality|"
                  "mainpage-leftcolumn-start|mainpage-rightcolumn-start|mainpage-endcolumn",
    [TAG_POEM] = "poem",
    [TAG_TABS] = "tabber",
    [TAG_SPACE] = "br",
    [TAG_NOWIKI] = "nowiki",
    [TAG_NOTE] = "ref|includeonly|indicator|rp|rt|rtc",
    [TAG_CONTAINER] = "gallery|h1|h2|h3|h4|h5|h6|imagemap|references|table|infobox|tabview|"
                      "tabbertransclude|slideshow|pages|pagelist|quiz|poll|comments|dpl|forum|"
                      "dynamicpagelist|categorytree|inputbox|createbox|activityfeed|bloglist|"
                      "randomimage|rss|discord|twitter|youtube|embedvideo|evlplayer|soundcloud|"
                      "spotify|aoaudio|aovideo|nicovideo|vimeo|seo|verbatim",
    [TAG_VERBATIM] = "ce|charinsert|chem|graph|hiero|mapframe|maplink|math|phonos|pre|score|script|"
                     "source|style|syntaxhighlight|templatedata|templatestyles|timeline",
};

static enum tag_kind kind_of(struct text name)
{
    static struct name_table kinds;
    if (text_equal(name, text_of("ref"))) /* nine tags in ten */
        return TAG_NOTE;
    if (!kinds.count)
        for (unsigned kind = TAG_INLINE; kind < LENGTH_OF(TAG_NAMES); kind++)
            name_table_add_all(&kinds, TAG_NAMES[kind], kind);
    return name_table_find(&kinds, name);
}

/* A quoted value may hold `>`. Returns its end, or `quote` itself if it is not plainly closed. */
static const char *skip_quoted(const char *quote, const char *end)
{
    static struct stop_set stops = {.members = "\"<\n"}, single_stops = {.members = "'<\n"};
    const char *stop = scan_to_stop(*quote == '"' ? &stops : &single_stops, quote + 1, end);
    return *stop == *quote && is_one_of(stop[1], "> /\n") ? stop + 1 : quote;
}

/* Returns the end of the comment or nowiki element at `at` if it closes before another starts. */
static const char *skip_hidden(const char *at, const char *limit)
{
    bool is_comment = starts_with(at, "<!--");
    if (!is_comment && !starts_with(at, "<nowiki>"))
        return NULL;
    const char *closer = is_comment ? "-->" : "</nowiki>";
    for (at++; at < limit && !starts_with(at, "<!--") && !starts_with(at, "<nowiki>"); at++)
        if (starts_with(at, closer))
            return at + strlen(closer);
    return NULL;
}

/* Returns the tag's `>`, or where it became clear that there is none. */
static const char *skip_attributes(const char *at, const char *end, bool *has_value)
{
    static struct stop_set stops = {.members = "<>=\n"};
    const char *limit = at + min_u64((size_t)(end - at), COMMENTED_TAG_MAX_BYTES), *after;
    for (;;) {
        at = scan_to_stop(&stops, at, end);
        if (*at == '<' && at[1] == '!' && (after = skip_hidden(at, limit)) && after <= end) {
            *has_value = true;
            at = after;
        } else if (*at == '=') {
            *has_value = true;
            at = skip_spaces(at + 1);
            if (*at == '"' || *at == '\'')
                at = skip_quoted(at, end);
        } else if (*at == '\n' && *skip_spaces(at + 1) != '\n') {
            at++;
        } else {
            return at;
        }
    }
}

bool tag_parse(const char *at, const char *end, struct tag *tag)
{
    tag->closes = at[1] == '/';
    const char *name = tag->closes ? skip_spaces(at + 2) : at + 1;
    for (at = name; is_letter(*at) || is_digit(*at) || *at == '-';)
        at++;
    tag->name = text_between(name, at);
    /* Translate's first syntax is <tvar|name>text</>. */
    bool has_value = *at == '|' && text_equal(tag->name, text_of("tvar"));
    if (tag->closes && at == name && *at == '>' && at[-1] == '/')
        tag->name = text_of("tvar");
    if (!(is_one_of(*at, ">/\\") || is_blank(*at) || has_value || starts_with(at, "<!--")) ||
        !(tag->kind = kind_of(tag->name)))
        return false;

    const char *stop = *at == '>' ? at : skip_attributes(at, end, &has_value);
    if (*stop != '>') {
        /* `<ref name="a"` that lost its `>` still opens a note. */
        tag->end = at;
        tag->self_closes = false;
        return tag->kind == TAG_NOTE && (has_value || tag->closes);
    }
    struct text attributes = trim_blanks(text_between(at, stop));
    tag->self_closes = attributes.length > 0 && text_end(attributes)[-1] == '/';
    tag->end = stop + 1;
    if (has_value || attributes.length == tag->self_closes || tag->kind == TAG_NOTE)
        return true;
    /* "<table border>" is a tag, but "a<b and c>d" and "x <table 3 or y> z" hold none. */
    return tag->kind == TAG_SPACE ||
           ((tag->kind > TAG_BLOCK || tag->name.length > strlen("strong")) &&
            !memchr(attributes.bytes, ' ', attributes.length));
}

static bool find_comment_delimiter(void *context, const char *from, const char *limit,
                                   struct delimiter *found)
{
    static struct stop_set stops = {.members = "<>"};
    (void)context;
    for (const char *at = from; (at = scan_to_stop(&stops, at, limit)) < limit; at++) {
        if (starts_with(at, "<!--")) {
            *found = (struct delimiter){at, at + 2, true};
            return true;
        }
        if (at - from >= 2 && starts_with(at - 2, "-->")) {
            *found = (struct delimiter){at - 2, at + 1, false};
            return true;
        }
    }
    return false;
}

const char *tag_comment_end(struct lookahead *lookahead, const char *at)
{
    struct pairing comments = {.find = find_comment_delimiter};
    return lookahead_closer(lookahead, at + 2, comments).end;
}

static bool find_same_tag(void *context, const char *from, const char *limit,
                          struct delimiter *found)
{
    const struct tag *opener = context;
    bool holds_wikitext = opener->kind == TAG_NOTE || opener->kind == TAG_CONTAINER;
    for (const char *at = from; (at = scan_to_byte('<', at, limit)) < limit;) {
        struct tag tag;
        if (tag_parse(at, limit, &tag) && !tag.self_closes &&
            tag.name.length == opener->name.length &&
            strncasecmp(tag.name.bytes, opener->name.bytes, tag.name.length) == 0) {
            *found = (struct delimiter){at, tag.end, !tag.closes};
            return true;
        }
        const char *hidden_end = holds_wikitext ? skip_hidden(at, limit) : NULL;
        at = hidden_end ? hidden_end : at + 1;
    }
    return false;
}

struct delimiter tag_closer(struct lookahead *lookahead, const struct tag *tag)
{
    struct tag opener = *tag;
    bool nests = tag->kind == TAG_NOTE || tag->kind == TAG_CONTAINER;
    return lookahead_closer(lookahead, tag->end, (struct pairing){find_same_tag, &opener, nests});
}
