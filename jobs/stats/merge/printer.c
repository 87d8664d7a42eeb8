#include "jobs/stats/merge/printer.h"

#include "common/fail.h"
#include "common/input/lines.h"
#include "common/json_escape.h"
#include "common/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

enum {
    MOST_BYTES_BESIDE_NAME = 4 * AMOUNT_TEXT_BYTES + 64,
};

struct print_format {
    const char *name;
    const char *opening, *before_first, *between, *after_last, *closing;
    char *(*put_name)(char *to, struct text name);
    const char *before_min, *before_mean, *before_max, *before_count, *after_count;
};

/* Such a name looks like its NFC twin, but is counted apart from it. */
static bool is_decomposed(struct text name)
{
    enum {
        FIRST_ACCENT_LEAD_BYTE = 0xcc /* of U+0300; everything below that is in NFC */
    };
    size_t at = 0;
    while (at < name.length && (unsigned char)name.bytes[at] < FIRST_ACCENT_LEAD_BYTE)
        at++;
    if (at == name.length)
        return false;
    utf8proc_uint8_t *composed = NULL;
    utf8proc_ssize_t length =
        utf8proc_map((const utf8proc_uint8_t *)name.bytes, (utf8proc_ssize_t)name.length, &composed,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    free(composed);
    return length >= 0 && (size_t)length < name.length;
}

static char *put_plain_name(char *to, struct text name)
{
    return mempcpy(to, name.bytes, name.length);
}

static bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

/* Whether the text starts as a backslash or an invalid byte is spelled in a key. */
static bool starts_with_spelled_byte(const char *at, const char *end)
{
    return end - at >= 4 && memcmp(at, "\\x", 2) == 0 && is_one_of(at[3], "0123456789ABCDEF") &&
           (is_one_of(at[2], "89ABCDEF") || memcmp(at + 2, "5C", 2) == 0);
}

/* An invalid byte is spelled out as \xE9, and so is a backslash that would pass for the start of
 * one. With U+FFFD, or without the second rule, different names would get the same key. */
static char *put_json_name(char *to, struct text name)
{
    *to++ = '"';
    for (const char *at = name.bytes, *end = text_end(name); at < end;) {
        const char *start = at;
        int32_t code = utf8_next(&at, end);
        if (code == UTF8_INVALID || starts_with_spelled_byte(start, end))
            to += snprintf(to, JSON_MOST_BYTES_PER_BYTE, "\\\\x%02X", (unsigned char)*start);
        else
            to = put_json_escaped(to, (struct text){start, (size_t)(at - start)});
    }
    *to++ = '"';
    return to;
}

static bool could_be_formula(struct text name)
{
    size_t at = 0;
    while (at + 1 < name.length && name.bytes[at] == ' ')
        at++;
    return is_one_of(name.bytes[at], "=+-@\t");
}

/* Semicolons and tabs are quoted too, because some spreadsheets split on them. */
static char *put_csv_name(char *to, struct text name)
{
    bool quoted = name.bytes[0] == ' ' || name.bytes[name.length - 1] == ' ';
    for (size_t at = 0; at < name.length && !quoted; at++)
        quoted = is_one_of(name.bytes[at], ",\";\t");
    if (quoted)
        *to++ = '"';
    if (could_be_formula(name))
        *to++ = '\'';
    for (size_t at = 0; at < name.length; at++) {
        if (name.bytes[at] == '"')
            *to++ = '"';
        *to++ = name.bytes[at];
    }
    if (quoted)
        *to++ = '"';
    return to;
}

static const struct print_format FORMATS[] = {
    {"1brc", "{", "", ", ", "", "}\n", put_plain_name, "=", "/", "/", NULL, NULL},
    {"json", "{", "\n", ",\n", "\n", "}\n", put_json_name,
     ":{\"min\":", ",\"mean\":", ",\"max\":", ",\"count\":", "}"},
    {"csv", "name,min,mean,max,count\n", "", "\n", "\n", "", put_csv_name, ",", ",", ",", ",", ""},
};

struct printer printer_create(const char *path, const char *format_name, unsigned places)
{
    const struct print_format *format = FORMATS;
    while (strcmp(format->name, format_name) != 0)
        if (++format == FORMATS + LENGTH_OF(FORMATS))
            fail_usage("--format takes 1brc, json or csv, not '%s'", format_name);
    struct printer printer = {text_writer_create(path), format, .places = places};
    text_writer_put(&printer.writer, text_of(format->opening));
    return printer;
}

void printer_add(void *context, const struct record *record)
{
    struct printer *printer = context;
    const struct print_format *format = printer->format;
    const struct tally *tally = &record->tally;
    char *to = text_writer_reserve(
        &printer->writer, record->name.length * JSON_MOST_BYTES_PER_BYTE + MOST_BYTES_BESIDE_NAME);
    to = stpcpy(to, printer->names ? format->between : format->before_first);
    to = format->put_name(to, record->name);
    to = amount_print(stpcpy(to, format->before_min), tally->min, printer->places);
    to = amount_print(stpcpy(to, format->before_mean), tally_mean(tally), printer->places);
    to = amount_print(stpcpy(to, format->before_max), tally->max, printer->places);
    if (format->before_count)
        to = stpcpy(put_decimal(stpcpy(to, format->before_count), tally->count),
                    format->after_count);
    printer->writer.cursor = to;
    printer->names++;
    printer->rows += tally->count;
    printer->invalid_names += utf8_count_invalid(record->name) > 0;
    printer->comment_names += record->name.length > 1 && memcmp(record->name.bytes, "# ", 2) == 0;
    printer->decomposed_names += is_decomposed(record->name);
    printer->has_total_row |= tally->count == 1 && (line_is(record->name, "total") ||
                                                    line_is(record->name, "grand total"));
    lookalikes_add(&printer->lookalikes, record->name);
}

void printer_commit(struct printer *printer)
{
    if (printer->names)
        text_writer_put(&printer->writer, text_of(printer->format->after_last));
    text_writer_put(&printer->writer, text_of(printer->format->closing));
    text_writer_commit(&printer->writer);
}
