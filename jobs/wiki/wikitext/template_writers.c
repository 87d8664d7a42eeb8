#include "jobs/wiki/wikitext/template_writers.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/names.h"

#include <stdlib.h>

struct spelling {
    const char *code, *shown;
};

static const struct spelling RANGE_WORDS[] = {
    {"to", " to "},      {"to(-)", " to "}, {"-", "–"},
    {"–", "–"},          {"&ndash;", "–"},  {"and", " and "},
    {"and(-)", " and "}, {"&", " and "},    {"or", " or "},
    {"by", " by "},      {"x", " by "},     {"×", " × "},
    {"xx", " × "},       {"*", "×"},        {"+/-", " ± "},
    {"±", " ± "},        {"+", " + "},      {",", ", "},
    {", and", ", and "}, {", or", ", or "}, {"to about", " to about "},
    {NULL, NULL},
};

/* Codes that no writer would put in a sentence. Any other unit is shown as it was given. */
static const struct spelling UNITS[] = {
    {"C", "°C"},
    {"F", "°F"},
    {"C-change", "°C"},
    {"F-change", "°F"},
    {"sqmi", "sq mi"},
    {"sqft", "sq ft"},
    {"sqkm", "km2"},
    {"sqm", "m2"},
    {"cuft", "cu ft"},
    {"cumi", "cu mi"},
    {"USgal", "US gal"},
    {"impgal", "imp gal"},
    {"oilbbl", "barrels"},
    {"e6acre", "million acres"},
    {"e6ha", "million hectares"},
    {"e6mi", "million miles"},
    {NULL, NULL},
};

static const char *spelling_of(const struct spelling *spellings, struct text code)
{
    code = trim_blanks(code);
    while (spellings->code && !text_equal(code, text_of(spellings->code)))
        spellings++;
    return spellings->shown;
}

static bool is_number(struct text argument)
{
    argument = trim_blanks(argument);
    return argument.length > 0 && is_digit(argument.bytes[0]) && is_digit(text_end(argument)[-1]);
}

static void put_unit(struct buffer *words, struct text unit)
{
    static const struct spelling multiples[] = {
        {"e3", "thousand "}, {"e6", "million "}, {"e9", "billion "}, {NULL, NULL}};
    if (unit.length)
        buffer_put_byte(words, ' ');
    const char *multiple = unit.length > 2 && !spelling_of(UNITS, unit)
                               ? spelling_of(multiples, (struct text){unit.bytes, 2})
                               : NULL;
    if (multiple) {
        buffer_put(words, text_of(multiple));
        unit = text_between(unit.bytes + 2, text_end(unit));
    }
    const char *shown = spelling_of(UNITS, unit);
    template_put_argument(words, shown ? text_of(shown) : unit);
}

void template_write_measure(const struct template_call *call, const char *pattern,
                            struct buffer *words)
{
    (void)pattern;
    if (template_numbered(call, 1).length == 0)
        return;
    size_t next = 1;
    template_put_argument(words, template_numbered(call, next++));
    for (const char *word; (word = spelling_of(RANGE_WORDS, template_numbered(call, next)));
         next += 2) {
        buffer_put(words, text_of(word));
        template_put_argument(words, template_numbered(call, next + 1));
    }
    put_unit(words, template_numbered(call, next++));
    /* A number with no unit after it is the precision of the conversion. */
    for (; is_number(template_numbered(call, next)); next += 2) {
        struct text unit = template_numbered(call, next + 1);
        if (unit.length == 0 || is_number(unit))
            break;
        buffer_put_byte(words, ' ');
        template_put_argument(words, template_numbered(call, next));
        put_unit(words, unit);
    }
}

static struct text month_name(struct text month)
{
    static const char *const names[] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
    long number = is_number(month) ? strtol(trim_blanks(month).bytes, NULL, 10) : 0;
    return number >= 1 && number <= 12 ? text_of(names[number - 1]) : month;
}

static void put_if_given(struct buffer *words, struct text part, const char *after)
{
    if (part.length) {
        template_put_argument(words, part);
        buffer_put(words, text_of(after));
    }
}

static void put_date(const struct template_call *call, bool month_first, struct buffer *words)
{
    struct text month = month_name(template_numbered(call, 2)), day = template_numbered(call, 3);
    if (day.length == 2 && day.bytes[0] == '0')
        day = text_between(day.bytes + 1, text_end(day));
    put_if_given(words, month_first ? month : day, " ");
    put_if_given(words, month_first ? day : month, month_first ? ", " : " ");
    template_put_argument(words, template_numbered(call, 1));
}

static bool is_switched_on(const struct template_call *call, const char *name)
{
    static struct name_list off = {.names = "no|n|off|false|0"};
    struct text value = template_named(call, name);
    return value.length > 0 && !name_list_holds(&off, value);
}

void template_write_date(const struct template_call *call, const char *pattern,
                         struct buffer *words)
{
    template_write_pattern(call, pattern, words);
    put_date(call, !is_switched_on(call, "df"), words);
}

void template_write_as_of(const struct template_call *call, const char *pattern,
                          struct buffer *words)
{
    static struct name_list american = {.names = "us"};
    template_put_argument(words, template_named(call, "alt"));
    if (words->length > 0 || call->last_number == 0)
        return;
    bool lower = is_switched_on(call, "lc");
    if (is_switched_on(call, "since"))
        buffer_put(words, text_of(lower ? "since " : "Since "));
    else if (!is_switched_on(call, "bare"))
        buffer_put(words, text_of(lower ? "as of " : "As of "));
    put_if_given(words, template_named(call, "pre"), " ");
    put_date(call, name_list_holds(&american, template_named(call, "df")), words);
    template_write_pattern(call, pattern, words);
}

void template_write_joined(const struct template_call *call, const char *pattern,
                           struct buffer *words)
{
    for (size_t number = 1; number <= call->last_number; number++)
        put_if_given(words, template_numbered(call, number),
                     number < call->last_number ? pattern : "");
}

void template_write_paragraph(const struct template_call *call, const char *pattern,
                              struct buffer *words)
{
    /* On a line of its own, the text may start with a list item. */
    buffer_put(words, (struct text){(const char[]){MARK_BREAK, '\n'}, 2});
    template_write_pattern(call, pattern, words);
    buffer_put_byte(words, MARK_BREAK);
}

void template_write_markup(const struct template_call *call, const char *pattern,
                           struct buffer *words)
{
    (void)call;
    buffer_put(words, text_of(pattern));
}
