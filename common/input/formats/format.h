/* What the formats of docs/inputs.md have in common: each says where a record ends, and what its
 * text is. Both depend only on the layout and on the bytes from the record's start on, so a file
 * that is cut between records reads as it does whole. */
#ifndef COMMON_INPUT_FORMATS_FORMAT_H
#define COMMON_INPUT_FORMATS_FORMAT_H

#include "common/buffer.h"
#include "common/input/lines.h"

#include <stdatomic.h>

enum input_format {
    FORMAT_TEXT,
    FORMAT_JSONL,
    FORMAT_CSV,
    FORMAT_TSV,
    FORMAT_PARQUET,
    FORMAT_WET,
    FORMAT_SRT,
    FORMAT_JSON, /* only a name: its first line decides between JSON Lines and text */
};

/* How one file is read, as its name, the flags and its first FILE_HEAD_BYTES settle it. */
struct input_layout {
    enum input_format format;
    char newline;
    size_t header_bytes; /* before the first record */
    struct text key;     /* of JSON Lines */
    struct {
        char separator;
        bool has_quotes;
        size_t column;       /* from 0 */
        size_t column_count; /* 0 without a header */
    } table;
    char *doubt; /* a warning about the file, or NULL */

    const char *name;
    bool skips_bad;
    struct text before_slice; /* whose lines are counted only for a message */
    atomic_uint_fast64_t skipped_records, first_skipped_line;
};

struct extraction {
    enum {
        RECORD_TEXT,
        RECORD_OTHER, /* a blank line, or a record that is not meant to have text */
        RECORD_MALFORMED,
    } kind;
    size_t length;     /* of the text */
    const char *cause; /* of a malformed one */
};

struct format {
    const char *name, *title;
    /* The length of the first record, which may be malformed; at least 1. It is 0 if more bytes are
     * needed to tell, unless these are the last. NULL where a record is a line. */
    size_t (*measure)(const struct input_layout *layout, struct text bytes, bool are_last);
    /* Writes the text, which is no longer than the record. Both have a mapped file's padding. */
    struct extraction (*extract)(const struct input_layout *layout, struct text record, char *text);
};

extern const struct format jsonl_format, csv_format, tsv_format, wet_format, subrip_format;

static inline struct extraction malformed(const char *cause)
{
    return (struct extraction){RECORD_MALFORMED, 0, cause};
}

/* The number that --field is, from 1; or 0 if it is a name or NULL. */
static inline uint64_t column_number(const char *field)
{
    uint64_t number = field ? line_number(text_of(field)) : 0;
    return number == UINT64_MAX ? 0 : number;
}

/* How well a column's title fits --field, which may be NULL; 0 for not at all. */
int column_fit(struct text title, const char *field);
/* Adds the title to a list for a message. */
void column_list_add(struct buffer *list, struct text title);

/* Whether the line is one JSON object. */
bool jsonl_is_object(struct text line);
/* Says more than the cause does, in a string to free(). */
char *jsonl_explain(const struct input_layout *layout, struct text record, const char *cause);

/* Finds the separator, and the column that `field` names or numbers, which may be NULL. */
bool table_find_column(struct input_layout *layout, struct text head, const char *field);
/* Whether the first line is a header with a column of text, and the next ones have its shape. */
bool table_is_evident(struct input_layout layout, struct text head);
/* The first row's cells for a message, in a string to free(). */
char *table_list_columns(struct input_layout layout, struct text head);

/* Whether the text starts with a cue's number and times. */
bool subrip_is_evident(struct text head, char newline);

#endif
