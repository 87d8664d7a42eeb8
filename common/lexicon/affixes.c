#include "common/lexicon/affixes.h"

#include "common/lexicon/cells.h"
#include "common/memory.h"
#include "common/progress.h"
#include "common/utf8.h"

#include <stdlib.h>

enum {
    MAX_FORM_BYTES = 256,
    MAX_FORMS = 50 * 1000 * 1000,
    NO_FLAG = 0,
};

enum flag_form {
    ONE_CHARACTER,
    TWO_CHARACTERS,
    NUMBERS,
};

struct rule {
    uint64_t flag;
    bool is_prefix, combines; /* with an affix at the other end */
    struct text strip, add, flags, condition;
};

struct affixes {
    const char *name;
    enum flag_form flag_form;
    uint64_t needs_affix, only_in_compound, forbidden, circumfix;
    struct rule *rules; /* by flag */
    size_t rule_count, rule_capacity;
    struct text *aliases; /* element 0 is the line that gives their number */
    size_t alias_count, alias_capacity;
    uint64_t form_count;
};

static uint64_t number_of(struct text digits)
{
    uint64_t number = 0;
    for (size_t i = 0; i < digits.length; i++)
        number = number * 10 + (uint8_t)(digits.bytes[i] - '0');
    return number;
}

static uint32_t take_character(struct text *text)
{
    const char *at = text->bytes, *end = text_end(*text);
    int32_t code = at < end ? utf8_next(&at, end) : 0;
    if (code == UTF8_INVALID)
        code = (uint8_t)*text->bytes;
    *text = text_between(at, end);
    return (uint32_t)code;
}

static uint64_t take_flag(const struct affixes *affixes, struct text *flags)
{
    if (affixes->flag_form == NUMBERS)
        return number_of(take_until(flags, ",")) + 1;
    uint64_t flag = take_character(flags);
    return affixes->flag_form == TWO_CHARACTERS ? flag << 32 | take_character(flags) : flag;
}

static bool has_flag(const struct affixes *affixes, struct text flags, uint64_t flag)
{
    while (flag != NO_FLAG && flags.length)
        if (take_flag(affixes, &flags) == flag)
            return true;
    return false;
}

static struct text resolve_alias(const struct affixes *affixes, struct text flags)
{
    bool is_alias = is_whole_number(flags) && number_of(flags) < affixes->alias_count;
    return is_alias ? affixes->aliases[number_of(flags)] : flags;
}

char *affixes_encoding(struct text content)
{
    for (content = utf8_without_bom(content); content.length;) {
        struct text line = take_until(&content, "\r\n");
        if (!text_equal(take_field(&line), text_of("SET")))
            continue;
        struct text name = take_field(&line);
        if (text_starts_with(name, "microsoft-"))
            take_until(&name, "-");
        return text_starts_with(name, "TIS620")
                   ? format_string("TIS-620")
                   : format_string("%.*s", (int)name.length, name.bytes);
    }
    return NULL;
}

static struct text affix_text(struct text field)
{
    return (struct text){field.bytes, text_equal(field, text_of("0")) ? 0 : field.length};
}

/* "SFX D Y 4" opens a class of four rules, such as "SFX D y ied/FLAGS [^aeiou]y". */
static void parse_rule(struct affixes *affixes, struct text line, struct rule *class,
                       uint64_t *rules_left)
{
    struct text flag_field = take_field(&line), third = take_field(&line);
    struct text fourth = take_field(&line);
    uint64_t flag = take_flag(affixes, &flag_field);
    if (*rules_left == 0 || flag != class->flag) {
        class->flag = flag;
        class->combines = text_equal(third, text_of("Y"));
        *rules_left = is_whole_number(fourth) ? number_of(fourth) : 0;
        return;
    }
    --*rules_left;
    struct rule rule = *class;
    rule.strip = affix_text(third);
    rule.add = affix_text(take_until(&fourth, "/"));
    rule.flags = resolve_alias(affixes, fourth);
    rule.condition = take_field(&line);
    affixes->rules =
        grow_array(affixes->rules, &affixes->rule_capacity, affixes->rule_count + 1, sizeof rule);
    affixes->rules[affixes->rule_count++] = rule;
}

