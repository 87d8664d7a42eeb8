/* CSV and TSV. In CSV a cell that starts with a quote runs to the next lone one, over separators
 * and line ends, and two quotes in it are one. TSV has no quoting. */
#include "common/buffer.h"
#include "common/input/formats/format.h"
#include "common/utf8.h"

#include <stdlib.h>

enum {
    MAX_ROWS_ABOVE_HEADER = 20,
    JUDGED_ROWS = 50,
    MAX_LIST_BYTES = 400,
};

/* Prose is full of commas, so where two fit equally the earlier is the likelier. */
static const char CSV_SEPARATORS[] = "\t;,";

enum cell_end {
    AT_SEPARATOR,
    AT_LINE_END,
    AT_END_OF_BYTES,
    IN_OPEN_QUOTE,
    AFTER_STRAY_QUOTE,
};

struct row_reader {
    const struct input_layout *layout;
    const char *at, *end;
    const char *line_end; /* the next newline or `end`, unless it is before `at` */
    enum cell_end state;
    struct text cell; /* without its outer quotes */
    bool is_quoted;
};

static struct row_reader row_at(const struct input_layout *layout, struct text bytes)
{
    return (struct row_reader){layout, utf8_without_bom(bytes).bytes, text_end(bytes),
                               .state = AT_SEPARATOR};
}

static const char *find_closing_quote(const char *at, const char *end)
{
    while ((at = memchr(at, '"', (size_t)(end - at))) && end - at > 1 && at[1] == '"')
        at += 2;
    return at;
}

/* Returns false after the row's last cell, or at a fault. */
static bool next_cell(struct row_reader *row)
{
    if (row->state != AT_SEPARATOR)
        return false;
    const char *start = row->at, *rest = start;
    while (start < row->end && *start == ' ')
        start++;
    row->is_quoted = row->layout->table.has_quotes && start < row->end && *start == '"';
    if (row->is_quoted && !(rest = find_closing_quote(start + 1, row->end))) {
        row->state = IN_OPEN_QUOTE;
        return false;
    }
    if (!row->line_end || row->line_end < rest) {
        const char *newline = memchr(rest, row->layout->newline, (size_t)(row->end - rest));
        row->line_end = newline ? newline : row->end;
    }
    const char *stop = memchr(rest, row->layout->table.separator, (size_t)(row->line_end - rest));
    row->state = stop ? AT_SEPARATOR : row->line_end < row->end ? AT_LINE_END : AT_END_OF_BYTES;
    stop = stop ? stop : row->line_end;
    row->cell = row->is_quoted ? text_between(start + 1, rest)
                               : line_without_end(text_between(start, stop));
    row->at = stop + (stop < row->end);
    if (row->is_quoted && line_trimmed(text_between(rest + 1, stop)).length > 0)
        row->state = AFTER_STRAY_QUOTE;
    return row->state != AFTER_STRAY_QUOTE;
}

/* A row with a faulty quote is only its first line, so that the rows after it are not lost. */
static size_t measure_csv(const struct input_layout *layout, struct text bytes, bool are_last)
{
    struct text rest = bytes, line = lines_take(&rest, layout->newline);
    size_t line_length = rest.length > 0 || are_last ? line.length : 0;
    if (!memchr(line.bytes, '"', line.length))
        return line_length;
    struct row_reader row = row_at(layout, bytes);
    while (next_cell(&row))
        continue;
    if (!are_last && (row.state == IN_OPEN_QUOTE || row.at == row.end))
        return 0;
    return row.state >= IN_OPEN_QUOTE ? line_length : (size_t)(row.at - bytes.bytes);
}

static size_t copy_cell(const struct row_reader *row, char *to)
{
    size_t length = 0;
    for (struct text rest = row->cell; rest.length > 0;) {
        const char *quote = row->is_quoted ? memchr(rest.bytes, '"', rest.length) : NULL;
        size_t part = quote ? (size_t)(quote + 1 - rest.bytes) : rest.length;
        memcpy(to + length, rest.bytes, part);
        length += part;
        rest = text_between(rest.bytes + part + (quote != NULL), text_end(rest));
    }
    return length;
}

static bool opens_quote(struct text cell)
{
    return text_starts_with(cell, "\"") && lines_count(cell, '"') % 2 == 1;
}

static struct extraction extract(const struct input_layout *layout, struct text record, char *text)
{
    struct row_reader row = row_at(layout, record);
    size_t count = 0, filled_count = 0, length = 0;
    for (; next_cell(&row); count++) {
        if (count == layout->table.column)
            length = copy_cell(&row, text);
        if (row.is_quoted || line_trimmed(row.cell).length > 0)
            filled_count = count + 1;
    }
    if (row.state >= IN_OPEN_QUOTE)
        return malformed("a quoted cell is not closed before a separator or a line's end");
    if (filled_count == 0)
        return (struct extraction){.kind = RECORD_OTHER};
    if (count <= layout->table.column)
        return malformed("it ends before the text's column");
    if (!layout->table.has_quotes && count < layout->table.column_count && opens_quote(row.cell))
        return malformed(
            "a quoted cell goes on in the next line, which only --input-format csv reads");
    if (layout->table.column_count && filled_count > layout->table.column_count)
        return malformed("it has more cells than the header");
    return (struct extraction){.kind = RECORD_TEXT, .length = length};
}

