#include "jobs/stats/separator.h"

#include "common/memory.h"
#include "common/utf8.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>
#include <utf8proc.h>

enum {
    /* Rows that begin lower than the header's limit still tell the separator, for --skip-bad. */
    MOST_SEARCHED_LINES = 1000,
    WIDTH_SAMPLE_LINES = 50,
};

/* In order of preference: a name often holds a comma, and a value may. */
static const char SEPARATORS[] = {';', '\t', ','};

/* What programs write for a missing number. No header has these, so they must not pass for one. */
static bool stands_for_number(const char *start, const char *end)
{
    static const char *const words[] = {"nan", "inf",  "infinity", "na",
                                        "n/a", "#n/a", "null",     "none"};
    while (end > start && (end[-1] == ' ' || end[-1] == '"'))
        end--;
    size_t length = (size_t)(end - start);
    for (size_t i = 0; i < LENGTH_OF(words); i++)
        if (length == strlen(words[i]) && strncasecmp(start, words[i], length) == 0)
            return true;
    return false;
}

bool field_starts_like_number(struct text field)
{
    const char *cursor = field.bytes, *end = text_end(field);
    while (cursor < end && *cursor && strchr(" \t\"+-", *cursor))
        cursor++;
    if (stands_for_number(cursor, end))
        return true;
    while (cursor < end) {
        int32_t code = utf8_next(&cursor, end);
        if (code == UTF8_INVALID)
            continue;
        utf8proc_category_t category = utf8proc_category(code);
        if (category == UTF8PROC_CATEGORY_ND)
            return true;
        if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO)
            return false;
    }
    return false;
}

bool line_has_number(struct text line, char separator)
{
    struct fields fields = fields_of(line, separator);
    struct field name;
    const char *at = fields_take(&fields, &name, false) ? fields.cursor : line.bytes;
    for (at = memchr(at, separator, (size_t)(fields.end - at)); at;) {
        const char *start = at + 1;
        at = memchr(start, separator, (size_t)(fields.end - start));
        if (field_starts_like_number(
                (struct text){start, (size_t)((at ? at : fields.end) - start)}))
            return true;
    }
    return false;
}

/* The separator under which the line is a good row, else one under which it is a bad row, or 0. */
static char separator_of(struct text line, struct row *row, bool *is_good)
{
    char found = 0;
    for (size_t i = 0; i < LENGTH_OF(SEPARATORS); i++) {
        if (!line_has_number(line, SEPARATORS[i]))
            continue;
        struct row_format format = row_format_of_pairs(SEPARATORS[i]);
        *is_good = row_parse(line, &format, row) == FAULT_NONE;
        if (*is_good && SEPARATORS[i] == '\t' && row->name.bytes[row->name.length - 1] == ',')
            return ','; /* the tab only pads the value */
        /* A bad value must not fall apart at its comma into a good row: a;1,234 */
        if (*is_good && (!found || SEPARATORS[i] != ','))
            return SEPARATORS[i];
        if (!found)
            found = SEPARATORS[i];
    }
    *is_good = false;
    return found;
}

/* A title such as "Temperatures, 2024" looks like a row. It is none if, within a header's length,
 * rows with another separator take over for good. Returns that one, or the comma. */
static char separator_after_title(const char *cursor, const char *end, struct row *row)
{
    char taken_over = ',';
    for (size_t lines = 0; cursor < end && lines < 2 * MOST_HEADER_LINES;) {
        struct text line = line_next(&cursor, end);
        if (line_is_blank(line, ',') || line_is_comment(line))
            continue;
        bool is_good;
        char separator = separator_of(line, row, &is_good);
        if (taken_over != ',' && separator == ',')
            return ',';
        if (taken_over == ',' && is_good && lines < MOST_HEADER_LINES)
            taken_over = separator;
        lines++;
    }
    return taken_over;
}

/* The first row decides. But prose has commas before numbers too ("Made on May 3, 2024 at noon"),
 * so a comment or a bad row with a comma decides only if no better line follows. */
static char separator_of_pairs(struct text file)
{
    const char *cursor = file.bytes, *end = cursor + file.length;
    struct row *row = allocate(1, sizeof *row);
    char likeliest = 0;
    for (size_t searched = 0; cursor < end && searched < MOST_SEARCHED_LINES;) {
        struct text line = line_next(&cursor, end);
        bool is_good;
        char separator = separator_of(line, row, &is_good);
        bool decides = separator && !line_is_comment(line) && (is_good || separator != ',');
        if (decides || !likeliest)
            likeliest = separator;
        if (decides && separator == ',')
            likeliest = separator_after_title(cursor, end, row);
        if (decides)
            break;
        searched += separator || (line.length && !line_is_comment(line));
    }
    free(row);
    if (!likeliest)
        return SEPARATORS[0];
    return likeliest;
}