static void parse_setting(struct affixes *affixes, struct text key, struct text value)
{
    const struct {
        const char *key;
        uint64_t *flag;
    } flags[] = {{"NEEDAFFIX", &affixes->needs_affix},
                 {"PSEUDOROOT", &affixes->needs_affix},
                 {"ONLYINCOMPOUND", &affixes->only_in_compound},
                 {"FORBIDDENWORD", &affixes->forbidden},
                 {"CIRCUMFIX", &affixes->circumfix}};
    for (size_t i = 0; i < LENGTH_OF(flags); i++)
        if (text_equal(key, text_of(flags[i].key)))
            *flags[i].flag = take_flag(affixes, &value);
    if (text_equal(key, text_of("AF"))) {
        affixes->aliases = grow_array(affixes->aliases, &affixes->alias_capacity,
                                      affixes->alias_count + 1, sizeof value);
        affixes->aliases[affixes->alias_count++] = value;
    }
}

static enum flag_form find_flag_form(struct text content)
{
    while (content.length) {
        struct text line = take_until(&content, "\r\n");
        if (!text_equal(take_field(&line), text_of("FLAG")))
            continue;
        struct text form = take_field(&line);
        if (text_equal(form, text_of("long")))
            return TWO_CHARACTERS;
        return text_equal(form, text_of("num")) ? NUMBERS : ONE_CHARACTER;
    }
    return ONE_CHARACTER;
}

static int compare_rules(const void *a, const void *b)
{
    const struct rule *first = a, *second = b;
    return (first->flag > second->flag) - (first->flag < second->flag);
}

struct affixes *affixes_parse(struct text content, const char *name)
{
    content = utf8_without_bom(content);
    struct affixes *affixes = allocate(1, sizeof *affixes);
    *affixes = (struct affixes){.name = name, .flag_form = find_flag_form(content)};
    struct rule class = {0};
    for (uint64_t rules_left = 0; content.length;) {
        struct text line = take_until(&content, "\r\n"), key = take_field(&line);
        class.is_prefix = text_equal(key, text_of("PFX"));
        if (class.is_prefix || text_equal(key, text_of("SFX")))
            parse_rule(affixes, line, &class, &rules_left);
        else
            parse_setting(affixes, key, take_field(&line));
    }
    if (affixes->rule_count)
        qsort(affixes->rules, affixes->rule_count, sizeof *affixes->rules, compare_rules);
    return affixes;
}

void affixes_free(struct affixes *affixes)
{
    free(affixes->rules);
    free(affixes->aliases);
    free(affixes);
}

/* Takes one element off a condition: a character, ".", "[set]" or "[^set]". */
static bool take_matches(struct text *condition, uint32_t character)
{
    uint32_t first = take_character(condition);
    if (first != '[')
        return first == '.' || first == character;
    struct text set = take_until(condition, "]");
    bool is_negated = text_starts_with(set, "^"), is_member = false;
    if (is_negated)
        take_character(&set);
    while (set.length)
        is_member |= take_character(&set) == character;
    return is_member != is_negated;
}

static bool meets_condition(const struct rule *rule, struct text word)
{
    struct text condition = rule->condition;
    if (!rule->is_prefix) {
        const char *start = text_end(word);
        for (struct text left = condition; left.length; take_matches(&left, 0)) {
            if (start == word.bytes)
                return false;
            do
                start--;
            while (start > word.bytes && (*start & 0xc0) == 0x80);
        }
        word = text_between(start, text_end(word));
    }
    while (condition.length)
        if (!word.length || !take_matches(&condition, take_character(&word)))
            return false;
    return true;
}

/* The form, in `bytes`; empty where the rule does not apply. */
static struct text apply(const struct rule *rule, struct text word, char bytes[MAX_FORM_BYTES])
{
    const struct text none = {bytes, 0}, strip = rule->strip, add = rule->add;
    if (strip.length > word.length || word.length - strip.length + add.length > MAX_FORM_BYTES)
        return none;
    struct text kept = {word.bytes + rule->is_prefix * strip.length, word.length - strip.length};
    if (memcmp(rule->is_prefix ? word.bytes : text_end(kept), strip.bytes, strip.length) != 0 ||
        !meets_condition(rule, word))
        return none;
    struct text first = rule->is_prefix ? add : kept, second = rule->is_prefix ? kept : add;
    memcpy(mempcpy(bytes, first.bytes, first.length), second.bytes, second.length);
    return (struct text){bytes, kept.length + add.length};
}

/* Goes through the prefix or the suffix rules that some flags name. */
struct rule_cursor {
    struct text flags;
    bool wants_prefixes;
    uint64_t flag;
    size_t next;
};

