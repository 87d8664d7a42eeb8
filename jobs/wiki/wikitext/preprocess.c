/* A template's source is copied to the output like any text. When its braces close, the copy is
 * replaced by the template's words, so inner templates go first and nothing recurses. Braces that
 * are still open at the end of the page are then cut out, each up to the next blank line. */
#include "jobs/wiki/wikitext/preprocess.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/scan.h"
#include "jobs/wiki/wikitext/tags.h"
#include "jobs/wiki/wikitext/variants.h"

#include <stdlib.h>

enum {
    /* Each template copies the words of those inside it, so this bounds the copies of a byte. */
    MAX_NESTED_EXPANSIONS = 40,
    /* A rule that writes an argument twice doubles the text at each level of a nest. */
    MAX_GROWTH = 8,
    EXTRA_OUTPUT_BYTES = 1 << 20,
    TAB_LABEL_MAX_BYTES = 256,
};

/* A run of two or more `{`. The bottom of the stack stands for the page itself. */
struct open_braces {
    uint32_t start;      /* of their content, in the output */
    uint32_t count;      /* of braces in the run that are still open */
    uint32_t singles;    /* lone `{` that are open in the content, as of a table or a formula */
    uint32_t expansions; /* the deepest nest of expanded templates in the content */
};

static struct open_braces *innermost(struct preprocessor *self)
{
    return &self->stack[self->depth - 1];
}

static void push_braces(struct preprocessor *self, size_t count)
{
    if (self->depth == self->stack_capacity)
        self->stack =
            grow_array(self->stack, &self->stack_capacity, self->depth + 1, sizeof *self->stack);
    self->stack[self->depth++] =
        (struct open_braces){.start = (uint32_t)self->output.length, .count = (uint32_t)count};
}

/* On a wiki without variants, the "-{" of "2-{[(4-methyl" is part of a chemical's name. */
static bool opens_variants(const struct preprocessor *self)
{
    const char *end = self->output.bytes + self->output.length;
    if (self->output.length == 0 || end[-1] != '-' || self->variant_count == MAX_NESTED_VARIANTS)
        return false;
    return self->has_variants || self->output.length == 1 ||
           !(is_letter(end[-2]) || is_digit(end[-2]) || is_one_of(end[-2], ")]}'") ||
             end[-2] == MARK_JOIN);
}

static void open_single(struct preprocessor *self)
{
    innermost(self)->singles++;
    if (opens_variants(self))
        self->variants[self->variant_count++] =
            (struct open_variants){self->output.length - 1, self->depth, innermost(self)->singles};
    buffer_put_byte(&self->output, '{');
}

/* Returns whether the brace was that of a "}-", whose hyphen is then used up. */
static bool close_single(struct preprocessor *self, bool before_hyphen)
{
    const struct open_variants *open = self->variants + self->variant_count;
    bool closes_variants = self->variant_count > 0 && open[-1].depth == self->depth &&
                           open[-1].singles == innermost(self)->singles;
    self->variant_count -= closes_variants;
    innermost(self)->singles -= innermost(self)->singles > 0;
    if (!closes_variants || !before_hyphen) {
        buffer_put_byte(&self->output, '}');
        return false;
    }
    struct text page = buffer_text(&self->output);
    char *start = self->output.bytes + open[-1].start;
    struct text shown = variants_shown(text_between(start + 2, text_end(page)));
    *start = shown.length ? MARK_JOIN : MARK_GAP;
    memmove(start + 1, shown.bytes, shown.length);
    self->output.length = open[-1].start + 1 + shown.length;
    return true;
}

/* At a line's start, "{{{!}}" opens a table and "{{!}}" goes on with it. Elsewhere, and within
 * another template's arguments, that pipe is only text. */
static bool is_table_pipe(const struct preprocessor *self, struct text source)
{
    const struct open_braces *open = &self->stack[self->depth - 1];
    return self->depth == 2 && text_equal(source, text_of("!")) &&
           (open->start == 0 || self->output.bytes[open->start - 1] == '\n');
}

