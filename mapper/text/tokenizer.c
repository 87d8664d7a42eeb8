/* Most fields of a text are a word that has been met before, perhaps with a comma or a stop after
 * it. So a window's fields are first looked up as they stand, all slots being prefetched together,
 * and only those that the table does not hold go to the rule set (scanner.h). */
#include "mapper/text/tokenizer.h"

#include "common/memory.h"
#include "mapper/text/fields.h"
#include "mapper/text/scanner.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* The most that a window can give: a blank line is two tokens, and markers may be owed. */
    WINDOW_MAX_TOKENS = 2 * WINDOW_BYTES + 8,
    /* A record holds three forms, and NFC can triple a form's bytes. */
    RECORD_GROWTH = 7,
};

/* What an ASCII character at a field's edge means, when the rest of the field is a word. */
enum {
    EDGE_TRAILS = 1,
    EDGE_STOPS = 2,
    EDGE_LEADS = 4,
};

static const uint8_t edges[256] = {
    [','] = EDGE_TRAILS,
    [';'] = EDGE_TRAILS,
    [':'] = EDGE_TRAILS,
    [')'] = EDGE_TRAILS,
    ['.'] = EDGE_TRAILS | EDGE_STOPS,
    ['?'] = EDGE_TRAILS | EDGE_STOPS,
    ['!'] = EDGE_TRAILS | EDGE_STOPS,
    ['"'] = EDGE_TRAILS | EDGE_LEADS,
    ['('] = EDGE_LEADS,
};

static const char *const kind_names[] = {"words", "whitespace", "legacy"};

struct lookup {
    struct spelling_slot key;
    const struct spelling_slot *home;
    uint16_t start, length; /* of the field without its edges */
    uint8_t trailing_edge;
};

struct tokenizer {
    enum tokenizer_kind kind;
    size_t length;
    bool has_unended_line, at_end, leaves_open;
    struct scanner scanner;
    fields_finder *find_fields;
    struct fields fields;
    struct lookup lookups[WINDOW_BYTES];
};

ALWAYS_INLINE void scan(struct scanner *scanner, const char *until, enum tokenizer_kind kind)
{
    if (kind == TOKENIZER_WORDS)
        scan_words(scanner, until);
    else if (kind == TOKENIZER_WHITESPACE)
        scan_whitespace(scanner, until);
    else
        scan_legacy(scanner, until);
}

ALWAYS_INLINE void prepare_lookups(struct tokenizer *tokenizer, const char *window,
                                   enum tokenizer_kind kind)
{
    const struct fields *fields = &tokenizer->fields;
    const struct spelling_slot *slots = tokenizer->scanner.table.slots;
    size_t slot_mask = tokenizer->scanner.table.slot_mask;
    for (size_t i = 0, count = fields->count; i < count; i++) {
        size_t start = fields->starts[i], end = fields->ends[i];
        uint8_t edge = kind == TOKENIZER_WHITESPACE ? 0 : edges[(uint8_t)window[end - 1]];
        end -= edge & EDGE_TRAILS;
        if (kind == TOKENIZER_WORDS)
            start = min_u64(start + edges[(uint8_t)window[start]] / EDGE_LEADS, end);
        struct spelling_slot key = spellings_key((struct text){window + start, end - start});
        const struct spelling_slot *home = slots + spellings_home(key, slot_mask);
        __builtin_prefetch(home);
        tokenizer->lookups[i] =
            (struct lookup){key, home, (uint16_t)start, (uint16_t)(end - start), edge};
    }
}

/* What changes from word to word, apart from the scanner so that it can stay in registers. */
struct sentence {
    uint32_t *out;
    size_t owes_opener, owes_skip;
};

static inline struct sentence sentence_take(const struct scanner *scanner)
{
    return (struct sentence){scanner->out, scanner->owes_opener, scanner->owes_skip};
}

static inline void sentence_return(struct scanner *scanner, struct sentence sentence)
{
    scanner->out = sentence.out;
    scanner->owes_opener = sentence.owes_opener;
    scanner->owes_skip = sentence.owes_skip;
}

