/* JSON Lines: one object on each line.
 *
 * Building each object with jansson would take longer than counting its text, so a line is checked
 * and its text unescaped in one pass, and jansson explains the lines that fail. As in jq and
 * Python, NaN and Infinity are values, and of two equal keys the last counts. As in jq, half of a
 * surrogate pair becomes U+FFFD. Invalid UTF-8 passes, for the tokenizer to report. */
#include "common/buffer.h"
#include "common/input/formats/format.h"

#include <jansson.h>
#include <stdlib.h>
#include <utf8proc.h>

enum {
    MAX_DEPTH = 2048, /* as in jansson */
    MAX_EXPLAINED_BYTES = 1 << 20,
    HIGH_SURROGATES = 0xd800,
    LOW_SURROGATES = 0xdc00,
    SURROGATE_BITS = 10,
    REPLACEMENT_CHARACTER = 0xfffd,
};

static const char NOT_JSON[] = "it is not a JSON object", NO_KEY[] = "no key",
                  NO_STRING[] = "no string";

typedef uint8_t sixteen_bytes __attribute__((vector_size(16)));
typedef uint64_t two_words __attribute__((vector_size(16)));

struct parser {
    const char *at, *end;
    char *spare; /* where strings are unescaped */
};

/* Copies up to a quote, a backslash or a control character. It may pass `end`. */
ALWAYS_INLINE size_t copy_ordinary_bytes(const char *from, const char *end, char *to)
{
    size_t length = 0;
    for (sixteen_bytes bytes; from + length < end; length += sizeof bytes) {
        memcpy(&bytes, from + length, sizeof bytes);
        memcpy(to + length, &bytes, sizeof bytes);
        two_words stops = (two_words)((bytes == '"') | (bytes == '\\') | (bytes < ' '));
        if (stops[0] | stops[1])
            return length + (size_t)(stops[0] ? __builtin_ctzll(stops[0]) / 8
                                              : 8 + __builtin_ctzll(stops[1]) / 8);
    }
    return length;
}

