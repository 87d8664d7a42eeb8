#include "common/text/word_list.h"

#include "common/buffer.h"
#include "common/input/reader.h"
#include "common/lexicon/columns.h"
#include "common/progress.h"
#include "common/utf8.h"

#include <stdlib.h>
#include <utf8proc.h>

enum {
    LIST_MAX_BYTES = 256 << 20,
    NAMED_LINES = 5,
    NEXT_LINE = 0x85,
    BYTE_ORDER_MARK = 0xfeff,
    /* Beside a word's own bytes: malloc's share, its slot in the list, and the sort's. */
    BYTES_PER_WORD = 64,
};

/* Under `whitespace` a no-break space can be part of a word, so there only ASCII is trimmed. */
static bool is_padding(int32_t code, enum tokenizer_kind kind)
{
    if (code == BYTE_ORDER_MARK || code == '\0' || code == '\x1a')
        return true;
    if (code < 0x80)
        return code == ' ' || (code >= '\t' && code <= '\r');
    return kind != TOKENIZER_WHITESPACE &&
           (code == NEXT_LINE || utf8proc_category_string(code)[0] == 'Z');
}

void word_collector_begin_file(struct word_collector *collector, struct text content,
                               const char *name)
{
    const char *objection = utf8_objection(content);
    if (objection)
        fail("%s is not UTF-8 text: %s; save the list as UTF-8", name, objection);
    if (!collector->reader)
        collector->reader = allocate(1, sizeof *collector->reader);
    spillgram_text_reader_init(collector->reader, &collector->settings, NULL);
    collector->name = name;
    collector->unread = content;
    collector->line_number = collector->left_out = 0;
    collector->first_word = collector->list.count;
}

bool word_collector_next_line(struct word_collector *collector, struct text *line)
{
    const char *at = collector->unread.bytes, *end = text_end(collector->unread);
    for (*line = (struct text){at, 0}; !line->length && at < end; collector->line_number++) {
        while (at < end && *at != '\n' && *at != '\r') {
            const char *before = at;
            if (!is_padding(utf8_next(&at, end), collector->settings.kind))
                *line = text_between(line->length ? line->bytes : before, at);
        }
        if (at < end)
            at += end - at >= 2 && memcmp(at, "\r\n", 2) == 0 ? 2 : 1;
    }
    collector->unread = text_between(at, end);
    return line->length > 0;
}

/* A word's spelling lies after its NUL, and is empty where it is the word itself. */
static char *spelling_of(struct text word)
{
    return (char *)text_end(word) + 1;
}

static void store_word(struct word_collector *collector, struct text word, struct text spelling)
{
    struct word_list *list = &collector->list;
    if (text_equal(word, spelling))
        spelling.length = 0;
    collector->used_bytes += BYTES_PER_WORD + word.length + spelling.length;
    if (collector->memory_bytes && collector->used_bytes > collector->memory_bytes)
        fail_needs_memory(
            0,
            "%s, line %zu: the %zu words so far fill the %zu MB that they may use; raise --memory, "
            "or give a shorter list (a .dic without its .aff beside it gives only the stems)",
            collector->name, collector->line_number, list->count, collector->memory_bytes >> 20);
    char *copy = allocate(word.length + spelling.length + 2, 1);
    memcpy((char *)mempcpy(copy, word.bytes, word.length) + 1, spelling.bytes, spelling.length);
    list->words = grow_array(list->words, &list->capacity, list->count + 1, sizeof *list->words);
    list->words[list->count++] = (struct text){copy, word.length};
    progress_tick();
}

/* "f*" must not stand for "f", so the token has to be the whole text. */
bool word_collector_try(struct word_collector *collector, struct text written)
{
    if (written.length > WORD_MAX_BYTES)
        return false;
    struct text_reader *reader = collector->reader;
    spillgram_text_reader_start(reader, written, TEXT_TYPING);
    const struct text_token *token = &reader->tokens[1];
    char buffer[TEXT_FOLDED_BYTES];
    if (spillgram_text_reader_next(reader) != 2 || token->marker != TOKEN_FIRST_SPELLING ||
        !text_equal(token->word, spillgram_text_fold(&collector->settings, written, buffer)))
        return false;
    store_word(collector, token->word, token->spelling);
    return true;
}

