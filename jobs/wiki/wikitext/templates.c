#include "jobs/wiki/wikitext/templates.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/names.h"
#include "jobs/wiki/wikitext/scan.h"
#include "jobs/wiki/wikitext/template_rules.h"

static const struct text NO_ARGUMENT = {"", 0};

struct text template_name_without_prefix(struct text name)
{
    static struct name_list prefixes = {.names = "template|subst|safesubst|msg|vorlage|modèle|"
                                                 "plantilla|predefinição|шаблон"};
    for (const char *colon; (colon = memchr(name.bytes, ':', name.length)) &&
                            name_list_holds(&prefixes, text_between(name.bytes, colon));)
        name = text_between(colon + 1, text_end(name));
    return name;
}

/* Returns the name that `source` starts with, and where the arguments start. The name of a parser
 * function includes its colon. */
static struct text find_name(struct text source, const char **arguments)
{
    static struct stop_set stops = {.members = "|:"};
    const char *name = source.bytes, *end = text_end(source);
    const char *stop = scan_to_stop(&stops, name, end);
    while (*stop == ':' && !template_name_without_prefix(text_between(name, stop + 1)).length) {
        name = stop + 1;
        stop = scan_to_stop(&stops, name, end);
    }
    *arguments = stop + (stop < end);
    return trim_blanks(text_between(name, stop + (*stop == ':')));
}

size_t template_small_number(struct text digits)
{
    size_t number = 0;
    for (size_t index = 0; index < digits.length; index++) {
        if (!is_digit(digits.bytes[index]) || number > 99)
            return 0;
        number = 10 * number + (size_t)(digits.bytes[index] - '0');
    }
    return number;
}

/* Gaps at the edges stay, for the punctuation next to them to be tidied. A hole is an argument. */
static struct text trim_argument(const char *from, const char *to)
{
    const char *first = from;
    while (first < to && is_blank(*first) && !is_hole(*first))
        first++;
    if (first == to)
        return NO_ARGUMENT;
    while (is_space(*from) || *from == '\n')
        from++;
    while (is_space(to[-1]) || to[-1] == '\n')
        to--;
    return text_between(from, to);
}

static void set_numbered(struct template_call *call, size_t number, struct text value)
{
    if (number > TEMPLATE_MAX_ARGUMENTS || value.length == 0)
        return;
    while (call->last_number < number)
        call->numbered[++call->last_number] = NO_ARGUMENT;
    call->numbered[number] = value;
}

static void set_named(struct template_call *call, struct text name, struct text value)
{
    size_t number = template_small_number(name);
    if (number) {
        set_numbered(call, number, value);
    } else if (call->named_count < TEMPLATE_MAX_ARGUMENTS) {
        call->named[call->named_count].name = name;
        call->named[call->named_count++].value = value;
    }
}

/* Returns the `|` that ends an argument, and its first `=`. Neither counts within a link. */
static const char *find_argument_end(const char *at, const char *end, const char **equals)
{
    static struct stop_set stops = {.members = "|=[]"};
    size_t open_brackets = 0;
    for (*equals = NULL; (at = scan_to_stop(&stops, at, end)) < end; at++) {
        if (*at == '[')
            open_brackets++;
        else if (*at == ']')
            open_brackets -= open_brackets > 0;
        else if (*at == '|' && open_brackets < 2)
            break;
        else if (*at == '=' && open_brackets == 0 && !*equals)
            *equals = at;
    }
    return at;
}

static void parse_arguments(const char *at, const char *end, struct template_call *call)
{
    call->last_number = call->named_count = 0;
    for (size_t position = 1; at < end;) {
        const char *equals, *stop = find_argument_end(at, end, &equals);
        if (equals)
            set_named(call, trim_blanks(text_between(at, equals)), trim_argument(equals + 1, stop));
        else
            set_numbered(call, position++, trim_argument(at, stop));
        at = stop + 1;
    }
}