/* Two braces close a template, three a parameter. */
static void close_innermost(struct preprocessor *self, uint32_t braces)
{
    struct open_braces *open = innermost(self);
    struct text page = buffer_text(&self->output);
    struct text source = text_between(page.bytes + open->start, text_end(page));
    bool is_pipe = is_table_pipe(self, source);
    struct buffer *words = &self->expansion;
    struct text unknown_name = text_of("");
    words->length = 0;
    if (open->expansions < MAX_NESTED_EXPANSIONS && braces == 2)
        unknown_name = template_expand(&self->context, source, words);
    else if (open->expansions < MAX_NESTED_EXPANSIONS)
        template_expand_default(source, words);
    bool is_hole = words->length == 0 || open->start + words->length > self->max_output_bytes;
    bool has_words = !is_hole && !(words->length == 1 && *words->bytes == MARK_GAP);
    if (is_hole) {
        words->length = 0;
        holes_put_marks(self->holes, unknown_name, words);
    }
    uint32_t expansions = has_words ? open->expansions + 1 : 0;

    while (self->variant_count > 0 && self->variants[self->variant_count - 1].depth == self->depth)
        self->variant_count--;
    self->output.length = open->start;
    *open = (struct open_braces){.start = open->start, .count = open->count - braces};
    if (open->count < 2) {
        self->depth--;
        if (open->count == 1)
            open_single(self);
    }
    innermost(self)->expansions = (uint32_t)max_u64(innermost(self)->expansions, expansions);
    if (is_pipe) {
        buffer_put_byte(&self->output, '|');
        return;
    }
    if (has_words)
        buffer_put_byte(&self->output, MARK_JOIN);
    buffer_put(&self->output, buffer_text(words));
}

static const char *read_opening_braces(struct preprocessor *self, const char *at)
{
    size_t count = run_length(at);
    if (count == 1)
        open_single(self);
    else
        push_braces(self, count);
    return at + count;
}

static const char *read_closing_braces(struct preprocessor *self, const char *at)
{
    size_t count = run_length(at);
    for (size_t left = count; left > 0;) {
        const struct open_braces *open = innermost(self);
        if (left == 1 || open->singles >= left || (open->singles > 0 && left > open->count)) {
            left--;
            count += close_single(self, left == 0 && at[count] == '-');
        } else if (self->depth == 1) {
            buffer_put_byte(&self->output, MARK_GAP); /* they close nothing */
            left = 0;
        } else {
            uint32_t braces = left >= 3 && open->count >= 3 && open->count != 4 ? 3 : 2;
            close_innermost(self, braces);
            left -= braces;
        }
    }
    return at + count;
}

/* A comment or a note on a line of its own does not part the lines around it. */
static const char *remove_aside(struct preprocessor *self, const char *after)
{
    struct buffer *output = &self->output;
    const char *next = skip_spaces(after);
    if (*next == '\n') {
        size_t line_start = output->length, least = innermost(self)->start;
        while (line_start > least && is_space(output->bytes[line_start - 1]))
            line_start--;
        if (line_start > least && output->bytes[line_start - 1] == '\n') {
            output->length = line_start;
            return next + 1;
        }
    }
    buffer_put_byte(output, MARK_GAP);
    return after;
}

static void put_nowiki(struct buffer *output, const char *from, const char *to)
{
    buffer_put_byte(output, MARK_JOIN);
    for (; from < to; from++)
        buffer_put_byte(output, as_literal((char)(*from == '\n' ? ' ' : *from)));
    buffer_put_byte(output, MARK_JOIN);
}

/* Skips the "Label=" that starts a tab. */
static const char *skip_tab_label(struct preprocessor *self, const char *at)
{
    at += strspn(at, " \t\n");
    at += starts_with(at, "|-|") ? 3 : 0;
    at += strspn(at, " \t\n");
    const char *end = at;
    while (*end && !is_one_of(*end, "=\n") && end - at < TAB_LABEL_MAX_BYTES)
        end++;
    buffer_put(&self->output, (struct text){(const char[]){MARK_BREAK, '\n'}, 2});
    return *end == '=' ? skip_spaces(end + 1) : at;
}

