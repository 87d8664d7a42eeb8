#include "common/input/formats/layout.h"

#include "common/input/compression.h"
#include "common/utf8.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum {
    GLANCE_BYTES = 4096
};

static const struct format text_format = {.name = "text", .title = "text"};
static const struct format parquet_format = {.name = "parquet", .title = "Parquet"};

static const struct format *const formats[] = {
    [FORMAT_TEXT] = &text_format,  [FORMAT_JSONL] = &jsonl_format,     [FORMAT_CSV] = &csv_format,
    [FORMAT_TSV] = &tsv_format,    [FORMAT_PARQUET] = &parquet_format, [FORMAT_WET] = &wet_format,
    [FORMAT_SRT] = &subrip_format,
};

enum input_format input_format_by_name(const char *name)
{
    struct text stem = compression_without_suffix(name);
    const char *dot = memrchr(stem.bytes, '.', stem.length);
    struct text suffix = text_between(dot ? dot + 1 : text_end(stem), text_end(stem));
    for (enum input_format format = 0; format < LENGTH_OF(formats); format++)
        if (line_is(suffix, formats[format]->name))
            return format;
    return line_is(suffix, "ndjson") ? FORMAT_JSONL
           : line_is(suffix, "json") ? FORMAT_JSON
                                     : FORMAT_TEXT;
}

enum input_format input_format_chosen(const struct input_settings *settings, const char *name)
{
    if (!settings->format)
        return input_format_by_name(name);
    for (enum input_format format = 0; format < LENGTH_OF(formats); format++)
        if (strcmp(settings->format, formats[format]->name) == 0)
            return format;
    fail_usage("--input-format is '%s', but must be text, jsonl, csv, tsv, parquet, wet or srt",
               settings->format);
}

/* A table may have LFs inside its cells, and still end its rows in CR. */
static char find_newline(struct text head, enum input_format format)
{
    const char *lf = memchr(head.bytes, '\n', head.length);
    struct text first = text_between(head.bytes, lf ? lf : text_end(head));
    while (first.length > 0 && first.bytes[first.length - 1] == '\r')
        first.length--;
    return memchr(first.bytes, '\r', first.length) && (!lf || format == FORMAT_CSV) ? '\r' : '\n';
}

/* A first line too long to be judged gets the benefit of the doubt. */
static bool starts_with_object(struct text head, char newline)
{
    bool is_cut = head.length == FILE_HEAD_BYTES;
    struct text rest = line_trimmed(head), line = lines_take(&rest, newline);
    return text_starts_with(line, "{") && ((is_cut && rest.length == 0) || jsonl_is_object(line));
}

static enum input_format evident_format(struct input_layout layout, struct text head)
{
    if (starts_with_object(head, layout.newline))
        return FORMAT_JSONL;
    head.length = min_u64(head.length, GLANCE_BYTES);
    if (text_starts_with(line_trimmed(head), "WARC/1."))
        return FORMAT_WET;
    if (subrip_is_evident(head, layout.newline))
        return FORMAT_SRT;
    for (layout.format = FORMAT_TSV; layout.format >= FORMAT_CSV; layout.format--)
        if (table_is_evident(layout, head))
            return layout.format;
    return FORMAT_TEXT;
}

static char *doubt_text(const struct input_layout *layout, struct text head, bool is_named_json,
                        const char *field)
{
    const char *name = layout->name;
    enum input_format format = evident_format(*layout, head);
    struct text start = line_trimmed((struct text){head.bytes, min_u64(head.length, GLANCE_BYTES)});
    if (format != FORMAT_TEXT)
        return format_string("%s is read as plain text, but looks like %s; if it is, give "
                             "--input-format %s",
                             name, formats[format]->title, formats[format]->name);
    if (text_starts_with(start, "<") && memmem(start.bytes, start.length, "<mediawiki", 10))
        return format_string("%s is read as plain text, but looks like a MediaWiki dump; if it is, "
                             "use spillgram wiki",
                             name);
    if (is_named_json && start.length > 0)
        return format_string("%s is read as plain text, since its first line is not a whole JSON "
                             "object; jq -c '.[]' turns an array into JSON Lines, for "
                             "--input-format jsonl",
                             name);
    if (field && start.length > 0)
        return format_string("%s is read as plain text, which has no --field; name its format "
                             "with --input-format",
                             name);
    return NULL;
}

