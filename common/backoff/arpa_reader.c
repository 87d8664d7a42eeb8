#include "common/backoff/arpa_reader.h"

#include "common/backoff/builder.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum {
    MAX_LINES_ABOVE_DATA = 100000,
    MAX_NUMBER_BYTES = 63,
    EXACT_DIGITS = 15, /* that a double always holds */
    SHOWN_BYTES = 60,
};

/* Rounding leaves some toolkits' certainties a little above 1. */
#define LARGEST_LOG10_PROBABILITY 1e-3
#define LARGEST_LOG10_WEIGHT 38
#define SHOWN(text) (int)min_u64((text).length, SHOWN_BYTES), (text).bytes

void arpa_reader_fail(const struct arpa_reader *reader, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail("%s, line %" PRIu64 ": %s", reader->name, reader->line_number, cause);
}

/* As in KenLM, a form feed or a no-break space is part of a word. */
ALWAYS_INLINE bool is_blank(char byte)
{
    return (unsigned char)byte <= ' ' && (byte == ' ' || byte == '\t' || byte == '\r' || !byte);
}

ALWAYS_INLINE void skip_blanks(struct text *text)
{
    for (; text->length && is_blank(*text->bytes); text->length--)
        text->bytes++;
}

/* Passes over empty lines. Returns false at the end of the file. */
ALWAYS_INLINE bool read_line(struct arpa_reader *reader)
{
    if (reader->line_is_waiting) {
        reader->line_is_waiting = false;
        return true;
    }
    for (struct input_record record; input_next_record(reader->input, &record);) {
        reader->line_number = record.line;
        skip_blanks(&record.text);
        while (record.text.length && is_blank(text_end(record.text)[-1]))
            record.text.length--;
        reader->line = record.text;
        if (record.text.length)
            return true;
    }
    return false;
}

static void need_line(struct arpa_reader *reader)
{
    if (!read_line(reader))
        arpa_reader_fail(reader,
                         "the file ends before \\end\\, so it was cut short; get all of it");
}

/* In either letter case, and with the blanks after it. */
static bool take_keyword(struct text *text, const char *keyword)
{
    const size_t length = strlen(keyword);
    if (text->length < length || strncasecmp(text->bytes, keyword, length) != 0)
        return false;
    *text = text_between(text->bytes + length, text_end(*text));
    skip_blanks(text);
    return true;
}

static bool line_is(const struct arpa_reader *reader, const char *keyword)
{
    struct text rest = reader->line;
    return take_keyword(&rest, keyword) && rest.length == 0;
}

/* Appends at most EXACT_DIGITS digits to the number, and returns how many. */
ALWAYS_INLINE size_t take_digits(struct text *text, uint64_t *number)
{
    size_t count = 0;
    for (const size_t most = min_u64(text->length, EXACT_DIGITS);
         count < most && (unsigned)(text->bytes[count] - '0') < 10; count++)
        *number = *number * 10 + (unsigned)(text->bytes[count] - '0');
    *text = text_between(text->bytes + count, text_end(*text));
    return count;
}

static bool take_count(struct text *text, uint64_t *count)
{
    *count = 0;
    const bool found = take_digits(text, count) > 0;
    skip_blanks(text);
    return found;
}

static void find_header(struct arpa_reader *reader)
{
    while (read_line(reader) && reader->line_number <= MAX_LINES_ABOVE_DATA) {
        if (line_is(reader, "\\data\\"))
            return;
        if (line_is(reader, "iARPA") || take_keyword(&reader->line, "qARPA"))
            arpa_reader_fail(reader, "this is a private format of IRSTLM, not ARPA; convert it "
                                     "with compile-lm --text=yes");
        if (reader->line_number == 1 && take_keyword(&reader->line, "\x89SGM"))
            fail("%s is a pack, which is mapped and so cannot be compressed or piped; save it as a "
                 "plain file first",
                 reader->name);
        if (take_keyword(&reader->line, "mmap lm http"))
            fail("%s is a binary file of KenLM; give the ARPA file that it was built from",
                 reader->name);
    }
    fail("%s is no model: it is neither a pack nor an ARPA file, which has the line \\data\\ among "
         "its first %d",
         reader->name, MAX_LINES_ABOVE_DATA);
}