/* A newline or a `|` within a poem or tabs. In their templates, neither is special. */
static const char *read_divider(struct preprocessor *self, const char *at)
{
    if (self->tabs_depth == self->depth && starts_with(at, "|-|"))
        return skip_tab_label(self, at);
    bool ends_verse = *at == '\n' && self->poem_depth == self->depth;
    if (ends_verse)
        buffer_put_byte(&self->output, MARK_BREAK);
    buffer_put_byte(&self->output, *at);
    return ends_verse ? skip_spaces(at + 1) : at + 1;
}

static const char *read_angle_bracket(struct preprocessor *self, struct lookahead *lookahead,
                                      const char *at)
{
    struct buffer *output = &self->output;
    if (starts_with(at, "<!--"))
        return remove_aside(self, tag_comment_end(lookahead, at));
    struct tag tag;
    if (!tag_parse(at, lookahead->end, &tag)) {
        buffer_put_byte(output, '<');
        return at + 1;
    }
    struct delimiter closer = {tag.end, tag.end, false};
    if (tag.kind >= TAG_NOWIKI && !tag.closes && !tag.self_closes)
        closer = tag_closer(lookahead, &tag);
    switch (tag.kind) {
    case TAG_INLINE:
        buffer_put_byte(output, MARK_JOIN);
        break;
    case TAG_BLOCK:
    case TAG_CONTAINER:
        buffer_put_byte(output, MARK_BREAK);
        break;
    case TAG_POEM:
        self->poem_depth = tag.closes || tag.self_closes ? 0 : self->depth;
        buffer_put_byte(output, MARK_BREAK);
        break;
    case TAG_TABS:
        if (!tag.closes && !tag.self_closes) {
            self->tabs_depth = self->depth;
            return skip_tab_label(self, tag.end);
        }
        buffer_put_byte(output, MARK_BREAK);
        break;
    case TAG_SPACE:
        buffer_put_byte(output, self->poem_depth ? MARK_BREAK : MARK_GAP);
        buffer_put_byte(output, ' ');
        break;
    case TAG_NOWIKI:
        put_nowiki(output, tag.end, closer.start);
        break;
    case TAG_NOTE:
        return remove_aside(self, closer.end);
    case TAG_VERBATIM:
        holes_put_marks(self->holes, text_of(""), output);
        break;
    }
    return closer.end;
}

static void cut_unclosed_braces(struct preprocessor *self)
{
    struct text page = buffer_text(&self->output);
    struct lookahead lookahead = lookahead_start(page);
    const char *from = page.bytes;
    char *to = self->output.bytes;
    for (size_t index = 1; index <= self->depth; index++) {
        const char *cut =
            page.bytes + (index < self->depth ? self->stack[index].start : page.length);
        if (cut < from)
            continue;
        const char *resume = lookahead_blank_line(&lookahead, cut);
        to = (char *)memmove(to, from, (size_t)(cut - from)) + (cut - from);
        if (to < resume)
            *to++ = MARK_GAP;
        from = resume;
    }
    self->output.length = (size_t)(to - self->output.bytes);
}

struct text preprocess_page(struct preprocessor *self, struct text page)
{
    static struct stop_set stops = {.members = "{}<"}, with_dividers = {.members = "{}<|\n"};
    struct lookahead lookahead = lookahead_start(page);
    self->output.length = 0;
    self->depth = self->poem_depth = self->tabs_depth = self->variant_count = 0;
    self->max_output_bytes = MAX_GROWTH * page.length + EXTRA_OUTPUT_BYTES;
    push_braces(self, 0);
    for (const char *at = page.bytes;;) {
        const char *stop =
            append_to_stop(self->poem_depth || self->tabs_depth ? &with_dividers : &stops, at,
                           lookahead.end, &self->output);
        if (stop == lookahead.end)
            break;
        at = *stop == '<'   ? read_angle_bracket(self, &lookahead, stop)
             : *stop == '{' ? read_opening_braces(self, stop)
             : *stop == '}' ? read_closing_braces(self, stop)
                            : read_divider(self, stop);
    }
    if (self->depth > 1)
        cut_unclosed_braces(self);
    return buffer_text(&self->output);
}

void preprocess_free(struct preprocessor *self)
{
    free(self->output.bytes);
    free(self->expansion.bytes);
    free(self->stack);
}