const struct format csv_format = {"csv", "CSV", measure_csv, extract};
const struct format tsv_format = {"tsv", "TSV", NULL, extract};

int column_fit(struct text title, const char *field)
{
    return field ? line_is(title, field) + text_equal(title, text_of(field))
                 : line_is(title, "sentence") + 2 * line_is(title, "text");
}

void column_list_add(struct buffer *list, struct text title)
{
    if (list->length > MAX_LIST_BYTES)
        return;
    buffer_put(list, text_of(list->length ? ", '" : "'"));
    buffer_put(list, utf8_quotable_start(title));
    buffer_put(list, text_of(list->length > MAX_LIST_BYTES ? "'..." : "'"));
}

struct row_shape {
    size_t cells, filled_cells; /* none if it is malformed */
    size_t column;              /* the wanted one, or SIZE_MAX */
};

static struct row_shape take_row(const struct input_layout *layout, struct text *rows,
                                 const char *field)
{
    struct row_shape shape = {.column = SIZE_MAX};
    struct row_reader row = row_at(layout, *rows);
    for (int best_fit = 0; next_cell(&row); shape.cells++) {
        struct text name = line_trimmed(row.cell);
        int fit = column_fit(name, field);
        if (fit > best_fit) {
            best_fit = fit;
            shape.column = shape.cells;
        }
        shape.filled_cells += name.length > 0;
    }
    if (row.state < IN_OPEN_QUOTE) {
        *rows = text_between(row.at, row.end);
        return shape;
    }
    lines_take(rows, layout->newline);
    return (struct row_shape){.column = SIZE_MAX};
}

/* Rows above a header are titles only if they are narrower; else the "header" is a row of data. */
static bool find_header(struct input_layout *layout, struct text head, const char *field)
{
    struct text rows = head;
    for (size_t above = 0, widest = 0; above <= MAX_ROWS_ABOVE_HEADER && rows.length > 0; above++) {
        struct row_shape shape = take_row(layout, &rows, field);
        if (shape.column != SIZE_MAX && shape.filled_cells > widest) {
            layout->table.column = shape.column;
            layout->table.column_count = shape.cells;
            layout->header_bytes = head.length - rows.length;
            return true;
        }
        widest = max_u64(widest, shape.filled_cells);
    }
    return false;
}

/* The one that parts the most of the first rows. */
static void guess_separator(struct input_layout *layout, struct text head)
{
    char best = layout->table.has_quotes ? ',' : '\t';
    size_t best_rows = 0;
    for (const char *next = CSV_SEPARATORS; layout->table.has_quotes && *next; next++) {
        layout->table.separator = *next;
        size_t parted = 0, filled = 0;
        for (struct text rows = head; filled < JUDGED_ROWS && rows.length > 0;) {
            struct row_shape shape = take_row(layout, &rows, NULL);
            filled += shape.filled_cells > 0 || shape.cells == 0;
            parted += shape.filled_cells > 0 && shape.cells > max_u64(layout->table.column, 1);
        }
        if (parted > best_rows && 2 * parted > filled) {
            best = *next;
            best_rows = parted;
        }
    }
    layout->table.separator = best;
}

bool table_find_column(struct input_layout *layout, struct text head, const char *field)
{
    layout->table.has_quotes = layout->format == FORMAT_CSV;
    uint64_t number = column_number(field);
    if (number) {
        layout->table.column = number - 1;
        guess_separator(layout, head);
        return true;
    }
    char best = 0;
    size_t best_count = 0;
    for (const char *next = layout->table.has_quotes ? CSV_SEPARATORS : "\t"; *next; next++) {
        layout->table.separator = *next;
        if (find_header(layout, head, field) && layout->table.column_count > best_count) {
            best = *next;
            best_count = layout->table.column_count;
        }
    }
    layout->table.separator = best;
    if (!best || !find_header(layout, head, field))
        return false;
    /* A table of one column has nothing to part, so its commas are text. */
    if (best_count == 1 && layout->table.has_quotes)
        layout->table.separator = layout->newline;
    return true;
}

bool table_is_evident(struct input_layout layout, struct text head)
{
    struct text rows = head;
    if (!table_find_column(&layout, lines_take(&rows, layout.newline), NULL) || rows.length == 0)
        return false;
    size_t cells = take_row(&layout, &rows, NULL).cells;
    return cells > 1 && cells == layout.table.column_count;
}

char *table_list_columns(struct input_layout layout, struct text head)
{
    struct buffer list = {0};
    guess_separator(&layout, head);
    struct text rows = head = line_trimmed(head);
    struct row_reader row = row_at(&layout, head);
    /* A row with a faulty quote still has cells to show. */
    if (take_row(&layout, &rows, NULL).cells == 0)
        layout.table.has_quotes = false;
    while (head.length > 0 && next_cell(&row))
        column_list_add(&list, line_trimmed(row.cell));
    return (char *)buffer_text(&list).bytes;
}