/* Does what the rule set would, without a branch: a token not wanted is overwritten by the next. */
ALWAYS_INLINE struct sentence put_known(struct sentence sentence, uint32_t token, unsigned edge,
                                        enum tokenizer_kind kind)
{
    uint32_t *out = sentence.out;
    if (kind == TOKENIZER_LEGACY) {
        size_t dropped = edge & EDGE_TRAILS;
        out[0] = TOKEN_BREAK;
        out[sentence.owes_opener] = token;
        return (struct sentence){out + ((sentence.owes_opener + 1) & (dropped - 1)),
                                 sentence.owes_opener & dropped, false};
    }
    *out = TOKEN_START;
    out += sentence.owes_opener;
    if (kind == TOKENIZER_WHITESPACE) {
        *out = token;
        return (struct sentence){out + 1, false, false};
    }
    size_t stops = (edge & EDGE_STOPS) != 0;
    *out = TOKEN_SKIP;
    out += sentence.owes_skip;
    out[0] = token;
    out[1] = TOKEN_END;
    return (struct sentence){out + 1 + stops, stops, false};
}

ALWAYS_INLINE void put_fields(struct tokenizer *tokenizer, const char *window,
                              enum tokenizer_kind kind)
{
    struct scanner *scanner = &tokenizer->scanner;
    struct sentence sentence = sentence_take(scanner);
    uint64_t unsegmented = 0;
    for (size_t i = 0, count = tokenizer->fields.count; i < count; i++) {
        const struct lookup *lookup = &tokenizer->lookups[i];
        const struct spelling_slot *slot = lookup->home;
        if (UNLIKELY(!spellings_slot_is(slot, lookup->key))) {
            struct text raw = {window + lookup->start, lookup->length};
            slot = slot->tail ? spellings_probe(&scanner->table, lookup->key, raw) : NULL;
            if (!slot) {
                sentence_return(scanner, sentence);
                scanner->cursor = window + tokenizer->fields.starts[i];
                scan(scanner, window + tokenizer->fields.ends[i], kind);
                sentence = sentence_take(scanner);
                continue;
            }
        }
        if (kind == TOKENIZER_WORDS)
            unsegmented += spellings_slot_is_unsegmented(slot);
        sentence = put_known(sentence, spellings_slot_token(slot), lookup->trailing_edge, kind);
    }
    sentence_return(scanner, sentence);
    scanner->findings.unsegmented_runs += unsegmented;
}

ALWAYS_INLINE void read_window(struct tokenizer *tokenizer, struct text window,
                               enum tokenizer_kind kind)
{
    struct scanner *scanner = &tokenizer->scanner;
    struct fields *fields = &tokenizer->fields;
    const char *until = window.bytes + window.length;
    tokenizer->find_fields(window, fields);
    if (until < scanner->end && fields->count && fields->ends[fields->count - 1] == window.length) {
        /* The last field may go on. It waits for the next window, unless it fills this one. */
        size_t start = fields->starts[--fields->count];
        if (start == 0) {
            scan(scanner, until, kind);
            return;
        }
        until = window.bytes + start;
    }
    prepare_lookups(tokenizer, window.bytes, kind);
    put_fields(tokenizer, window.bytes, kind);
    scanner->cursor = until;
}

/* For all the new words that could start in a window, so that nothing fails or moves inside it. */
static bool make_room(struct scanner *scanner, size_t window_bytes)
{
    return spellings_make_room(&scanner->table, window_bytes / 2 + 1,
                               RECORD_GROWTH * window_bytes + WORD_MAX_BYTES);
}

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
        struct text window = text_between(scanner->cursor, scanner->end);
        window.length = min_u64(window.length, WINDOW_BYTES);
        if (!window.length)
            end_text(tokenizer);
        else if (!make_room(scanner, window.length))
            break;
        else if (tokenizer->kind == TOKENIZER_WORDS) /* one copy of the loops for each */
            read_window(tokenizer, window, TOKENIZER_WORDS);
        else if (tokenizer->kind == TOKENIZER_WHITESPACE)
            read_window(tokenizer, window, TOKENIZER_WHITESPACE);
        else
            read_window(tokenizer, window, TOKENIZER_LEGACY);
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
