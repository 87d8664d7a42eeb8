#include "lib/text/window.h"

enum {
    /* A record holds three forms, and NFC can triple a form's bytes. */
    RECORD_GROWTH = 7,
    PREFETCH_FIELDS = 48,
};

/* What the last two bytes of a field mean, if the bytes before them are a word. */
enum {
    ENDING_PUNCTUATION = 1, /* the byte before the separator is no part of the word */
    ENDING_STOP = 2,
    ENDING_LINE = 4,
};

static const uint8_t punctuation_endings[256] = {
    [','] = ENDING_PUNCTUATION,
    [';'] = ENDING_PUNCTUATION,
    [':'] = ENDING_PUNCTUATION,
    [')'] = ENDING_PUNCTUATION,
    ['"'] = ENDING_PUNCTUATION,
    ['.'] = ENDING_PUNCTUATION | ENDING_STOP,
    ['?'] = ENDING_PUNCTUATION | ENDING_STOP,
    ['!'] = ENDING_PUNCTUATION | ENDING_STOP,
};

static const uint8_t separator_endings[][' ' + 1] = {
    [TOKENIZER_WORDS] = {['\n'] = ENDING_STOP | ENDING_LINE, ['\r'] = ENDING_STOP | ENDING_LINE},
    [TOKENIZER_WHITESPACE] = {['\n'] = ENDING_STOP | ENDING_LINE},
    [TOKENIZER_LEGACY] = {['\n'] = ENDING_LINE},
};

/* Under `words`, these too are cut off before the look-up. */
static const bool opens_word[256] = {['"'] = true, ['('] = true};

struct lookup {
    struct spelling_slot key;
    const struct spelling_slot *home;
    size_t ending;
};

struct window {
    const char *bytes;
    size_t count; /* of whole fields; the start of one more ends the last */
    uint16_t starts[WINDOW_MAX_FIELDS + FIELDS_SLACK];
    struct lookup lookups[WINDOW_MAX_FIELDS + PREFETCH_FIELDS];
};

static inline struct text word_in_field(const struct window *window, size_t field, size_t ending,
                                        enum tokenizer_kind kind)
{
    size_t start = window->starts[field], separator = window->starts[field + 1] - 1U;
    size_t end = separator - (ending & ENDING_PUNCTUATION);
    if (kind == TOKENIZER_WORDS)
        start = min_u64(start + opens_word[(uint8_t)window->bytes[start]], end);
    return (struct text){window->bytes + start, end - start};
}

ALWAYS_INLINE void scan(struct scanner *scanner, const char *until, enum tokenizer_kind kind)
{
    if (kind == TOKENIZER_WORDS)
        scan_words(scanner, until);
    else if (kind == TOKENIZER_WHITESPACE)
        scan_whitespace(scanner, until);
    else
        scan_legacy(scanner, until);
}

ALWAYS_INLINE void prepare_lookups(struct window *window, const struct spellings *table,
                                   enum tokenizer_kind kind)
{
    const struct spelling_slot *slots = table->slots;
    size_t slot_mask = table->slot_mask;
    for (size_t i = 0, count = window->count; i < count; i++) {
        const uint8_t *end = (const uint8_t *)window->bytes + window->starts[i + 1];
        size_t ending = separator_endings[kind][end[-1]];
        if (kind != TOKENIZER_WHITESPACE)
            ending |= punctuation_endings[end[-2]];
        struct lookup *lookup = &window->lookups[i];
        lookup->ending = ending;
        lookup->key = spellings_key(word_in_field(window, i, ending, kind));
        lookup->home = slots + spellings_home(lookup->key, slot_mask);
        if (i < PREFETCH_FIELDS)
            __builtin_prefetch(lookup->home);
    }
    for (size_t i = 0; i < PREFETCH_FIELDS; i++)
        window->lookups[window->count + i].home = slots;
}

/* The part of the scanner that changes from word to word, where it can stay in registers. */
struct output {
    uint32_t *out;
    size_t owes_opener, line_ends;
};