void word_collector_add(struct word_collector *collector, struct text written)
{
    if (word_collector_try(collector, written) || ++collector->left_out > NAMED_LINES)
        return;
    if (utf8_count_invalid(written)) {
        warning("%s, line %zu is left out: it is not valid UTF-8; save the list as UTF-8",
                collector->name, collector->line_number);
        return;
    }
    struct text quoted = utf8_quotable_start(written);
    warning("%s, line %zu is left out: '%.*s%s' is not one word to the %s tokenizer",
            collector->name, collector->line_number, (int)quoted.length, quoted.bytes,
            quoted.length < written.length ? "..." : "",
            spillgram_tokenizer_kind_name(collector->settings.kind));
}

static bool shows_lower_case(struct text word)
{
    const char *spelling = spelling_of(word);
    return !*spelling || strpbrk(spelling, "abcdefghijklmnopqrstuvwxyz");
}

/* A list all in capitals, as lexicons are, says nothing of how its words are spelled. */
void word_collector_end_file(struct word_collector *collector)
{
    const struct word_list *list = &collector->list;
    if (collector->left_out > NAMED_LINES)
        warning("%s: in all, %zu lines are left out; write one word a line", collector->name,
                collector->left_out);
    for (size_t i = collector->first_word; i < list->count; i++)
        if (shows_lower_case(list->words[i]))
            return;
    for (size_t i = collector->first_word; i < list->count; i++)
        *spelling_of(list->words[i]) = '\0';
}

int word_list_compare(const void *a, const void *b)
{
    return text_compare(*(const struct text *)a, *(const struct text *)b);
}

static int compare_words_then_spellings(const void *a, const void *b)
{
    const struct text *first = a, *second = b;
    int order = text_compare(*first, *second);
    return order ? order : strcmp(spelling_of(*first), spelling_of(*second));
}

struct word_list word_collector_finish(struct word_collector *collector)
{
    struct word_list list = collector->list;
    free(collector->reader);
    if (!list.count)
        return list;
    qsort(list.words, list.count, sizeof *list.words, compare_words_then_spellings);
    size_t kept = 1;
    for (size_t i = 1; i < list.count; i++) {
        if (text_equal(list.words[i], list.words[kept - 1]))
            free((char *)list.words[i].bytes);
        else
            list.words[kept++] = list.words[i];
    }
    list.count = kept;
    return list;
}

static void add_lines(struct word_collector *collector, struct text content, const char *name)
{
    word_collector_begin_file(collector, content, name);
    columns_add_cells(collector);
    word_collector_end_file(collector);
}

struct text word_list_load(const char *path, const char *encoding)
{
    const struct input_settings settings = {.format = "text", .encoding = encoding};
    struct input_reader *reader = input_open(path, &settings);
    struct buffer content = {0};
    for (struct input_block block; input_next_block(reader, &block);) {
        if (content.length + block.bytes.length > LIST_MAX_BYTES)
            fail("%s is too big for a word list; the limit is %d MB", path, LIST_MAX_BYTES >> 20);
        buffer_put(&content, block.bytes);
    }
    input_close(reader);
    return buffer_text(&content);
}

struct word_list word_list_open_all(struct string_list paths, struct text_settings settings)
{
    struct word_collector collector = {.settings = settings};
    for (size_t i = 0; i < paths.count; i++) {
        struct text content = word_list_load(paths.items[i], NULL);
        add_lines(&collector, content, paths.items[i]);
        free((char *)content.bytes);
    }
    return word_collector_finish(&collector);
}

struct word_list word_list_open(const char *path, struct text_settings settings)
{
    return word_list_open_all((struct string_list){.items = &path, .count = 1}, settings);
}

struct word_list word_list_parse(struct text content, const char *name, enum tokenizer_kind kind)
{
    struct word_collector collector = {.settings = spillgram_text_settings_newest(kind)};
    add_lines(&collector, content, name);
    return word_collector_finish(&collector);
}

bool word_list_has(const struct word_list *list, struct text word)
{
    return list->count && bsearch(&word, list->words, list->count, sizeof word, word_list_compare);
}

struct text word_list_spelling(const struct word_list *list, size_t index)
{
    const char *spelling = spelling_of(list->words[index]);
    return *spelling ? text_of(spelling) : list->words[index];
}

void word_list_free(struct word_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free((char *)list->words[i].bytes);
    free(list->words);
    *list = (struct word_list){0};
}
