#include "jobs/wiki/wikitext/template_rules.h"

#include "common/utf8.h"
#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/scan.h"

#include <stdlib.h>

enum {
    MAX_LINE_BYTES = 4096
};

__asm__(".pushsection .rodata\n"
        "wiki_built_in_rules: .incbin \"jobs/wiki/templates.txt\"\n"
        ".byte 0\n"
        ".popsection");
extern const char wiki_built_in_rules[] __attribute__((visibility("hidden")));

struct text template_rules_built_in(void)
{
    return text_of(wiki_built_in_rules);
}

struct rules_reader {
    struct template_rules *rules;
    const char *file_name;
    size_t line_number;
    struct text line, language;
    bool applies; /* the current section is for this language */
};

static void require(const struct rules_reader *reader, bool holds, const char *remedy)
{
    if (holds)
        return;
    struct text start = utf8_quotable_start(reader->line);
    fail("%s, line %zu: %s: %.*s", reader->file_name, reader->line_number, remedy,
         (int)start.length, start.bytes);
}

/* Takes the text up to the separator, and that too. */
static struct text take_field(struct text *rest, char separator)
{
    const char *end = text_end(*rest), *stop = scan_to_byte(separator, rest->bytes, end);
    struct text field = text_between(rest->bytes, stop);
    *rest = text_between(stop + (stop < end), end);
    return field;
}

static bool covers(struct text tag, struct text language)
{
    if (tag.length > language.length ||
        (tag.length < language.length && !is_one_of(language.bytes[tag.length], "-_")))
        return false;
    for (size_t index = 0; index < tag.length; index++)
        if ((tag.bytes[index] | 0x20) != (language.bytes[index] | 0x20))
            return false;
    return true;
}

static void read_section(struct rules_reader *reader)
{
    const char *remedy = "a section names its languages by their codes, as in [fr it] or [*]";
    const char *at = reader->line.bytes + 1, *end = text_end(reader->line) - 1;
    require(reader, at < end && *end == ']', remedy);
    reader->applies = false;
    for (; at < end; at++) {
        const char *start = at;
        while (is_letter(*at))
            at++;
        bool is_code = at - start == 2 || at - start == 3;
        while (is_letter(*at) || is_digit(*at) || is_one_of(*at, "-*"))
            at++;
        struct text tag = text_between(start, at);
        bool is_any = text_equal(tag, text_of("*"));
        require(reader,
                (is_code || is_any || !tag.length) && (at == end || is_one_of(*at, " \t,|")),
                remedy);
        reader->applies |= is_any || (is_code && covers(tag, reader->language));
    }
}

static void check_arguments(const struct rules_reader *reader, struct text names)
{
    do {
        struct text name = take_field(&names, ',');
        struct text list =
            text_between(scan_to_byte(':', name.bytes, text_end(name)), text_end(name));
        require(reader, trim_blanks(text_between(name.bytes, list.bytes)).length > 0,
                "an argument needs a number or a name, as in {1}");
        require(reader, !list.length || name_table_find(&reader->rules->lists, list),
                "define the list above the rule that uses it");
    } while (names.length);
}

static void check_pattern(const struct rules_reader *reader, struct text pattern)
{
    bool in_choice = false;
    for (const char *at = pattern.bytes, *end = text_end(pattern); at < end; at++) {
        if (*at == '[' || *at == ']') {
            require(reader, in_choice == (*at == ']'), "square brackets must pair, and not nest");
            in_choice = !in_choice;
        } else if (*at == '{' || *at == '}') {
            const char *opener = at++;
            while (at < end && !is_one_of(*at, "{}[]|"))
                at++;
            require(reader, *opener == '{' && at < end && *at == '}',
                    "write an argument in single braces, as in {1} or {text,2}");
            check_arguments(reader, text_between(opener + 1, at));
        }
    }
    require(reader, !in_choice, "square brackets must pair, and not nest");
}

static struct template_rule read_pattern(const struct rules_reader *reader, struct text pattern)
{
    require(reader, pattern.length > 0,
            "give a pattern, or @optional if the template shows nothing");
    struct template_rule rule = {template_write_pattern, pattern};
    if (*pattern.bytes == '@') {
        const char *at = pattern.bytes;
        while (at < text_end(pattern) && !is_space(*at))
            at++;
        rule.write = template_writer_named(text_between(pattern.bytes, at));
        rule.pattern = trim_blanks(text_between(at, text_end(pattern)));
        require(reader, rule.write, "no such @function; write &#64; for the sign itself");
    }
    check_pattern(reader, rule.pattern);
    return rule;
}