/* Does what the rule set would, without a branch: a token not wanted is overwritten by the next. */
ALWAYS_INLINE void put_known(struct output *output, uint32_t token, size_t ending,
                             enum tokenizer_kind kind)
{
    uint32_t *out = output->out;
    size_t ends_line = ending / ENDING_LINE;
    output->line_ends += ends_line;
    if (kind == TOKENIZER_LEGACY) {
        size_t dropped = ending & ENDING_PUNCTUATION;
        out[0] = TOKEN_BREAK;
        out[output->owes_opener] = token;
        output->out += (output->owes_opener + 1) & (dropped - 1);
        output->owes_opener = (output->owes_opener & dropped) | ends_line;
    } else {
        out[0] = TOKEN_START;
        out += output->owes_opener;
        out[0] = token;
        out[1] = TOKEN_END;
        output->owes_opener = ending / ENDING_STOP & 1;
        output->out = out + 1 + output->owes_opener;
    }
}

/* NULL if the field is not a known word. */
ALWAYS_INLINE const struct spelling_slot *find_slot(struct scanner *scanner,
                                                    const struct window *window,
                                                    const struct lookup *lookup,
                                                    enum tokenizer_kind kind)
{
    __builtin_prefetch(lookup[PREFETCH_FIELDS].home);
    if (LIKELY(spellings_slot_is_plainly(lookup->home, lookup->key)))
        return lookup->home;
    struct text raw =
        word_in_field(window, (size_t)(lookup - window->lookups), lookup->ending, kind);
    const struct spelling_slot *slot =
        spellings_probe(&scanner->table, lookup->home, lookup->key, raw);
    if (slot)
        scanner->findings.unsegmented_runs += spellings_slot_is_unsegmented(slot);
    return slot;
}

/* Takes fields for as long as they are known words, and returns the first that is not. */
ALWAYS_INLINE size_t take_known(struct scanner *scanner, const struct window *window, size_t field,
                                enum tokenizer_kind kind)
{
    const struct lookup *lookup = window->lookups + field, *end = window->lookups + window->count;
    const struct spelling_slot *slot =
        lookup < end ? find_slot(scanner, window, lookup, kind) : NULL;
    if (!slot)
        return field;
    if (kind == TOKENIZER_WORDS)
        scanner_pay_markers(scanner);
    struct output output = {scanner->out, scanner->owes_opener, scanner->findings.line_ends};
    do
        put_known(&output, spellings_slot_token(slot), lookup->ending, kind);
    while (++lookup < end && (slot = find_slot(scanner, window, lookup, kind)));
    scanner->out = output.out;
    scanner->owes_opener = output.owes_opener;
    scanner->findings.line_ends = output.line_ends;
    return (size_t)(lookup - window->lookups);
}

ALWAYS_INLINE void take_fields(struct scanner *scanner, struct text text,
                               fields_finder *find_fields, enum tokenizer_kind kind)
{
    struct window window;
    size_t start_count = find_fields(text, window.starts);
    if (start_count < 2) { /* one long field, or the text's last */
        scan(scanner, text.bytes + text.length, kind);
        return;
    }
    window.bytes = text.bytes;
    window.count = start_count - 1;
    prepare_lookups(&window, &scanner->table, kind);
    if (window.starts[0])
        scan(scanner, text.bytes + window.starts[0], kind);
    for (size_t i = 0; (i = take_known(scanner, &window, i, kind)) < window.count; i++) {
        scanner->cursor = text.bytes + window.starts[i];
        scan(scanner, text.bytes + window.starts[i + 1], kind);
    }
    scanner->cursor = text.bytes + window.starts[window.count];
}

bool window_read(struct scanner *scanner, enum tokenizer_kind kind, fields_finder *find_fields)
{
    struct text text = text_between(scanner->cursor, scanner->end);
    text.length = min_u64(text.length, WINDOW_BYTES);
    /* Room for every word that could start here, so that no slot moves and nothing fails. */
    if (!spellings_make_room(&scanner->table, text.length / 2 + 1,
                             RECORD_GROWTH * text.length + WORD_MAX_BYTES))
        return false;
    if (kind == TOKENIZER_WORDS) /* each kind gets its own copy of the loops */
        take_fields(scanner, text, find_fields, TOKENIZER_WORDS);
    else if (kind == TOKENIZER_WHITESPACE)
        take_fields(scanner, text, find_fields, TOKENIZER_WHITESPACE);
    else
        take_fields(scanner, text, find_fields, TOKENIZER_LEGACY);
    return true;
}