struct table_width table_width_of(struct text head, char separator)
{
    struct field_count counts[WIDTH_SAMPLE_LINES];
    size_t sampled = 0;
    for (const char *cursor = head.bytes;
         cursor < text_end(head) && sampled < WIDTH_SAMPLE_LINES;) {
        struct text line = record_next(&cursor, text_end(head), separator);
        counts[sampled] = line_count_fields(line, separator);
        sampled += !line_is_comment(line) && counts[sampled].filled;
    }
    struct table_width best = {2, 2, 0};
    for (size_t first = 0; first < sampled; first++) {
        struct table_width width = {.all = counts[first].all};
        for (size_t i = first; i < sampled; i++) {
            width.lines += counts[i].all == width.all;
            width.used = max_u64(width.used, counts[i].all == width.all ? counts[i].used : 0);
        }
        /* A title may be wider than the table below it. */
        if (counts[first].filled >= 2 && 2 * width.lines > sampled - first &&
            width.lines > best.lines && (width.lines > 1 || sampled == 1 || width.used == 2))
            best = width;
    }
    return best;
}

/* In a wide table no one row decides, since its text may hold the other separators. */
char separator_detect(struct text head, bool has_chosen_columns)
{
    char separator = separator_of_pairs(head);
    struct table_width best = table_width_of(head, separator);
    if (!has_chosen_columns && best.used == 2 && best.lines)
        return separator;
    for (const char *other = ";\t,|"; *other; other++) {
        struct table_width width = table_width_of(head, *other);
        bool outvotes_first_row = !best.lines && width.lines > 2;
        if (width.lines > best.lines &&
            (has_chosen_columns || width.used > 2 || outvotes_first_row)) {
            best = width;
            separator = *other;
        }
    }
    return separator;
}

static bool can_separate(char byte)
{
    return byte && (unsigned char)byte < 0x7f && !isalnum((unsigned char)byte) &&
           !strchr("\"+-.\r\n", byte);
}

char separator_take_declaration(struct text *head)
{
    const char *cursor = head->bytes;
    struct text line = line_next(&cursor, text_end(*head));
    if (line.length == strlen("\"sep=;\"") && line.bytes[0] == '"')
        line = (struct text){line.bytes + 1, line.length - 2};
    if (line.length < strlen("sep=;") || strncasecmp(line.bytes, "sep=", 4) != 0)
        return 0;
    char separator = line.bytes[4];
    if (!can_separate(separator) ||
        !line_is_blank((struct text){line.bytes + 4, line.length - 4}, separator))
        return 0;
    *head = (struct text){cursor, (size_t)(text_end(*head) - cursor)};
    return separator;
}

/* What stands before the number that ends the line, if that has a decimal comma. */
static char byte_before_decimal_comma(struct text line)
{
    const char *comma = memrchr(line.bytes, ',', line.length), *start = comma;
    while (start > line.bytes && (isdigit((unsigned char)start[-1]) || start[-1] == '.'))
        start--;
    if (start == comma || !isdigit((unsigned char)comma[-1]) || comma + 1 == text_end(line))
        return 0;
    for (const char *at = comma + 1; at < text_end(line); at++)
        if (!isdigit((unsigned char)*at) && (*at != ' ' || at == comma + 1))
            return 0;
    if (start - line.bytes >= 3 && memcmp(start - 3, "\u2212", 3) == 0)
        start -= 3;
    else if (start > line.bytes && (start[-1] == '-' || start[-1] == '+'))
        start--;
    return (char)(start - line.bytes >= 2 && start[-1] && strchr("| :=", start[-1]) ? start[-1]
                                                                                    : 0);
}

char separator_before_decimal_commas(struct text head)
{
    char found = 0;
    for (const char *cursor = head.bytes; cursor < text_end(head);) {
        struct text line = line_next(&cursor, text_end(head));
        if (line_is_comment(line) || line_is_blank(line, ',') ||
            !memchr(line.bytes, ',', line.length))
            continue;
        char before = byte_before_decimal_comma(line);
        if (!before || (found && before != found))
            return 0;
        found = before;
    }
    return found;
}

char separator_parse(const char *argument)
{
    if (strcmp(argument, "tab") == 0 || strcmp(argument, "\\t") == 0)
        return '\t';
    if (!can_separate(argument[0]) || argument[1])
        fail_usage("--delimiter takes 'tab' or one ASCII character that is no letter, digit, sign, "
                   "point or quote, not '%s'",
                   argument);
    return argument[0];
}