static void read_rule(struct rules_reader *reader)
{
    /* The first byte may be the name of {{=}}. */
    const char *end = text_end(reader->line),
               *equals = scan_to_byte('=', reader->line.bytes + 1, end);
    require(reader, equals < end, "a rule is NAME = PATTERN");
    struct text names = text_between(reader->line.bytes, equals);
    struct text value = trim_blanks(text_between(equals + 1, end));
    bool is_list = *names.bytes == ':';
    struct template_rule rule =
        is_list ? (struct template_rule){NULL, value} : read_pattern(reader, value);
    struct template_rules *rules = reader->rules;
    rules->items = grow_array(rules->items, &rules->capacity, rules->count + 1, sizeof rule);
    rules->items[rules->count++] = rule;
    while (names.length) {
        struct text name = trim_blanks(take_field(&names, '|'));
        require(reader, name.length > 0 && name.length <= NAME_MAX_BYTES,
                "a name has 1 to 96 bytes");
        require(reader,
                !memchr(name.bytes, '{', name.length) && !memchr(name.bytes, '\t', name.length),
                "write the names without braces, and part them with |");
        name = template_name_without_prefix(name);
        const char *colon = memchr(name.bytes, ':', name.length);
        require(reader, is_list ? colon == name.bytes : !colon || colon == text_end(name) - 1,
                "a name ends at its colon, and has no namespace");
        if (is_list)
            name_table_add(&rules->lists, name, 1);
        if (reader->applies)
            name_table_add(&rules->names, name, (unsigned)rules->count);
    }
}

static void read_line(struct rules_reader *reader, struct text line)
{
    bool is_text = !utf8_count_invalid(line);
    for (size_t index = 0; index < line.length; index++)
        is_text &= (uint8_t)line.bytes[index] >= ' ' || line.bytes[index] == '\t';
    if (!is_text)
        fail("%s, line %zu: this is not UTF-8 text; save the file as UTF-8", reader->file_name,
             reader->line_number);
    reader->line = line = trim_blanks(line);
    require(reader, line.length <= MAX_LINE_BYTES, "a line may have at most 4096 bytes");
    if (line.length == 0)
        return;
    /* "#tag: = ..." is the rule of a parser function. */
    const char *at = line.bytes + 1;
    while (at < text_end(line) && is_letter(*at))
        at++;
    if (*line.bytes == '#' && !(*at == ':' && is_one_of(*skip_spaces(at + 1), "=|")))
        return;
    if (*line.bytes == '[')
        read_section(reader);
    else
        read_rule(reader);
}

void template_rules_add(struct template_rules *rules, struct text content, const char *file_name,
                        struct text language)
{
    struct rules_reader reader = {rules, file_name, .language = language, .applies = true};
    for (const char *at = utf8_without_bom(content).bytes, *end = text_end(content); at < end;) {
        const char *start = at;
        while (at < end && *at != '\n' && *at != '\r')
            at++;
        reader.line_number++;
        read_line(&reader, text_between(start, at));
        at += at < end ? 1 + starts_with(at, "\r\n") : 0;
    }
}

void template_rules_free(struct template_rules *rules)
{
    name_table_free(&rules->names);
    name_table_free(&rules->lists);
    free(rules->items);
    *rules = (struct template_rules){0};
}

static const struct template_rule *rule_named(const struct template_rules *rules, struct text name)
{
    unsigned found = name_table_find(&rules->names, name);
    return found ? &rules->items[found - 1] : NULL;
}

static const struct template_rule *rule_of_parts(const struct template_rules *rules,
                                                 struct text start, struct text rest)
{
    char name[NAME_MAX_BYTES];
    if (start.length + rest.length > sizeof name)
        return NULL;
    memcpy(mempcpy(name, start.bytes, start.length), rest.bytes, rest.length);
    return rule_named(rules, (struct text){name, start.length + rest.length});
}

const struct template_rule *template_rules_find(const struct template_rules *rules,
                                                struct text name)
{
    const struct template_rule *rule = rule_named(rules, name);
    const char *at = name.bytes, *end = text_end(name);
    while (at < end && (is_digit(*at) || is_one_of(*at, "IVX")))
        at++;
    if (!rule && at > name.bytes)
        rule = rule_of_parts(rules, text_of("<n>"), text_between(at, end));
    while (!rule && at < end && *at != '-' && *at != '/')
        at++;
    if (!rule && at < end)
        rule = rule_of_parts(rules, text_between(name.bytes, at + 1), text_of("*"));
    return rule && rule->write ? rule : NULL;
}

bool template_rules_look_up(const struct template_rules *rules, struct text list, struct text key,
                            struct text *item)
{
    const struct template_rule *rule = rule_named(rules, list);
    key = trim_blanks(key);
    size_t wanted = template_small_number(key), number = 1;
    for (struct text rest = rule ? rule->pattern : text_of(""); rest.length; number++) {
        struct text value = take_field(&rest, '|');
        bool has_key = memchr(value.bytes, '=', value.length);
        if (has_key ? text_equal(trim_blanks(take_field(&value, '=')), key) : number == wanted) {
            *item = trim_blanks(value);
            return true;
        }
    }
    return false;
}
