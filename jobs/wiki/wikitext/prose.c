#include "jobs/wiki/wikitext/prose.h"

#include "jobs/wiki/wikitext/entities.h"
#include "jobs/wiki/wikitext/links.h"
#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/scan.h"
#include "jobs/wiki/wikitext/tidy.h"

#define INLINE_STOPS "\n[]'&_\2\3" LITERAL_MARKS

enum {
    SWITCH_MAX_BYTES = 64
};

/* A line with an odd number of both '' and ''' holds a ''' that is an apostrophe and a ''. As in
 * MediaWiki, it is the first after a one-letter word, else after any word, else after a space. */
struct emphasis {
    bool italic, bold;
    int best_rank;
    size_t best_offset; /* in the paragraph */
};

struct prose {
    const struct namespaces *namespaces;
    struct lookahead lookahead;
    struct buffer *paragraph, *output;
    struct holes *holes;
    struct open_links links;
    struct emphasis emphasis;
};

static void settle_emphasis(struct prose *prose)
{
    struct emphasis emphasis = prose->emphasis;
    if (emphasis.italic && emphasis.bold && emphasis.best_rank > 0) {
        size_t offset = min_u64(emphasis.best_offset, prose->paragraph->length);
        buffer_put_byte(prose->paragraph, '\'');
        char *place = prose->paragraph->bytes + offset;
        memmove(place + 1, place, prose->paragraph->length - 1 - offset);
        *place = '\'';
    }
    prose->emphasis = (struct emphasis){0};
}

static void end_paragraph(struct prose *prose)
{
    settle_emphasis(prose);
    if (prose->paragraph->length > 0)
        tidy_paragraph(buffer_text(prose->paragraph), prose->output, prose->holes);
    prose->paragraph->length = 0;
    prose->links = (struct open_links){0};
}

/* "''Heron'''s" is a possessive, even where a second one makes the line's counts even. */
static bool ends_italic_possessive(const struct emphasis *emphasis, const char *at)
{
    return emphasis->italic && !emphasis->bold && !is_blank(at[-1]) && starts_with(at, "'''s") &&
           !is_letter(at[4]) && at[4] != '\'';
}

static const char *read_apostrophes(struct prose *prose, const char *at)
{
    size_t count = run_length(at);
    size_t markup = count == 1 ? 0 : count == 4 ? 3 : min_u64(count, 5);
    if (ends_italic_possessive(&prose->emphasis, at))
        markup = 2;
    for (size_t shown = markup; shown < count; shown++)
        buffer_put_byte(prose->paragraph, '\'');
    struct emphasis *emphasis = &prose->emphasis;
    emphasis->italic ^= markup == 2 || markup == 5;
    emphasis->bold ^= markup >= 3;
    if (markup == 3) {
        size_t offset = prose->paragraph->length;
        const char *before = prose->paragraph->bytes + offset;
        int rank = offset == 0 || before[-1] == ' ' ? 1 : offset == 1 || before[-2] == ' ' ? 3 : 2;
        if (rank > emphasis->best_rank) {
            emphasis->best_rank = rank;
            emphasis->best_offset = offset;
        }
    }
    return at + count;
}

/* __NOTOC__ and the like. Their names are translated, but are in capitals in every language. */
static const char *read_underscore(struct prose *prose, const char *at)
{
    static struct name_list in_any_case = {
        .names = "toc|notoc|forcetoc|noeditsection|nogallery|notitleconvert|notc|nocontentconvert|"
                 "nocc|index|noindex|hiddencat|disambig|newsectionlink|nonewsectionlink"};
    if (at[1] == '_') {
        const char *name = at + 2, *end = name;
        bool has_small_letter = false;
        for (; end - name < SWITCH_MAX_BYTES && !starts_with(end, "__") &&
               (is_letter(*end) || !is_ascii(*end) || *end == '_');
             end++)
            has_small_letter |= *end >= 'a' && *end <= 'z';
        if (end - name >= 3 && starts_with(end, "__") &&
            (!has_small_letter || name_list_holds(&in_any_case, text_between(name, end)))) {
            buffer_put_byte(prose->paragraph, MARK_GAP);
            return end + 2;
        }
    }
    buffer_put_byte(prose->paragraph, '_');
    return at + 1;
}

static const char *read_markup(struct prose *prose, const char *at)
{
    switch (*at) {
    case '[':
        return links_open(&prose->links, prose->namespaces, &prose->lookahead, at,
                          prose->paragraph);
    case ']':
        return links_close(&prose->links, at, prose->paragraph);
    case '\'':
        return read_apostrophes(prose, at);
    case '&':
        return entity_decode(at, prose->paragraph);
    case '_':
        return read_underscore(prose, at);
    case MARK_BREAK:
        end_paragraph(prose);
        return at + 1;
    case MARK_JOIN:
        return at + 1;
    default:
        buffer_put_byte(prose->paragraph, LITERAL_BYTES[*at - MARK_LITERAL]);
        return at + 1;
    }
}

