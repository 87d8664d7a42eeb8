#include "jobs/stats/row.h"

static enum fault undouble_quotes(struct text quoted, struct row *row)
{
    row->name = (struct text){row->unquoted, 0};
    for (size_t at = 0; at < quoted.length; at += quoted.bytes[at] == '"' ? 2 : 1) {
        if (row->name.length == NAME_MAX_BYTES)
            return FAULT_LONG_NAME;
        row->unquoted[row->name.length++] = quoted.bytes[at];
    }
    return FAULT_NONE;
}

ALWAYS_INLINE enum fault set_name(struct field name, struct row *row)
{
    if (name.has_doubled_quotes)
        return undouble_quotes(name.text, row);
    row->name = name.text;
    if (!name.text.length)
        return FAULT_NO_NAME;
    return name.text.length > NAME_MAX_BYTES ? FAULT_LONG_NAME : FAULT_NONE;
}

static enum fault take_name(struct fields *fields, struct row *row)
{
    struct field name;
    return fields_take(fields, &name, false) ? set_name(name, row) : FAULT_QUOTES;
}

enum fault row_parse_name(struct text line, char separator, struct row *row)
{
    struct fields fields = fields_of(line, separator);
    return take_name(&fields, row);
}

enum fault row_parse_fields(struct text name, struct text value, const struct row_format *format,
                            struct row *row)
{
    struct fields names = fields_of(name, format->separator),
                  values = fields_of(value, format->separator);
    struct field name_field, value_field;
    if (!fields_take(&names, &name_field, true) || !fields_take(&values, &value_field, true))
        return FAULT_QUOTES;
    enum fault fault = set_name(name_field, row);
    return fault ? fault : number_parse(value_field.text, format->decimal, &row->value);
}

static enum fault parse_filled_line(struct text line, const struct row_format *format,
                                    struct row *row)
{
    struct field field, name = {0}, value = {0};
    size_t column = 0;
    for (struct fields fields = fields_of(line, format->separator);; fields.cursor++, column++) {
        if (!fields_take(&fields, &field, false))
            return FAULT_QUOTES;
        if (column == format->name_column)
            name = field;
        else if (column == format->value_column)
            value = field;
        else if (column >= format->most_columns && field.text.length)
            return format->most_columns == 2 ? FAULT_EXTRA_FIELD : FAULT_FIELD_COUNT;
        if (fields.cursor == fields.end)
            break;
    }
    if (column + 1 < format->least_columns)
        return column ? FAULT_FIELD_COUNT : FAULT_NO_SEPARATOR;
    enum fault fault = set_name(name, row);
    return fault ? fault : number_parse(value.text, format->decimal, &row->value);
}

enum fault row_parse(struct text line, const struct row_format *format, struct row *row)
{
    enum fault fault = parse_filled_line(line, format, row);
    return fault && line_is_blank(line, format->separator) ? FAULT_BLANK : fault;
}

bool row_is_label(struct text text, char separator)
{
    const char *cursor = text.bytes;
    struct fields fields = fields_of(text, separator);
    struct row row;
    return line_next(&cursor, fields.end).length == text.length &&
           take_name(&fields, &row) == FAULT_NONE && fields.cursor == fields.end - 1;
}
