#include "jobs/wiki/wikitext/tidy.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/names.h"
#include "jobs/wiki/wikitext/scan.h"

enum {
    LABEL_MAX_BYTES = 48,
    LOOK_BACK_BYTES = 160,
};

/* Each list ends in NULL. An opener and its closer have the same index. */
static const char *const OPENERS[] = {"(",  "[",  "（", "⟨",  "“", "„", "«",
                                      "「", "『", "‘",  "\"", "'", "/", NULL};
static const char *const CLOSERS[] = {")",  "]",  "）", "⟩",  "”", "“", "»",
                                      "」", "』", "’",  "\"", "'", "/", NULL};
static const char *const SEPARATORS[] = {",", ";", ":", "、", "，", "；", "：", NULL};
static const char *const COMMAS[] = {",", "、", NULL};
static const char *const DASHES[] = {"–", "—", "-", NULL};
static const char *const CONNECTIVES[] = {"/", "~", "or", "and", "also", NULL};
static const char *const FULL_STOPS[] = {".", "?", "!", "。", NULL};
enum {
    BRACKET_COUNT = 4 /* of the openers and closers; the rest are quotes and slashes */
};

/* The line so far, and the rest of the paragraph. The line never outgrows what was read. */
struct tidier {
    char *line, *cursor;
    const char *at;
    struct holes *holes; /* until the line is whole, their offsets are within it */
    size_t gap_offset;   /* where the gap that is being closed began */
};

static int index_at(const char *at, const char *const *choices)
{
    for (int index = 0; choices[index]; index++)
        if (starts_with(at, choices[index]))
            return index;
    return -1;
}

static int index_before(const struct tidier *tidier, const char *const *choices)
{
    size_t available = (size_t)(tidier->cursor - tidier->line);
    for (int index = 0; available > 0 && choices[index]; index++) {
        if (is_ascii(*choices[index]) != is_ascii(tidier->cursor[-1]))
            continue;
        size_t length = choices[index][1] ? strlen(choices[index]) : 1;
        if (length <= available && starts_with(tidier->cursor - length, choices[index]))
            return index;
    }
    return -1;
}

static bool is_word_byte(char byte)
{
    return is_letter(byte) || is_digit(byte);
}

/* The length of the white space character at `at`, or 0. */
static size_t space_length(const char *at)
{
    if (is_ascii(*at))
        return is_space(*at);
    if (starts_with(at, "\xc2\xa0") || starts_with(at, "\xc2\x85"))
        return 2;
    if (!starts_with(at, "\xe2\x80"))
        return 0;
    uint8_t last = (uint8_t)at[2]; /* U+2000 to U+200A, U+2028, U+2029 and U+202F */
    return (last >= 0x80 && last <= 0x8a) || last == 0xa8 || last == 0xa9 || last == 0xaf ? 3 : 0;
}

static void put_space(struct tidier *tidier)
{
    if (tidier->cursor > tidier->line && tidier->cursor[-1] != ' ')
        *tidier->cursor++ = ' ';
}

/* Both return whether there was a space. */
static bool unput_space(struct tidier *tidier)
{
    bool has_space = tidier->cursor > tidier->line && tidier->cursor[-1] == ' ';
    tidier->cursor -= has_space;
    return has_space;
}

static bool skip_gaps(struct tidier *tidier)
{
    bool has_space = false;
    for (size_t length; (length = *tidier->at == MARK_GAP ? 1 : space_length(tidier->at));) {
        has_space |= *tidier->at != MARK_GAP;
        tidier->at += length;
        if (is_hole(*tidier->at))
            tidier->at = holes_add(tidier->holes, tidier->at, tidier->gap_offset);
    }
    return has_space;
}

static bool unput_one_of(struct tidier *tidier, const char *const *choices)
{
    int index = index_before(tidier, choices);
    if (index >= 0)
        tidier->cursor -= strlen(choices[index]);
    return index >= 0;
}

static bool skip_one_of(struct tidier *tidier, const char *const *choices)
{
    int index = index_at(tidier->at, choices);
    if (index >= 0)
        tidier->at += strlen(choices[index]);
    return index >= 0;
}