/* Returns the end of the line. In "; term : definition", the colon starts a new item. */
static const char *read_inline(struct prose *prose, const char *at, bool is_term)
{
    static struct stop_set stops = {.members = INLINE_STOPS};
    static struct stop_set term_stops = {.members = INLINE_STOPS ":"};
    for (;;) {
        const char *stop = append_to_stop(is_term ? &term_stops : &stops, at, prose->lookahead.end,
                                          prose->paragraph);
        if (stop == prose->lookahead.end || *stop == '\n') {
            settle_emphasis(prose);
            return stop;
        }
        at = stop + 1;
        if (*stop != ':') {
            at = read_markup(prose, stop);
        } else if (prose->links.internal > 0 || prose->links.external || *at == '/') {
            buffer_put_byte(prose->paragraph, ':');
        } else {
            end_paragraph(prose);
            is_term = false;
        }
    }
}

/* Skips what may stand before a table's `{|` or `|}`, or before a heading. */
static const char *skip_indent(const char *at)
{
    while (*at == ':' || (*at != '\n' && is_blank(*at)))
        at++;
    return at;
}

static bool find_table_delimiter(void *context, const char *from, const char *limit,
                                 struct delimiter *found)
{
    (void)context;
    for (const char *at = from; (at = scan_to_byte('\n', at, limit)) < limit;) {
        at = skip_indent(at + 1);
        /* A table within a cell is often opened on the cell's own line. */
        const char *start = *at == '|' && at[1] != '}' ? skip_spaces(at + 1) : at;
        if (at < limit && (starts_with(start, "{|") || starts_with(at, "|}"))) {
            *found = (struct delimiter){start, start + 2, *start == '{'};
            return true;
        }
        if (at >= limit)
            break;
    }
    return false;
}

static bool is_heading(const char *start, const char *line_end)
{
    return *start == '=' &&
           (start[1] == '=' || text_end(trim_blanks(text_between(start, line_end)))[-1] == '=');
}

static bool ends_like_sentence(const char *at, const char *line_end)
{
    struct text line = trim_blanks(text_between(at, line_end));
    const char *end = text_end(line);
    if (line.length == 0)
        return false;
    char last = end[line.length > 1 && is_one_of(end[-1], "\")") ? -2 : -1];
    return !is_ascii(last) || is_one_of(last, ".!?");
}

/* Rows are met outside a table when a template opened it. "!Kung is a language." is none. */
static bool is_row(const char *start, const char *line_end)
{
    return *start == '|' || (*start == '!' && !(is_letter(start[1]) && is_ascii(line_end[-1]) &&
                                                ends_like_sentence(start, line_end)));
}

/* MediaWiki sets a line that starts with a space as code. Sometimes that space is a slip. */
static bool is_code(const char *at, const char *line_end)
{
    struct text line = trim_blanks(text_between(at, line_end));
    return *at == ' ' && line.length > 0 && !ends_like_sentence(at, line_end) &&
           !memmem(line.bytes, line.length, "[[", 2) && !memmem(line.bytes, line.length, "'''", 3);
}

static const char *read_list_item(struct prose *prose, const char *at)
{
    bool is_term = false;
    for (; is_one_of(*at, "*#:;"); at++)
        is_term = *at == ';';
    end_paragraph(prose);
    at = read_inline(prose, at, is_term);
    end_paragraph(prose);
    return at;
}

/* A single newline does not end a paragraph, but a line that shows nothing does. */
static const char *read_paragraph_line(struct prose *prose, const char *at)
{
    size_t start = prose->paragraph->length;
    at = read_inline(prose, at, false);
    struct text paragraph = buffer_text(prose->paragraph);
    if (start <= paragraph.length &&
        trim_blanks(text_between(paragraph.bytes + start, text_end(paragraph))).length == 0)
        end_paragraph(prose);
    else
        buffer_put_byte(prose->paragraph, ' ');
    return at;
}

/* Returns the end of the last line that it read. */
static const char *read_line(struct prose *prose, const char *at)
{
    const char *start = at, *block = skip_indent(at);
    while (is_space(*start) || *start == MARK_GAP || is_hole(*start))
        start++;
    if (starts_with(block, "{|")) {
        end_paragraph(prose);
        struct pairing tables = {.find = find_table_delimiter, .nests = true};
        return read_paragraph_line(prose, lookahead_closer(&prose->lookahead, block, tables).end);
    }
    if (is_one_of(*start, "*#:;"))
        return read_list_item(prose, start);
    if (starts_with(start, "----")) {
        end_paragraph(prose);
        return read_paragraph_line(prose, start + run_length(start));
    }
    if (*start == '|' || *at == '!' || *block == '=' || *at == ' ') {
        const char *line_end = scan_to_byte('\n', at, prose->lookahead.end);
        if (is_row(start, line_end) || is_heading(block, line_end) || is_code(at, line_end)) {
            end_paragraph(prose);
            return line_end;
        }
    }
    return read_paragraph_line(prose, at);
}

void prose_extract(struct text page, const struct namespaces *namespaces, struct buffer *paragraph,
                   struct buffer *output, struct holes *holes)
{
    struct prose prose = {.namespaces = namespaces,
                          .lookahead = lookahead_start(page),
                          .paragraph = paragraph,
                          .output = output,
                          .holes = holes};
    for (const char *at = page.bytes; at < text_end(page);)
        at = read_line(&prose, at) + 1;
    end_paragraph(&prose);
}
