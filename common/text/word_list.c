#include "common/text/word_list.h"

#include "common/memory.h"
#include "common/text/phrase.h"
#include "lib/text/characters.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LIST_MAX_BYTES = 256 << 20,
    READ_BYTES = 64 << 10,
    NAMED_LINES = 5,
    BYTE_ORDER_MARK = 0xfeff,
};

/* Under `whitespace` a no-break space can be part of a word, so there only ASCII is trimmed. */
static bool is_padding(int32_t code, enum tokenizer_kind kind)
{
    if (code == BYTE_ORDER_MARK || code == '\0' || code == '\x1a')
        return true;
    return character_traits(code) & CHARACTER_SPACE &&
           (code < 0x80 || kind != TOKENIZER_WHITESPACE);
}

/* Returns the line without its padding, and moves past its LF, CR or CRLF. */
static struct text next_line(const char **at, const char *end, enum tokenizer_kind kind)
{
    struct text line = {*at, 0};
    while (*at < end && **at != '\n' && **at != '\r') {
        const char *before = *at;
        if (is_padding(utf8_next(at, end), kind))
            continue;
        if (!line.length)
            line.bytes = before;
        line.length = (size_t)(*at - line.bytes);
    }
    if (*at < end)
        *at += end - *at >= 2 && memcmp(*at, "\r\n", 2) == 0 ? 2 : 1;
    return line;
}

/* A line is a word if the tokenizer takes all of it as one; "f*" must not stand for "f". */
static bool add_line(struct word_list *list, struct phrase_reader *reader, struct text line,
                     enum tokenizer_kind kind)
{
    if (line.length > WORD_MAX_BYTES)
        return false;
    struct phrase phrase = phrase_read(reader, line, PHRASE_TYPING);
    if (phrase.count != 2 || phrase.tokens[1].marker != TOKEN_FIRST_SPELLING)
        return false;
    char *word = phrase_fold(kind, line);
    if (!text_equal(text_of(word), phrase.tokens[1].word)) {
        free(word);
        return false;
    }
    list->words = grow_array(list->words, &list->capacity, list->count + 1, sizeof *list->words);
    list->words[list->count++] = text_of(word);
    return true;
}

static void warn_of_line(const char *name, size_t number, struct text line,
                         enum tokenizer_kind kind)
{
    if (utf8_count_invalid(line)) {
        warning("%s, line %zu is left out: it is not valid UTF-8; save the list as UTF-8", name,
                number);
        return;
    }
    struct text quoted = utf8_quotable_start(line);
    warning("%s, line %zu is left out: '%.*s%s' is not one word to the %s tokenizer", name, number,
            (int)quoted.length, quoted.bytes, quoted.length < line.length ? "..." : "",
            tokenizer_kind_name(kind));
}

static int compare_words(const void *a, const void *b)
{
    return text_compare(*(const struct text *)a, *(const struct text *)b);
}

static void sort_distinct(struct word_list *list)
{
    if (!list->count)
        return;
    qsort(list->words, list->count, sizeof *list->words, compare_words);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (text_equal(list->words[i], list->words[kept - 1]))
            free((char *)list->words[i].bytes);
        else
            list->words[kept++] = list->words[i];
    }
    list->count = kept;
}

struct word_list word_list_parse(struct text content, const char *name, enum tokenizer_kind kind)
{
    const char *objection = utf8_objection(content);
    if (objection)
        fail("%s is not UTF-8 text: %s; save the list as UTF-8", name, objection);
    struct word_list list = {0};
    struct phrase_reader *reader = phrase_reader_create(kind);
    size_t number = 0, left_out = 0;
    for (const char *at = content.bytes, *end = at + content.length; at < end;) {
        struct text line = next_line(&at, end, kind);
        number++;
        if (line.length && !add_line(&list, reader, line, kind) && ++left_out <= NAMED_LINES)
            warn_of_line(name, number, line, kind);
    }
    if (left_out > NAMED_LINES)
        warning("%s: in all, %zu lines are left out; write one word a line", name, left_out);
    phrase_reader_free(reader);
    sort_distinct(&list);
    return list;
}

struct word_list word_list_read(const char *path, enum tokenizer_kind kind)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        fail_errno("cannot read %s", path);
    char *bytes = NULL;
    size_t length = 0, capacity = 0;
    do {
        bytes = grow_array(bytes, &capacity, length + READ_BYTES, 1);
        length += fread(bytes + length, 1, READ_BYTES, file);
        if (ferror(file))
            fail_errno("cannot read %s", path);
        if (length > LIST_MAX_BYTES)
            fail("%s is too big for a word list; the limit is %d MB", path, LIST_MAX_BYTES >> 20);
    } while (!feof(file));
    fclose(file);
    struct word_list list = word_list_parse((struct text){bytes, length}, path, kind);
    free(bytes);
    return list;
}

bool word_list_has(const struct word_list *list, struct text word)
{
    return list->count && bsearch(&word, list->words, list->count, sizeof word, compare_words);
}

void word_list_free(struct word_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free((char *)list->words[i].bytes);
    free(list->words);
    *list = (struct word_list){0};
}
