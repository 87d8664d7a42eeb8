#include "common/text/tokenizer.h"

#include "common/memory.h"
#include "lib/text/window.h"

#include <assert.h>
#include <stdlib.h>

static const char *const kind_names[] = {"words", "whitespace", "legacy"};

struct tokenizer {
    enum tokenizer_kind kind;
    size_t length;
    bool has_unended_line, at_end, leaves_open;
    struct scanner scanner;
    fields_finder *find_fields;
};

static void end_text(struct tokenizer *tokenizer)
{
    struct scanner *scanner = &tokenizer->scanner;
    tokenizer->at_end = true;
    if (tokenizer->leaves_open) {
        if (scanner->owes_skip)
            scanner_pay_markers(scanner);
        return;
    }
    if (tokenizer->kind == TOKENIZER_WHITESPACE && tokenizer->has_unended_line)
        scanner_pay_markers(scanner);
    if (tokenizer->kind != TOKENIZER_LEGACY)
        scanner_end_sentence(scanner);
}

size_t tokenizer_read(struct tokenizer *tokenizer, uint32_t *tokens, size_t capacity)
{
    assert(capacity >= TOKENIZER_MIN_CAPACITY);
    struct scanner *scanner = &tokenizer->scanner;
    scanner->out = tokens;
    while (!tokenizer->at_end && (size_t)(scanner->out - tokens) + WINDOW_MAX_TOKENS <= capacity) {
        if (scanner->cursor == scanner->end)
            end_text(tokenizer);
        else if (!window_read(scanner, tokenizer->kind, tokenizer->find_fields))
            break;
    }
    return (size_t)(scanner->out - tokens);
}

enum tokenizer_kind tokenizer_kind_named(const char *name)
{
    for (enum tokenizer_kind kind = 0; kind < LENGTH_OF(kind_names); kind++)
        if (strcmp(name, kind_names[kind]) == 0)
            return kind;
    fail_usage("--tokenizer is '%s', but must be words, whitespace or legacy", name);
}

const char *tokenizer_kind_name(enum tokenizer_kind kind)
{
    return kind_names[kind];
}

struct tokenizer *tokenizer_create(enum tokenizer_kind kind, size_t budget_bytes)
{
    struct tokenizer *tokenizer = allocate(1, sizeof *tokenizer);
    tokenizer->kind = kind;
    tokenizer->at_end = true;
    tokenizer->find_fields = fields_finder_for(cpu_level());
    tokenizer->scanner.opener = kind == TOKENIZER_LEGACY ? TOKEN_BREAK : TOKEN_START;
    tokenizer->scanner.table = spellings_create(budget_bytes);
    return tokenizer;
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
    return spillgram_text_settings_newest(tokenizer_kind_named(name));
}

struct tokenizer *tokenizer_open(const struct text_settings *settings, size_t budget_bytes)
{
    return tokenizer_create(settings->kind, budget_bytes);
}

void tokenizer_free(struct tokenizer *tokenizer)
{
    if (tokenizer)
        spellings_free(&tokenizer->scanner.table);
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
    struct scanner *scanner = &tokenizer->scanner;
    tokenizer->length = text.length;
    if (at_file_start && tokenizer->kind != TOKENIZER_LEGACY) {
        tokenizer_check_encoding(tokenizer->kind, text, name);
        text = utf8_without_bom(text);
    }
    tokenizer->has_unended_line = text.length && text.bytes[text.length - 1] != '\n';
    tokenizer->at_end = tokenizer->leaves_open = false;
    scanner->cursor = scanner->no_mail_before = text.bytes;
    scanner->end = text.bytes + text.length;
    scanner->name = name;
    scanner->owes_opener = true;
    scanner->owes_skip = false;
    scanner->findings = (struct tokenizer_findings){0};
}

void tokenizer_leave_open(struct tokenizer *tokenizer)
{
    tokenizer->leaves_open = true;
}

bool tokenizer_in_sentence(const struct tokenizer *tokenizer)
{
    return !tokenizer->scanner.owes_opener;
}

bool tokenizer_at_end(const struct tokenizer *tokenizer)
{
    return tokenizer->at_end;
}

size_t tokenizer_position(const struct tokenizer *tokenizer)
{
    return tokenizer->length - (size_t)(tokenizer->scanner.end - tokenizer->scanner.cursor);
}

struct tokenizer_findings tokenizer_findings(const struct tokenizer *tokenizer)
{
    return tokenizer->scanner.findings;
}

void tokenizer_forget(struct tokenizer *tokenizer, uint32_t *kept, size_t kept_count)
{
    spellings_forget(&tokenizer->scanner.table, kept, kept_count);
}

uint32_t tokenizer_token_limit(const struct tokenizer *tokenizer)
{
    return tokenizer->scanner.table.token_limit;
}

struct text tokenizer_word(const struct tokenizer *tokenizer, uint32_t token)
{
    return spellings_get(&tokenizer->scanner.table, token).word;
}

struct text tokenizer_spelling(const struct tokenizer *tokenizer, uint32_t token)
{
    return spellings_get(&tokenizer->scanner.table, token).normalized;
}