struct text template_numbered(const struct template_call *call, size_t number)
{
    return number >= 1 && number <= call->last_number ? call->numbered[number] : NO_ARGUMENT;
}

static struct text find_argument(const struct template_call *call, struct text name)
{
    if (text_equal(name, text_of("0")))
        return call->name;
    if (text_equal(name, text_of("last")))
        return template_numbered(call, call->last_number);
    for (size_t index = call->named_count; index-- > 0;)
        if (text_equal(call->named[index].name, name))
            return call->named[index].value;
    return template_numbered(call, template_small_number(name));
}

struct text template_named(const struct template_call *call, const char *name)
{
    return find_argument(call, text_of(name));
}

void template_put_argument(struct buffer *words, struct text argument)
{
    size_t start = words->length;
    buffer_put(words, argument);
    /* To a template around this one, an `=` in these words names no argument. */
    char *end = words->bytes + words->length;
    for (char *at = words->bytes + start; (at = memchr(at, '=', (size_t)(end - at)));)
        *at = as_literal('=');
}

/* `names` is "text,2:month": the first of them that is given, and is in its list if it names one.
 */
static bool write_argument(const struct template_call *call, struct text names,
                           struct buffer *words)
{
    for (const char *at = names.bytes, *end = text_end(names), *comma; at < end; at = comma + 1) {
        comma = scan_to_byte(',', at, end);
        const char *colon = scan_to_byte(':', at, comma);
        struct text value = find_argument(call, trim_blanks(text_between(at, colon)));
        struct text list = text_between(colon, comma);
        if (value.length &&
            (!list.length || template_rules_look_up(call->context->rules, list, value, &value))) {
            template_put_argument(words, value);
            return true;
        }
    }
    return false;
}

static void write_choice(const struct template_call *call, struct text choices,
                         struct buffer *words);

/* Writes nothing, and returns false, if an argument outside square brackets is missing. */
static bool write_sequence(const struct template_call *call, struct text pattern,
                           struct buffer *words)
{
    size_t start = words->length;
    for (const char *at = pattern.bytes, *end = text_end(pattern); at < end; at++) {
        const char *inside = at + 1;
        if (*at == '[') {
            at = scan_to_byte(']', at, end);
            write_choice(call, text_between(inside, at), words);
        } else if (*at == '{') {
            at = scan_to_byte('}', at, end);
            if (!write_argument(call, text_between(inside, at), words)) {
                words->length = start;
                return false;
            }
        } else {
            buffer_put_byte(words, as_literal(*at));
        }
    }
    return true;
}

static void write_choice(const struct template_call *call, struct text choices,
                         struct buffer *words)
{
    for (const char *at = choices.bytes, *end = text_end(choices), *bar; at < end; at = bar + 1) {
        bar = scan_to_byte('|', at, end);
        if (write_sequence(call, text_between(at, bar), words))
            return;
    }
}

void template_write_pattern(const struct template_call *call, struct text pattern,
                            struct buffer *words)
{
    write_sequence(call, pattern, words);
}

struct text template_expand(const struct template_context *context, struct text source,
                            struct buffer *words)
{
    const char *arguments;
    struct template_call call;
    call.context = context;
    call.name = find_name(source, &arguments);
    const struct template_rule *rule = template_rules_find(context->rules, call.name);
    if (!rule)
        return call.name;
    parse_arguments(arguments, text_end(source), &call);
    rule->write(&call, rule->pattern, words);
    return NO_ARGUMENT;
}

void template_expand_default(struct text source, struct buffer *words)
{
    const char *equals, *end = text_end(source);
    const char *bar = find_argument_end(source.bytes, end, &equals);
    if (bar == end)
        return;
    template_put_argument(words, trim_argument(bar + 1, find_argument_end(bar + 1, end, &equals)));
    if (words->length == 0)
        buffer_put_byte(words, MARK_GAP);
}
