#include "common/text/tokenizer.h"

#include "common/memory.h"
#include "common/text/window.h"
#include "common/utf8.h"

#include <assert.h>
#include <stdlib.h>

struct tokenizer {
    struct window_reader reader;
    size_t length;
    bool at_end;
};

size_t tokenizer_read(struct tokenizer *tokenizer, uint32_t *tokens, size_t capacity)
{
    assert(capacity >= TOKENIZER_MIN_CAPACITY);
    struct scanner *scanner = &tokenizer->reader.scanner;
    scanner->out = tokens;
    while (!tokenizer->at_end && (size_t)(scanner->out - tokens) + WINDOW_MAX_TOKENS <= capacity) {
        tokenizer->at_end = scanner->cursor == scanner->source.end;
        if (tokenizer->at_end)
            spillgram_scanner_finish(scanner);
        else if (!window_read(&tokenizer->reader))
            break;
    }
    return (size_t)(scanner->out - tokens);
}

struct text_settings text_settings_from(const char *string, const char *source)
{
    struct text_settings settings;
    if (!spillgram_text_settings_parse(text_of(string), &settings))
        fail("%s names the tokenizer '%s', which this version of spillgram does not have", source,
             string);
    return settings;
}

struct text_settings text_settings_named(const char *name)
{
    if (strcmp(name, "words-1") == 0)
        return (struct text_settings){.kind = TOKENIZER_WORDS, .rules = TEXT_RULES_FIRST};
    if (strcmp(name, "whitespace-1") == 0)
        return (struct text_settings){.kind = TOKENIZER_WHITESPACE, .rules = TEXT_RULES_FIRST};
    for (enum tokenizer_kind kind = TOKENIZER_WORDS; kind <= TOKENIZER_LEGACY; kind++)
        if (strcmp(name, spillgram_tokenizer_kind_name(kind)) == 0)
            return spillgram_text_settings_newest(kind);
    fail_usage(
        "--tokenizer is '%s', but must be words, whitespace, legacy, words-1 or whitespace-1",
        name);
}

struct tokenizer *tokenizer_open(const struct text_settings *settings, size_t budget_bytes)
{
    struct tokenizer *tokenizer = allocate(1, sizeof *tokenizer);
    window_reader_init(&tokenizer->reader, settings, budget_bytes);
    tokenizer->at_end = true;
    return tokenizer;
}

void tokenizer_free(struct tokenizer *tokenizer)
{
    if (tokenizer)
        spellings_free(&tokenizer->reader.table);
    free(tokenizer);
}

void tokenizer_check_encoding(enum tokenizer_kind kind, struct text file_start, const char *name)
{
    const char *objection = kind == TOKENIZER_LEGACY ? NULL : utf8_objection(file_start);
    if (objection)
        fail("%s is not UTF-8 text: %s; name its encoding with --encoding", name, objection);
}

void tokenizer_start(struct tokenizer *tokenizer, struct text text, const char *name,
                     bool at_file_start)
{
    struct window_reader *reader = &tokenizer->reader;
    tokenizer->length = text.length;
    if (at_file_start && reader->scanner.kind != TOKENIZER_LEGACY) {
        tokenizer_check_encoding(reader->scanner.kind, text, name);
        text = utf8_without_bom(text);
    }
    spillgram_scanner_start(&reader->scanner, text, TEXT_WHOLE);
    reader->name = name;
    tokenizer->at_end = reader->is_inside_field = false;
}

bool tokenizer_at_end(const struct tokenizer *tokenizer)
{
    return tokenizer->at_end;
}

size_t tokenizer_position(const struct tokenizer *tokenizer)
{
    const struct scanner *scanner = &tokenizer->reader.scanner;
    return tokenizer->length - (size_t)(scanner->source.end - scanner->cursor);
}

struct tokenizer_findings tokenizer_findings(const struct tokenizer *tokenizer)
{
    return tokenizer->reader.scanner.findings;
}

void tokenizer_forget(struct tokenizer *tokenizer, uint32_t *kept, size_t kept_count)
{
    spellings_forget(&tokenizer->reader.table, kept, kept_count);
}

uint32_t tokenizer_token_limit(const struct tokenizer *tokenizer)
{
    return tokenizer->reader.table.token_limit;
}

struct text tokenizer_word(const struct tokenizer *tokenizer, uint32_t token)
{
    return spellings_get(&tokenizer->reader.table, token).word;
}

void tokenizer_prefetch_words(const struct tokenizer *tokenizer, uint32_t near, uint32_t far)
{
    const struct spellings *table = &tokenizer->reader.table;
    __builtin_prefetch(&table->record_offsets[far % table->token_limit]);
    __builtin_prefetch(table->records + table->record_offsets[near % table->token_limit]);
}

struct text tokenizer_spelling(const struct tokenizer *tokenizer, uint32_t token)
{
    return spellings_get(&tokenizer->reader.table, token).normalized;
}