static size_t first_rule_from(const struct affixes *affixes, uint64_t flag)
{
    size_t low = 0;
    for (size_t high = affixes->rule_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (affixes->rules[middle].flag < flag)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const struct rule *next_rule(const struct affixes *affixes, struct rule_cursor *cursor)
{
    for (;;) {
        while (cursor->next < affixes->rule_count &&
               affixes->rules[cursor->next].flag == cursor->flag) {
            const struct rule *rule = &affixes->rules[cursor->next++];
            if (rule->is_prefix == cursor->wants_prefixes &&
                !has_flag(affixes, rule->flags, affixes->only_in_compound))
                return rule;
        }
        if (!cursor->flags.length)
            return NULL;
        cursor->flag = take_flag(affixes, &cursor->flags);
        cursor->next = first_rule_from(affixes, cursor->flag);
    }
}

struct expansion {
    struct affixes *affixes;
    struct word_collector *collector;
    struct text stem_flags;
};

static void add_form(const struct expansion *expansion, struct text form)
{
    if (++expansion->affixes->form_count > MAX_FORMS)
        fail("%s makes more than %d forms, which is the limit; give the .dic without it, for the "
             "stems alone, and add --min-word-count for the common forms",
             expansion->affixes->name, MAX_FORMS);
    if (form.length)
        word_collector_try(expansion->collector, form);
}

static bool is_circumfix(const struct affixes *affixes, const struct rule *rule)
{
    return has_flag(affixes, rule->flags, affixes->circumfix);
}

static bool stands_alone(const struct affixes *affixes, const struct rule *rule)
{
    return !is_circumfix(affixes, rule) && !has_flag(affixes, rule->flags, affixes->needs_affix);
}

static void add_with_both(const struct expansion *expansion, const struct rule *prefix,
                          struct text suffixed, const struct rule *suffix)
{
    char bytes[MAX_FORM_BYTES];
    if (prefix->combines && suffix->combines &&
        is_circumfix(expansion->affixes, prefix) == is_circumfix(expansion->affixes, suffix))
        add_form(expansion, apply(prefix, suffixed, bytes));
}

static void add_suffixed(const struct expansion *expansion, struct text word, struct text flags,
                         unsigned suffixes_left)
{
    const struct affixes *affixes = expansion->affixes;
    struct rule_cursor suffixes = {.flags = flags};
    for (const struct rule *suffix; (suffix = next_rule(affixes, &suffixes));) {
        char bytes[MAX_FORM_BYTES];
        struct text form = apply(suffix, word, bytes);
        if (!form.length)
            continue;
        if (stands_alone(affixes, suffix))
            add_form(expansion, form);
        const struct text prefix_flags[] = {expansion->stem_flags, suffix->flags};
        for (size_t i = 0; i < LENGTH_OF(prefix_flags); i++) {
            struct rule_cursor prefixes = {.flags = prefix_flags[i], .wants_prefixes = true};
            for (const struct rule *prefix; (prefix = next_rule(affixes, &prefixes));)
                add_with_both(expansion, prefix, form, suffix);
        }
        if (suffixes_left > 1)
            add_suffixed(expansion, form, suffix->flags, suffixes_left - 1);
    }
}

/* Also with the suffixes that only the prefix allows. */
static void add_prefixed(const struct expansion *expansion, struct text stem)
{
    const struct affixes *affixes = expansion->affixes;
    struct rule_cursor prefixes = {.flags = expansion->stem_flags, .wants_prefixes = true};
    for (const struct rule *prefix; (prefix = next_rule(affixes, &prefixes));) {
        char bytes[MAX_FORM_BYTES];
        if (stands_alone(affixes, prefix))
            add_form(expansion, apply(prefix, stem, bytes));
        struct rule_cursor suffixes = {.flags = prefix->flags};
        for (const struct rule *suffix; (suffix = next_rule(affixes, &suffixes));) {
            struct text form = apply(suffix, stem, bytes);
            if (form.length)
                add_with_both(expansion, prefix, form, suffix);
        }
    }
}

void affixes_add_forms(struct affixes *affixes, struct text stem, struct text flags,
                       struct word_collector *collector)
{
    flags = resolve_alias(affixes, flags);
    if (has_flag(affixes, flags, affixes->forbidden) ||
        has_flag(affixes, flags, affixes->only_in_compound))
        return;
    if (!has_flag(affixes, flags, affixes->needs_affix))
        word_collector_add(collector, stem);
    const struct expansion expansion = {affixes, collector, flags};
    add_suffixed(&expansion, stem, flags, 2);
    add_prefixed(&expansion, stem);
    progress_tick();
}