static bool is_at_full_stop(const struct tidier *tidier)
{
    return index_at(tidier->at, FULL_STOPS) >= 0 &&
           !(*tidier->at == '.' && (is_word_byte(tidier->at[1]) || tidier->at[1] == '.'));
}

static bool is_bracket(int index)
{
    return index >= 0 && index < BRACKET_COUNT;
}

/* Skips the "or" of "(GAP or GAP)" and the dash of "(GAP – more)", which join nothing any more. */
static bool skip_connective(struct tidier *tidier)
{
    struct tidier ahead = *tidier;
    bool is_dash = skip_one_of(&ahead, DASHES);
    if (!is_dash && !skip_one_of(&ahead, CONNECTIVES))
        return false;
    if (*skip_spaces(ahead.at) != MARK_GAP && !(is_dash && *ahead.at == ' '))
        return false;
    *tidier = ahead;
    return true;
}

/* Returns what follows a round bracket that was opened shortly before and is still open, or NULL.
 */
static const char *inside_open_bracket(const struct tidier *tidier)
{
    const char *least =
        tidier->cursor - min_u64((size_t)(tidier->cursor - tidier->line), LOOK_BACK_BYTES);
    for (const char *at = tidier->cursor; at > least && at[-1] != ')'; at--)
        if (at[-1] == '(' || (at - least >= 3 && starts_with(at - 3, "（")))
            return at;
    return NULL;
}

/* Within brackets, takes back the "German:" or "pronounced" that announced what is now gone. */
static bool unput_label(struct tidier *tidier)
{
    static struct name_list announcements = {
        .names = "pronounced|also pronounced|pronunciation|pron.|ipa|us|uk|also|or|and|locally|"
                 "from|see|e.g.|i.e.|abbreviated|symbol"};
    const char *inside = inside_open_bracket(tidier), *label = tidier->cursor;
    if (!inside)
        return false;
    while (label > inside && label[-1] != ',' && label[-1] != ';')
        label--;
    struct text words = text_between(label, tidier->cursor);
    if (words.length == 0 || words.length > LABEL_MAX_BYTES ||
        (text_end(words)[-1] != ':' && !name_list_holds(&announcements, words)))
        return false;
    tidier->cursor -= words.length;
    return true;
}

/* Removes a pair of brackets or quotes that holds only the gap. */
static bool remove_empty_pair(struct tidier *tidier, bool has_space)
{
    int opener = index_before(tidier, OPENERS);
    if (opener < 0 || !starts_with(tidier->at, CLOSERS[opener]))
        return false;
    char *start = tidier->cursor - strlen(OPENERS[opener]);
    /* In `"one"GAP "two"` the quotes are of two pairs. */
    if (*start == *tidier->at && is_ascii(*start) &&
        (has_space || (start > tidier->line && !is_one_of(start[-1], " ("))))
        return false;
    tidier->cursor = start;
    tidier->at += strlen(CLOSERS[opener]);
    return true;
}

/* Each round removes one thing that the gap has made idle, and so widens the gap. */
static void close_gap(struct tidier *tidier)
{
    bool space_before = false, space_after = false;
    for (;;) {
        space_before |= unput_space(tidier);
        space_after |= skip_gaps(tidier);
        bool at_start = tidier->cursor == tidier->line;
        bool after_opener = at_start || is_bracket(index_before(tidier, OPENERS));
        if (remove_empty_pair(tidier, space_before || space_after)) {
            space_before = space_after = false;
        } else if (*tidier->at == '\0') {
            /* "things:GAP" announces the next line, but "Title, GAP" and "Name (GAP" are cut off.
             */
            if (!(after_opener && unput_one_of(tidier, OPENERS)) &&
                !(space_before && unput_one_of(tidier, COMMAS)))
                return;
        } else if (after_opener) {
            if (!skip_one_of(tidier, SEPARATORS) && !skip_connective(tidier) &&
                !(at_start && is_at_full_stop(tidier) && skip_one_of(tidier, FULL_STOPS)))
                return;
        } else if (is_bracket(index_at(tidier->at, CLOSERS))) {
            if (!(space_before && unput_label(tidier)) && !unput_one_of(tidier, SEPARATORS))
                return;
        } else if (is_at_full_stop(tidier)) {
            if (unput_one_of(tidier, SEPARATORS))
                continue;
            if (*tidier->at != '.' || index_before(tidier, FULL_STOPS) < 0)
                break;
            tidier->at++;
        } else if (index_at(tidier->at, SEPARATORS) >= 0) {
            if (!(space_before && unput_label(tidier)) && !unput_one_of(tidier, SEPARATORS))
                break;
        } else {
            if (space_before || space_after)
                put_space(tidier);
            return;
        }
    }
    /* French puts a space before these. */
    if (space_after && !space_before && is_one_of(*tidier->at, ";:?!"))
        put_space(tidier);
}

