#include "jobs/wiki/wikitext/template_writers.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/template_rules.h"

enum {
    TITLE_MAX_BYTES = 255 /* as in MediaWiki */
};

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

/* A measure or a range in the unit that it was given in: "300 to 450 m", "5 ft 6 in". */
static void write_measure(const struct template_call *call, struct text pattern,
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

static void put_if_given(struct buffer *words, struct text part, const char *after)
{
    if (part.length) {
        template_put_argument(words, part);
        buffer_put(words, text_of(after));
    }
}

static void put_date(const struct template_call *call, bool month_first, struct buffer *words)
{
    struct text month = template_numbered(call, 2), day = template_numbered(call, 3);
    template_rules_look_up(call->context->rules, text_of(":month"), month, &month);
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

/* The pattern, then a date from year, month and day: "March 5, 2016". */
static void write_year_first(const struct template_call *call, struct text pattern,
                             struct buffer *words)
{
    template_write_pattern(call, pattern, words);
    put_date(call, !is_switched_on(call, "df"), words);
}

/* The pattern, with a lone "5.3.2016", "5 mars 2016" or "2016-03-05" as day, month and year. */
static void write_day_first(const struct template_call *call, struct text pattern,
                            struct buffer *words)
{
    struct text date = template_numbered(call, 1), parts[4];
    size_t count = 0;
    for (const char *at = date.bytes, *end = text_end(date); at < end && count < 4; at++) {
        const char *start = at;
        while (at < end && !is_one_of(*at, " ./-"))
            at++;
        parts[count++] = text_between(start, at);
    }
    struct template_call split = *call;
    if (call->last_number == 1 && count == 3 && is_number(parts[0]) && is_number(parts[2])) {
        bool is_iso = parts[0].length > 2;
        for (size_t index = 0; index < 3; index++)
            split.numbered[index + 1] = parts[is_iso ? 2 - index : index];
        split.last_number = 3;
    }
    if (split.last_number == 1)
        template_put_argument(words, date);
    else
        template_write_pattern(&split, pattern, words);
    while (words->length > 0 && words->bytes[words->length - 1] == ' ')
        words->length--;
}

static void write_as_of(const struct template_call *call, struct text pattern, struct buffer *words)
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

/* All numbered arguments, with the pattern between them. */
static void write_joined(const struct template_call *call, struct text pattern,
                         struct buffer *words)
{
    for (size_t number = 1; number <= call->last_number; number++) {
        template_put_argument(words, template_numbered(call, number));
        if (template_numbered(call, number).length && number < call->last_number)
            template_write_pattern(call, pattern, words);
    }
}

static void write_paragraph(const struct template_call *call, struct text pattern,
                            struct buffer *words)
{
    /* On a line of its own, the text may start with a list item. */
    buffer_put(words, (struct text){(const char[]){MARK_BREAK, '\n'}, 2});
    template_write_pattern(call, pattern, words);
    buffer_put_byte(words, MARK_BREAK);
}

static void write_lines(const struct template_call *call, struct text pattern, struct buffer *words)
{
    write_paragraph(call, pattern, words);
    for (size_t index = 2; index < words->length; index++)
        if (words->bytes[index] == '\n' && !is_one_of(words->bytes[index + 1], "*#:;"))
            words->bytes[index] = MARK_BREAK;
}

static void write_optional(const struct template_call *call, struct text pattern,
                           struct buffer *words)
{
    template_write_pattern(call, pattern, words);
    if (words->length == 0)
        buffer_put_byte(words, MARK_GAP);
}

static void put_title(struct buffer *words, const char *from, const char *to)
{
    struct text title = trim_blanks(text_between(from, to));
    for (size_t index = 0; title.length <= TITLE_MAX_BYTES && index < title.length; index++)
        buffer_put_byte(words, as_literal(title.bytes[index]));
}

static void write_title(const struct template_call *call, struct text pattern, struct buffer *words)
{
    (void)pattern;
    put_title(words, call->context->title.bytes, text_end(call->context->title));
}

static void write_subpage(const struct template_call *call, struct text pattern,
                          struct buffer *words)
{
    (void)pattern;
    struct text title = call->context->title;
    const char *slash = memrchr(title.bytes, '/', min_u64(title.length, TITLE_MAX_BYTES));
    put_title(words, slash ? slash + 1 : title.bytes, text_end(title));
}

static void write_short_title(const struct template_call *call, struct text pattern,
                              struct buffer *words)
{
    (void)pattern;
    struct text title = call->context->title;
    const char *bracket = memchr(title.bytes, '(', min_u64(title.length, TITLE_MAX_BYTES));
    put_title(words, title.bytes, bracket ? bracket : text_end(title));
}

static void write_table_start(const struct template_call *call, struct text pattern,
                              struct buffer *words)
{
    (void)call, (void)pattern;
    buffer_put(words, text_of("\n{|"));
}

static void write_table_end(const struct template_call *call, struct text pattern,
                            struct buffer *words)
{
    (void)call, (void)pattern;
    buffer_put(words, text_of("\n|}\n"));
}

template_writer *template_writer_named(struct text name)
{
    static const struct {
        const char *name;
        template_writer *write;
    } writers[] = {
        {"@optional", write_optional},
        {"@hole", template_write_pattern},
        {"@joined", write_joined},
        {"@paragraph", write_paragraph},
        {"@lines", write_lines},
        {"@measure", write_measure},
        {"@day-first", write_day_first},
        {"@year-first", write_year_first},
        {"@as-of", write_as_of},
        {"@title", write_title},
        {"@subpage", write_subpage},
        {"@short-title", write_short_title},
        {"@table-start", write_table_start},
        {"@table-end", write_table_end},
    };
    for (size_t index = 0; index < LENGTH_OF(writers); index++)
        if (text_equal(name, text_of(writers[index].name)))
            return writers[index].write;
    return NULL;
}
