#include "common/text/window.h"

#include "common/fail.h"
#include "common/text/icu_words.h"
#include "common/text/tokenizer.h"
#include "common/utf8.h"
#include "lib/text/stops.h"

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
    ENDING_INNER_STOP = ENDING_PUNCTUATION | ENDING_STOP,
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

ALWAYS_INLINE void prepare_lookups(struct window *window, const struct window_reader *reader,
                                   enum tokenizer_kind kind)
{
    const struct spelling_slot *slots = reader->table.slots;
    size_t slot_mask = reader->table.slot_mask;
    for (size_t i = 0, count = window->count; i < count; i++) {
        const uint8_t *end = (const uint8_t *)window->bytes + window->starts[i + 1];
        size_t ending = separator_endings[kind][end[-1]];
        if (kind != TOKENIZER_WHITESPACE)
            ending |= reader->punctuation_endings[end[-2]];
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

/* NULL if the field is not a known word that needs no rules. */
ALWAYS_INLINE const struct spelling_slot *find_slot(const struct window_reader *reader,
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
        spellings_probe(&reader->table, lookup->home, lookup->key, raw);
    return slot && !spellings_slot_needs_rules(slot) ? slot : NULL;
}

/* The rules of `words` must judge a stop inside a line, unless it stands between a word that is no
 * abbreviation and an ASCII capital. */
static bool is_sure_end(struct scanner *scanner, const struct window *window, size_t field)
{
    size_t ending = window->lookups[field].ending;
    char next = window->bytes[window->starts[field + 1]];
    return ending != ENDING_INNER_STOP ||
           (next >= 'A' && next <= 'Z' &&
            !spillgram_may_be_abbreviation(scanner,
                                           word_in_field(window, field, ending, TOKENIZER_WORDS)));
}

static inline void note_word_in(struct scanner *scanner, const struct window *window, size_t field)
{
    struct text word = word_in_field(window, field, 0, TOKENIZER_WORDS);
    scanner_note_word(scanner,
                      character_at(&scanner->source, word.bytes).traits & CHARACTER_CAPITAL);
}

/* Takes fields for as long as they are known words, and returns the first that is not. */
ALWAYS_INLINE size_t take_known(struct window_reader *reader, const struct window *window,
                                size_t field, enum tokenizer_kind kind)
{
    struct scanner *scanner = &reader->scanner;
    const struct lookup *lookup = window->lookups + field, *end = window->lookups + window->count;
    const struct spelling_slot *slot =
        lookup < end ? find_slot(reader, window, lookup, kind) : NULL;
    if (!slot)
        return field;
    if (kind == TOKENIZER_WORDS)
        scanner_pay_markers(scanner);
    struct output output = {scanner->out, scanner->owes_opener, scanner->findings.line_ends};
    size_t opening = field; /* the first field that is taken of the latest sentence */
    do {
        if (kind == TOKENIZER_WORDS && UNLIKELY(lookup->ending & ENDING_STOP)) {
            if (!is_sure_end(scanner, window, (size_t)(lookup - window->lookups)))
                break;
            scanner->first_word = FIRST_WORD_TO_COME;
            opening = (size_t)(lookup - window->lookups) + 1;
        }
        put_known(&output, spellings_slot_token(slot), lookup->ending, kind);
    } while (++lookup < end && (slot = find_slot(reader, window, lookup, kind)));
    scanner->out = output.out;
    scanner->owes_opener = output.owes_opener;
    scanner->findings.line_ends = output.line_ends;
    field = (size_t)(lookup - window->lookups);
    if (kind == TOKENIZER_WORDS && scanner->first_word == FIRST_WORD_TO_COME && opening < field)
        note_word_in(scanner, window, opening);
    return field;
}

ALWAYS_INLINE void take_fields(struct window_reader *reader, struct text text,
                               enum tokenizer_kind kind)
{
    struct scanner *scanner = &reader->scanner;
    struct window window;
    size_t start_count = reader->find_fields(text, window.starts);
    if (start_count < 2) { /* one long field, or the text's last */
        scanner_scan(scanner, text.bytes + text.length, kind);
        return;
    }
    window.bytes = text.bytes;
    window.count = start_count - 1;
    prepare_lookups(&window, reader, kind);
    /* The window before may have ended inside a field, of which the rules must see the rest. */
    size_t first = reader->is_inside_field;
    if (window.starts[first])
        scanner_scan(scanner, text.bytes + window.starts[first], kind);
    for (size_t i = first; (i = take_known(reader, &window, i, kind)) < window.count; i++) {
        scanner->cursor = text.bytes + window.starts[i];
        scanner_scan(scanner, text.bytes + window.starts[i + 1], kind);
    }
    scanner->cursor = text.bytes + window.starts[window.count];
}

HOT_LOOPS bool window_read(struct window_reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    size_t length = min_u64((size_t)(scanner->source.end - scanner->cursor), WINDOW_BYTES);
    struct text text = {scanner->cursor, length};
    /* Room for every word that could start here, so that no slot moves and nothing fails. */
    if (!spellings_make_room(&reader->table, length / 2 + ITEM_MAX_WORDS,
                             RECORD_GROWTH * length + WORD_MAX_BYTES))
        return false;
    if (scanner->kind == TOKENIZER_WORDS) /* each kind gets its own copy of the loops */
        take_fields(reader, text, TOKENIZER_WORDS);
    else if (scanner->kind == TOKENIZER_WHITESPACE)
        take_fields(reader, text, TOKENIZER_WHITESPACE);
    else
        take_fields(reader, text, TOKENIZER_LEGACY);
    reader->is_inside_field = !is_field_separator(scanner->cursor[-1]);
    return true;
}

/* NULL if it is too long for a word. */
static const struct spelling_slot *learn_word(struct window_reader *reader, struct text raw,
                                              unsigned flags)
{
    struct spelling spelling = {raw, raw, raw, flags & WORD_NEEDS_RULES};
    struct folded folded;
    if (reader->scanner.kind == TOKENIZER_WHITESPACE) {
        if (raw.length > WORD_MAX_BYTES)
            fail("%s: the word '%.*s...' has %zu bytes, and the limit is %d; split it, or use "
                 "--tokenizer words",
                 reader->name, (int)utf8_quotable_start(raw).length, raw.bytes, raw.length,
                 WORD_MAX_BYTES);
    } else if (flags & WORD_FOLDS || raw.length > WORD_MAX_CHARACTERS) {
        if (!spillgram_fold_word(&reader->scanner.source, raw, &folded))
            return NULL;
        spelling.normalized = folded.spelling;
        spelling.word = folded.word;
        if (raw.length > RUN_MAX_BYTES) { /* most of it vanishes */
            const struct spelling_slot *slot = spellings_find(&reader->table, folded.spelling);
            if (slot)
                return slot;
            spelling.raw = folded.spelling;
            spelling.needs_rules = true;
        }
    }
    return spellings_add(&reader->table, &spelling);
}

static uint32_t number_word(struct scanner *scanner, struct text raw, unsigned flags)
{
    struct window_reader *reader = (struct window_reader *)scanner;
    const struct spelling_slot *slot = spellings_find(&reader->table, raw);
    if (!slot)
        slot = learn_word(reader, raw, flags);
    return slot ? spellings_slot_token(slot) : TOKEN_SKIP;
}

void window_reader_init(struct window_reader *reader, const struct text_settings *settings,
                        size_t budget_bytes)
{
    spillgram_scanner_init(&reader->scanner, settings, number_word, icu_cut_words);
    reader->table = spellings_create(budget_bytes);
    reader->find_fields = fields_finder_for(cpu_level());
    for (int32_t byte = 0; byte < 0x80; byte++) /* a language may read one as something else */
        if (spillgram_character_read_as(&reader->scanner.source, byte) == byte)
            reader->punctuation_endings[byte] = punctuation_endings[byte];
}
