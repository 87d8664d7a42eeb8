#include "common/lexicon/lexicon.h"

#include "common/buffer.h"
#include "common/lexicon/affixes.h"
#include "common/lexicon/cells.h"
#include "common/lexicon/columns.h"

#include <stdlib.h>

enum {
    SUFFIX_BYTES = sizeof ".dic" - 1
};

static bool is_named_dic(const char *name)
{
    size_t length = strlen(name);
    return length >= SUFFIX_BYTES && strcasecmp(name + length - SUFFIX_BYTES, ".dic") == 0;
}

/* Speech lexicons are named .dic too, but have no first line that counts the words. */
static bool is_hunspell(struct word_collector lines, struct text first_line)
{
    struct text rest = first_line;
    bool has_count = is_whole_number(take_field(&rest)), is_dic = is_named_dic(lines.name);
    if (has_count && is_dic)
        return true;
    if (is_dic)
        return !rest.length && memchr(lines.unread.bytes, '/', lines.unread.length);
    return has_count && !rest.length && lines.settings.kind != TOKENIZER_WHITESPACE;
}

/* An entry is stem/FLAGS, then perhaps a tab or fields such as " po:noun". "\/" is a slash. */
static void add_entry(struct word_collector *collector, struct text line, struct affixes *affixes,
                      struct buffer *stem)
{
    const char *at = line.bytes, *end = text_end(line);
    for (stem->length = 0; at < end && *at != '\t' && (*at != '/' || at == line.bytes); at++) {
        if (*at == ' ' && end - at > 3 && at[3] == ':')
            break;
        at += text_starts_with(text_between(at, end), "\\/");
        buffer_put_byte(stem, *at);
    }
    struct text flags = text_between(at < end && *at == '/' ? at + 1 : end, end);
    struct text word = without_blanks(buffer_text(stem));
    if (affixes)
        affixes_add_forms(affixes, word, take_until(&flags, " \t"), collector);
    else
        word_collector_add(collector, word);
}

static void add_hunspell_words(struct word_collector *collector, struct affixes *affixes)
{
    struct buffer stem = {0};
    struct text line;
    for (bool is_first = true; word_collector_next_line(collector, &line); is_first = false) {
        struct text rest = line;
        bool is_count = is_first && is_whole_number(take_field(&rest));
        bool is_comment = is_one_of(line.bytes[0], "#/") || (!is_first && line.bytes[-1] == '\t');
        if (!is_count && !is_comment)
            add_entry(collector, line, affixes, &stem);
    }
    free(stem.bytes);
}

static void add_combined_words(struct word_collector *collector)
{
    for (struct text line; word_collector_next_line(collector, &line);)
        if (text_equal(take_until(&line, "="), text_of("word")))
            word_collector_add(collector, take_until(&line, ","));
}

static bool is_json(struct text content)
{
    if (!is_one_of(content.bytes[0], "{["))
        return false;
    struct text rest = text_between(content.bytes + 1, text_end(content));
    while (rest.length && is_one_of(rest.bytes[0], " \t\r\n"))
        rest = text_between(rest.bytes + 1, text_end(rest));
    return rest.length > 2 && rest.bytes[0] == '"' && !is_one_of(rest.bytes[1], " \t\r\n");
}

void lexicon_parse(struct word_collector *collector, struct text content, const char *name,
                   struct affixes *affixes)
{
    word_collector_begin_file(collector, content, name);
    struct word_collector ahead = *collector;
    struct text first_line;
    if (!word_collector_next_line(&ahead, &first_line))
        return;
    if (is_json(text_between(first_line.bytes, text_end(content))))
        fail("%s is JSON; write its words one a line, as jq -r 'keys[]' does", name);
    if (text_starts_with(first_line, "dictionary="))
        add_combined_words(collector);
    else if (affixes || is_hunspell(ahead, first_line))
        add_hunspell_words(collector, affixes);
    else
        columns_add_words(collector);
    word_collector_end_file(collector);
}

static const char *find_affix_path(const char *path, struct string_list affix_paths)
{
    for (size_t i = 0; i < affix_paths.count && is_named_dic(path); i++)
        if (strlen(affix_paths.items[i]) == strlen(path) &&
            strncmp(affix_paths.items[i], path, strlen(path) - SUFFIX_BYTES) == 0)
            return affix_paths.items[i];
    return NULL;
}

/* NULL for UTF-8, which is then read as it is: some such affix files have other bytes as flags. */
static char *read_encoding(const char *affix_path)
{
    struct text content = word_list_load(affix_path, NULL);
    char *encoding = affixes_encoding(content);
    free((char *)content.bytes);
    if (encoding && strcasecmp(encoding, "UTF-8") != 0)
        return encoding;
    free(encoding);
    return NULL;
}

static void read_list(struct word_collector *collector, const char *path, const char *affix_path)
{
    char *encoding = affix_path ? read_encoding(affix_path) : NULL;
    struct text rules = affix_path ? word_list_load(affix_path, encoding) : (struct text){0};
    struct affixes *affixes = affix_path ? affixes_parse(rules, affix_path) : NULL;
    struct text content = word_list_load(path, encoding);
    collector->used_bytes += content.length;
    lexicon_parse(collector, content, path, affixes);
    collector->used_bytes -= content.length;
    if (collector->list.count == collector->first_word)
        fail("the vocabulary %s is empty: it has no word; list one word a line", path);
    if (affixes)
        affixes_free(affixes);
    free((char *)content.bytes);
    free((char *)rules.bytes);
    free(encoding);
}

struct word_list lexicon_read(struct word_collector collector, struct string_list paths,
                              struct string_list affix_paths)
{
    for (size_t i = 0; i < paths.count; i++)
        read_list(&collector, paths.items[i], find_affix_path(paths.items[i], affix_paths));
    return word_collector_finish(&collector);
}