static void read_header(struct arpa_reader *reader)
{
    for (need_line(reader); *reader->line.bytes != '\\'; need_line(reader)) {
        struct text rest = reader->line;
        uint64_t order, size;
        if (!take_keyword(&rest, "ngram") || !take_count(&rest, &order) ||
            !take_keyword(&rest, "=") || !take_count(&rest, &size) || rest.length ||
            order != reader->order + 1)
            arpa_reader_fail(reader, "expected 'ngram %u=COUNT' or \\1-grams:, not '%.*s'",
                             reader->order + 1, SHOWN(reader->line));
        if (order > MAX_ORDER)
            arpa_reader_fail(reader, "the highest order that can be read is %d", MAX_ORDER);
        reader->sizes[++reader->order] = size;
    }
    if (reader->sizes[1] == 0)
        arpa_reader_fail(reader, "the header announces no words; expected 'ngram 1=COUNT' above");
    reader->line_is_waiting = true;
}

struct arpa_reader *arpa_reader_open(const char *path, const char *name)
{
    struct arpa_reader *reader = allocate(1, sizeof *reader);
    reader->settings.format = "text";
    reader->input =
        name ? input_open_as(path, name, &reader->settings) : input_open(path, &reader->settings);
    reader->name = input_name(reader->input);
    find_header(reader);
    read_header(reader);
    return reader;
}

void arpa_reader_close(struct arpa_reader *reader)
{
    input_close(reader->input);
    free(reader);
}

/* Exponents, -inf, many digits, and the decimal comma of a toolkit that ran in another locale. */
static double parse_rare_number(struct text field)
{
    char copy[MAX_NUMBER_BYTES + 1], *end;
    if (field.length > MAX_NUMBER_BYTES)
        return NAN;
    *(char *)mempcpy(copy, field.bytes, field.length) = '\0';
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    const double number = strtod(copy, &end);
    return *end || strpbrk(copy, "xX") ? NAN : number;
}

/* NAN for what is no number. */
ALWAYS_INLINE double parse_number(struct text field)
{
    static const double scales[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const bool is_negative = *field.bytes == '-';
    struct text rest = text_between(field.bytes + is_negative, text_end(field));
    uint64_t digits = 0;
    size_t whole = take_digits(&rest, &digits), decimals = 0;
    if (rest.length && *rest.bytes == '.') {
        rest = text_between(rest.bytes + 1, text_end(rest));
        decimals = take_digits(&rest, &digits);
    }
    if (UNLIKELY(rest.length || whole == 0 || whole + decimals > EXACT_DIGITS))
        return parse_rare_number(field);
    const double number = (double)(int64_t)digits / scales[decimals];
    return is_negative ? -number : number;
}

/* Empty at the end of the line. Looks at eight bytes at a time; the input's padding allows it. */
ALWAYS_INLINE struct text take_field(struct text *rest)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    const char *start = rest->bytes, *end = text_end(*rest), *at = start;
    while (at < end) {
        const uint64_t bytes = load_u64(at);
        const uint64_t low_bytes = (bytes - ones * (' ' + 1)) & ~bytes & ones * 0x80;
        at += low_bytes ? (unsigned)__builtin_ctzll(low_bytes) / 8 : 8;
        if (low_bytes && (at >= end || is_blank(*at)))
            break;
        at += low_bytes != 0;
    }
    at = at < end ? at : end;
    *rest = text_between(at, end);
    skip_blanks(rest);
    return text_between(start, at);
}

static _Noreturn void fail_at_entry(struct arpa_reader *reader, const char *cause)
{
    char shown[SHOWN_BYTES + 1];
    (void)snprintf(shown, sizeof shown, "%.*s", SHOWN(reader->line));
    const uint64_t line_number = reader->line_number;
    const bool is_last = !read_line(reader);
    reader->line_number = line_number;
    arpa_reader_fail(reader,
                     "%s in '%s'; a line of \\%u-grams: has a log10 probability, %u word%s, and "
                     "perhaps a log10 back-off weight",
                     is_last ? "the file was cut short" : cause, shown, reader->section,
                     reader->section, reader->section == 1 ? "" : "s");
}