/* The number of the escape \uXXXX at `at`, or -1. */
ALWAYS_INLINE int32_t unicode_escape(const char *at, const char *end)
{
    static const uint8_t digits_plus_one[256] = {
        ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
        12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
    if (end - at < 6 || memcmp(at, "\\u", 2) != 0)
        return -1;
    uint32_t code = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        code |= (digits_plus_one[(uint8_t)at[2 + i]] - 1U) << (12 - 4 * i);
    return code <= 0xffff ? (int32_t)code : -1;
}

/* Returns the end of the escape, or NULL if it is none. */
ALWAYS_INLINE const char *unescape(const char *at, const char *end, char **to)
{
    static const char simple[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                     ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    int32_t code = unicode_escape(at, end);
    if (code < 0)
        return end - at >= 2 && (*(*to)++ = simple[(uint8_t)at[1]]) ? at + 2 : NULL;
    at += 6;
    if (UNLIKELY(code >> (SURROGATE_BITS + 1) == HIGH_SURROGATES >> (SURROGATE_BITS + 1))) {
        int32_t low = unicode_escape(at, end) - LOW_SURROGATES;
        bool is_pair = code < LOW_SURROGATES && low >= 0 && low < 1 << SURROGATE_BITS;
        code = is_pair ? 0x10000 + ((code - HIGH_SURROGATES) << SURROGATE_BITS) + low
                       : REPLACEMENT_CHARACTER;
        at += is_pair ? 6 : 0;
    }
    *to += utf8proc_encode_char(code, (uint8_t *)*to);
    return at;
}

/* Moves past white space, and then past the byte if it is there. */
static bool take(struct parser *parser, char byte)
{
    const char *at = parser->at;
    while (at < parser->end && (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n'))
        at++;
    bool found = at < parser->end && *at == byte;
    parser->at = at + found;
    return found;
}

/* After its opening quote. */
static bool read_string(struct parser *parser, char *to, struct text *string)
{
    const char *at = parser->at, *end = parser->end;
    string->bytes = to;
    do {
        size_t length = copy_ordinary_bytes(at, end, to);
        at += length;
        to += length;
        while (at < end && *at == '\\')
            if (!(at = unescape(at, end, &to)))
                return false;
    } while (at < end && *at != '"' && (uint8_t)*at >= ' ');
    string->length = (size_t)(to - string->bytes);
    parser->at = at + 1;
    return at < end && *at == '"';
}

static bool take_word(struct parser *parser, const char *word)
{
    bool found = text_starts_with(text_between(parser->at, parser->end), word);
    parser->at += found ? strlen(word) : 0;
    return found;
}

static bool take_digits(struct parser *parser)
{
    const char *start = parser->at;
    while (parser->at < parser->end && *parser->at >= '0' && *parser->at <= '9')
        parser->at++;
    return parser->at > start;
}

static bool take_number(struct parser *parser)
{
    take_word(parser, "-");
    if (!take_word(parser, "0") && !take_digits(parser))
        return take_word(parser, "Infinity");
    if (take_word(parser, ".") && !take_digits(parser))
        return false;
    if (!take_word(parser, "e") && !take_word(parser, "E"))
        return true;
    if (!take_word(parser, "+"))
        take_word(parser, "-");
    return take_digits(parser);
}

static bool read_key(struct parser *parser, struct text *key)
{
    return take(parser, '"') && read_string(parser, parser->spare, key) && take(parser, ':');
}

static bool skip_value(struct parser *parser, unsigned depth)
{
    struct text string;
    if (take(parser, '"'))
        return read_string(parser, parser->spare, &string);
    const bool is_object = take(parser, '{');
    if (!is_object && !take(parser, '['))
        return take_word(parser, "true") || take_word(parser, "false") ||
               take_word(parser, "null") || take_word(parser, "NaN") || take_number(parser);
    const char closer = "]}"[is_object];
    if (take(parser, closer))
        return true;
    do {
        if (depth == MAX_DEPTH || (is_object && !read_key(parser, &string)) ||
            !skip_value(parser, depth + 1))
            return false;
    } while (take(parser, ','));
    return take(parser, closer);
}

/* Any value of the key will do for Parquet, where only a row without text has no string. */
static struct extraction extract(const struct input_layout *layout, struct text record, char *text)
{
    record = line_trimmed(record);
    if (record.length == 0)
        return (struct extraction){.kind = RECORD_OTHER};
    struct parser parser = {record.bytes, text_end(record), text};
    struct extraction found = malformed(NO_KEY);
    if (!take(&parser, '{'))
        return malformed(NOT_JSON);
    for (bool is_first = true; !take(&parser, '}'); is_first = false) {
        struct text key, value;
        if ((!is_first && !take(&parser, ',')) || !read_key(&parser, &key))
            return malformed(NOT_JSON);
        bool is_wanted = text_equal(key, layout->key);
        if (is_wanted && take(&parser, '"')) {
            if (!read_string(&parser, text, &value))
                return malformed(NOT_JSON);
            found = (struct extraction){.kind = RECORD_TEXT, .length = value.length};
            parser.spare = text + value.length;
        } else if (!skip_value(&parser, 1)) {
            return malformed(NOT_JSON);
        } else if (is_wanted) {
            found = layout->format == FORMAT_PARQUET ? (struct extraction){.kind = RECORD_TEXT}
                                                     : malformed(NO_STRING);
        }
    }
    return parser.at == parser.end ? found : malformed(NOT_JSON);
}

const struct format jsonl_format = {"jsonl", "JSON Lines", NULL, extract};

bool jsonl_is_object(struct text line)
{
    char *spare = reallocate(NULL, line.length + sizeof(sixteen_bytes), 1);
    struct extraction found = extract(&(struct input_layout){.key = {"", 0}}, line, spare);
    free(spare);
    return found.kind != RECORD_OTHER && found.cause != NOT_JSON;
}

static char *list_keys(json_t *object)
{
    struct buffer list = {0};
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        column_list_add(&list, text_of(json_object_iter_key(at)));
    return (char *)buffer_text(&list).bytes;
}

char *jsonl_explain(const struct input_layout *layout, struct text record, const char *cause)
{
    record = line_trimmed(record);
    json_error_t error = {0};
    json_t *value = record.length > MAX_EXPLAINED_BYTES
                        ? NULL
                        : json_loadb(record.bytes, record.length,
                                     JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error);
    char *keys = list_keys(value);
    const char *key = layout->key.bytes;
    char *explanation =
        cause == NO_KEY ? format_string("it has no key '%s'%s%s; name the text's key with --field",
                                        key, *keys ? ", only " : "", keys)
        : cause == NO_STRING ? format_string("the value of '%s' is not a string; mend it", key)
        : *error.text
            ? format_string("%s (column %d: %s); mend it", cause, error.column, error.text)
            : format_string("%s; mend it", cause);
    free(keys);
    json_decref(value);
    return explanation;
}