static void settle_table(struct input_layout *layout, struct text head, const char *field)
{
    if (table_find_column(layout, head, field))
        return;
    /* A header that has the column only as CSV leaves no doubt, whatever the file is called. */
    const enum input_format named = layout->format;
    layout->format = FORMAT_CSV;
    if (table_find_column(layout, head, field))
        return;
    layout->table.has_quotes = named == FORMAT_CSV;
    char *columns = table_list_columns(*layout, head);
    if (*columns && field)
        fail("%s has no column '%s'; its first row has %s; give --field one of these, or a number",
             layout->name, field, columns);
    if (*columns)
        layout->doubt = format_string("%s is read as plain text, since it has no column 'text' or "
                                      "'sentence'; its first row has %s; choose one with --field",
                                      layout->name, columns);
    layout->format = FORMAT_TEXT;
    layout->header_bytes = 0;
    free(columns);
}

/* As parquet.h says. */
static void settle_parquet(struct input_layout *layout)
{
    layout->newline = '\n';
    layout->table.separator = ',';
    layout->table.has_quotes = true;
    if (!layout->key.bytes)
        layout->format = FORMAT_CSV;
}

void layout_settle(struct input_layout *layout, struct text head,
                   const struct input_settings *settings)
{
    compression_refuse_archive(head, layout->name);
    if (head.length > 4 && text_starts_with(head, "PAR1") && (uint8_t)head.bytes[4] == 0x15)
        fail("%s is Parquet; give --input-format parquet", layout->name);
    layout->skips_bad = settings->skip_bad;
    if (layout->format == FORMAT_PARQUET) {
        settle_parquet(layout);
        return;
    }
    layout->newline = find_newline(head, layout->format);
    layout->key = text_of(settings->field ? settings->field : "text");
    const char *objection = layout->format == FORMAT_TEXT ? NULL : utf8_objection(head);
    if (objection)
        fail("%s is not UTF-8 text: %s; name its encoding with --encoding", layout->name,
             objection);
    bool is_named_json = layout->format == FORMAT_JSON;
    if (is_named_json)
        layout->format = starts_with_object(head, layout->newline) ? FORMAT_JSONL : FORMAT_TEXT;
    if (layout->format == FORMAT_CSV || layout->format == FORMAT_TSV)
        settle_table(layout, head, settings->field);
    else if (layout->format == FORMAT_TEXT && settings->is_corpus && !settings->format)
        layout->doubt = doubt_text(layout, head, is_named_json, settings->field);
}

bool layout_has_line_records(const struct input_layout *layout)
{
    return !formats[layout->format]->measure;
}

size_t layout_measure(const struct input_layout *layout, struct text bytes, bool are_last)
{
    if (!layout_has_line_records(layout))
        return formats[layout->format]->measure(layout, bytes, are_last);
    struct text line = lines_take(&bytes, layout->newline);
    return bytes.length > 0 || are_last ? line.length : 0;
}

struct extraction layout_extract(const struct input_layout *layout, struct text record, char *text)
{
    enum input_format format = layout->format == FORMAT_PARQUET ? FORMAT_JSONL : layout->format;
    return formats[format]->extract(layout, record, text);
}

void layout_reject(struct input_layout *layout, struct text record, uint64_t line,
                   const char *cause)
{
    if (layout->skips_bad) {
        layout->skipped_records++;
        uint_fast64_t first = layout->first_skipped_line;
        while ((first == 0 || line < first) &&
               !atomic_compare_exchange_weak(&layout->first_skipped_line, &first, line))
            continue;
        return;
    }
    char *explanation = layout->format == FORMAT_JSONL ? jsonl_explain(layout, record, cause)
                                                       : format_string("%s; mend it", cause);
    fail("%s, line %" PRIu64 ": malformed %s record: %s, or give --skip-bad to leave such records "
         "out",
         layout->name, line + lines_count(layout->before_slice, layout->newline),
         formats[layout->format]->title, explanation);
}