ALWAYS_INLINE void parse_entry(struct arpa_reader *reader, struct arpa_entry *entry)
{
    struct text rest = reader->line;
    const double probability = parse_number(take_field(&rest));
    if (UNLIKELY(!(probability <= LARGEST_LOG10_PROBABILITY)))
        fail_at_entry(reader, isnan(probability) ? "the first field is no number"
                                                 : "the probability is above 1");
    entry->probability = probability_of_log10(probability < 0 ? probability : 0);
    const bool has_tabs = rest.length && rest.bytes[-1] == '\t';
    for (unsigned i = 0; i < reader->section; i++)
        entry->words[i] = take_field(&rest);
    if (UNLIKELY(entry->words[reader->section - 1].length == 0))
        fail_at_entry(reader, "there are too few words");
    entry->weight = 1;
    if (rest.length == 0)
        return;
    const bool is_spaced = rest.bytes[-1] == ' ';
    const double weight = parse_number(take_field(&rest));
    /* At the highest order a number after a space is a word rather than a weight. */
    if (UNLIKELY(rest.length || isnan(weight) ||
                 (has_tabs && is_spaced && weight > 0 && reader->section == reader->order)))
        fail_at_entry(reader, "there are too many words, or the back-off weight is no number,");
    if (UNLIKELY(weight > LARGEST_LOG10_WEIGHT))
        fail_at_entry(reader, "the back-off weight is above 10^38");
    entry->weight = probability_of_log10(weight);
}

/* An empty section may be left out. */
static void begin_section(struct arpa_reader *reader)
{
    need_line(reader);
    struct text rest = reader->line;
    uint64_t order;
    reader->section++;
    reader->entries_read = 0;
    reader->in_section = true;
    if (take_keyword(&rest, "\\") && take_count(&rest, &order) && order == reader->section &&
        take_keyword(&rest, "-grams") && take_keyword(&rest, ":") && rest.length == 0)
        return;
    if (reader->sizes[reader->section] > 0)
        arpa_reader_fail(reader, "expected \\%u-grams:, which the header announces, not '%.*s'",
                         reader->section, SHOWN(reader->line));
    reader->line_is_waiting = true;
}

/* Reading to the end also has the decompressor check its checksum. */
static void read_ending(struct arpa_reader *reader)
{
    if (!line_is(reader, "\\end\\"))
        arpa_reader_fail(reader,
                         "expected \\end\\, as the header announces no order above %u, not '%.*s'",
                         reader->order, SHOWN(reader->line));
    while (read_line(reader))
        if (line_is(reader, "\\data\\"))
            arpa_reader_fail(reader, "a second model starts here; give each a file of its own");
}

static void end_section(struct arpa_reader *reader)
{
    if (reader->entries_read != reader->sizes[reader->section])
        arpa_reader_fail(reader,
                         "\\%u-grams: ends here after %" PRIu64 " lines, but the header announces "
                         "%" PRIu64 "; the file is incomplete, or its header needs correcting",
                         reader->section, reader->entries_read, reader->sizes[reader->section]);
    reader->in_section = false;
    if (reader->section == reader->order)
        read_ending(reader);
    else
        reader->line_is_waiting = true;
}

bool arpa_reader_next(struct arpa_reader *reader, struct arpa_entry *entry)
{
    if (UNLIKELY(!reader->in_section))
        begin_section(reader);
    need_line(reader);
    if (UNLIKELY(*reader->line.bytes == '\\')) {
        end_section(reader);
        return false;
    }
    parse_entry(reader, entry);
    if (UNLIKELY(++reader->entries_read > reader->sizes[reader->section]))
        arpa_reader_fail(reader,
                         "\\%u-grams: has more lines than the %" PRIu64
                         " that the header announces; correct the header",
                         reader->section, reader->sizes[reader->section]);
    return true;
}