/* Holes move back with the text that was taken back. */
static void pull_back_holes(struct tidier *tidier, size_t first)
{
    size_t length = (size_t)(tidier->cursor - tidier->line), index = tidier->holes->count;
    for (; index > first && tidier->holes->items[index - 1].offset > length; index--)
        tidier->holes->items[index - 1].offset = length;
}

static void keep_inner_holes(struct tidier *tidier, size_t first, size_t line_offset)
{
    struct holes *holes = tidier->holes;
    size_t length = (size_t)(tidier->cursor - tidier->line), kept = first;
    for (size_t index = first; index < holes->count; index++) {
        struct hole hole = holes->items[index];
        if (hole.offset > 0 && hole.offset < length)
            holes->items[kept++] = (struct hole){line_offset + hole.offset, hole.name};
    }
    holes->count = kept;
}

/* Most gaps are of a note after a word or a sentence, before another note, a word or the end. */
static bool is_harmless_gap(const struct tidier *tidier)
{
    const char *next = tidier->at + 1;
    bool is_plain = *next == ' ' ? !next[1] || is_word_byte(next[1]) : !*next || *next == MARK_GAP;
    if (tidier->cursor == tidier->line || !is_plain)
        return false;
    char before = tidier->cursor[-1];
    return before == '.' || before == ',' || is_word_byte(before);
}

static bool has_word(const char *at, const char *end)
{
    while (at < end && is_ascii(*at) && !is_word_byte(*at))
        at++;
    return at < end;
}

void tidy_paragraph(struct text paragraph, struct buffer *output, struct holes *holes)
{
    static struct stop_set stops = {.members = "\1\t\r\xc2\xe2" HOLE_MARKS, .double_spaces = true};
    const char *end = text_end(paragraph);
    char *line = buffer_reserve(output, paragraph.length + 1);
    struct tidier tidier = {line, line, paragraph.bytes, holes, 0};
    const size_t first_hole = holes->count;
    bool has_gap = false;
    for (;;) {
        for (size_t length; (length = space_length(tidier.at)); tidier.at += length)
            put_space(&tidier);
        const char *stop = copy_to_stop(&stops, tidier.at, end, tidier.cursor);
        tidier.cursor += stop - tidier.at;
        tidier.at = stop;
        if (stop == end)
            break;
        if (*stop == MARK_GAP) {
            has_gap = true;
            tidier.gap_offset = (size_t)(tidier.cursor - line);
            if (is_harmless_gap(&tidier))
                tidier.at++;
            else
                close_gap(&tidier);
            pull_back_holes(&tidier, first_hole);
        } else if (is_hole(*stop)) { /* whose gap went with the markup before it */
            tidier.at = holes_add(holes, stop, (size_t)(tidier.cursor - line));
        } else if (!space_length(stop)) {
            *tidier.cursor++ = *tidier.at++;
        }
    }
    unput_space(&tidier);
    if (has_gap && !has_word(line, tidier.cursor))
        tidier.cursor = line;
    keep_inner_holes(&tidier, first_hole, output->length);
    if (tidier.cursor > line) {
        *tidier.cursor++ = '\n';
        output->length += (size_t)(tidier.cursor - line);
    }
}
