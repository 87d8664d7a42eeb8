#include "common/lexicon/columns.h"

#include "common/fail.h"
#include "common/input/lines.h"
#include "common/lexicon/cells.h"

enum {
    SAMPLE_LINES = 1000,
    MAX_COLUMNS = 4,
    NO_COLUMN = MAX_COLUMNS,
};

struct layout {
    const char *separator; /* NULL for white space */
    size_t word_column, number_column;
    size_t heading_lines;
    bool has_named_columns, lacks_pronunciations;
};

struct row {
    struct text cells[MAX_COLUMNS + 1];
};

struct sample {
    struct text lines[SAMPLE_LINES];
    size_t count;
};

/* "#" alone or with its count is a word, as are #hashtags and ##pieces. */
static bool is_comment(struct text line)
{
    struct text rest = line, first = take_field(&rest);
    rest = without_blanks(rest);
    return text_starts_with(line, ";;; ") || text_equal(line, text_of(";;;")) ||
           (consists_of(first, "#") && rest.length && !is_whole_number(rest) &&
            text_end(first)[0] == ' ');
}

static bool next_line(struct word_collector *collector, struct text *line)
{
    while (word_collector_next_line(collector, line))
        if (!is_comment(*line))
            return true;
    return false;
}

static bool is_number(struct text cell)
{
    size_t digit = cell.length > 1 && is_one_of(cell.bytes[0], "+-.");
    return consists_of(cell, "0123456789+-.,eE%' \u00a0\u202f") &&
           is_one_of(cell.bytes[digit], "0123456789");
}

static struct text take_cell(struct text *line, const char *separator)
{
    if (!separator)
        return take_field(line);
    *line = without_blanks(*line);
    if (!text_starts_with(*line, "\""))
        return without_blanks(take_until(line, separator));
    take_until(line, "\"");
    struct text cell = take_until(line, "\"");
    take_until(line, separator);
    return cell;
}

static struct row split(struct text line, const char *separator)
{
    struct row row = {0};
    for (size_t column = 0; column < MAX_COLUMNS; column++)
        row.cells[column] = take_cell(&line, separator);
    return row;
}

/* Where words may hold commas, as "1,000" does, only a column of words beside one of numbers shows
 * a table. */
static bool separates(const char *separator, struct text line, enum tokenizer_kind kind)
{
    struct text rest = line, before = without_blanks(take_until(&rest, separator));
    struct row row = split(line, separator);
    if (!memchr(line.bytes, *separator, line.length) || memchr(before.bytes, '\t', before.length))
        return false;
    if (is_number(row.cells[0]) != is_number(row.cells[1]) && row.cells[1].length)
        return !is_number(take_field(&line)) || is_number(row.cells[0]);
    return kind != TOKENIZER_WHITESPACE && !memchr(before.bytes, ' ', before.length);
}

static const char *find_separator(const struct sample *sample, enum tokenizer_kind kind)
{
    static const char *const separators[] = {";", ",", "|"};
    for (size_t i = 0; i < LENGTH_OF(separators); i++) {
        size_t lines = 0;
        for (size_t line = 0; line < sample->count; line++)
            lines += separates(separators[i], sample->lines[line], kind);
        /* Half will do, if the rest can be a heading. */
        if (2 * lines + separates(separators[i], sample->lines[sample->count - 1], kind) >
            sample->count)
            return separators[i];
    }
    return NULL;
}

static bool is_quoted_tsv(struct text line, struct text another)
{
    return line.length > 3 && text_starts_with(line, "\"") && text_starts_with(another, "\"") &&
           memmem(line.bytes + 2, line.length - 2, "\"\t", 2);
}

static bool names_words(struct text cell)
{
    static const char *const names[] = {"word", "words", "token", "term", "lemma", "unigram"};
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        if (line_is(cell, names[i]))
            return true;
    return false;
}

/* A table with numbers starts at its first number. What stands above is a heading if its last line
 * has something else in the numbers' column. */
static void find_heading(const struct sample *sample, struct layout *layout)
{
    size_t first = 0;
    while (!is_number(split(sample->lines[first], layout->separator).cells[layout->number_column]))
        first++;
    for (size_t line = 0; line < first && !layout->has_named_columns; line++) {
        struct row row = split(sample->lines[line], layout->separator);
        if (!row.cells[layout->number_column].length)
            continue;
        layout->heading_lines = line + 1;
        for (size_t column = 0; column < MAX_COLUMNS; column++)
            if (names_words(row.cells[column])) {
                layout->has_named_columns = true;
                layout->word_column = layout->separator ? column : layout->word_column;
            }
    }
}

static struct layout find_layout(struct word_collector lines)
{
    struct sample sample = {.count = 0};
    while (sample.count < SAMPLE_LINES && next_line(&lines, &sample.lines[sample.count]))
        sample.count++;
    struct layout layout = {.number_column = NO_COLUMN};
    if (!sample.count)
        return layout;
    layout.separator = find_separator(&sample, lines.settings.kind);
    if (!layout.separator &&
        is_quoted_tsv(sample.lines[sample.count - 1], sample.lines[sample.count / 2]))
        layout.separator = "\t";
    size_t numbers[MAX_COLUMNS] = {0}, filled[MAX_COLUMNS] = {0};
    for (size_t line = 0; line < sample.count; line++) {
        struct row row = split(sample.lines[line], layout.separator);
        for (size_t column = 0; column < MAX_COLUMNS; column++) {
            numbers[column] += is_number(row.cells[column]);
            filled[column] += row.cells[column].length > 0;
        }
    }
    for (size_t column = MAX_COLUMNS; column-- > 0;) {
        if (2 * numbers[column] >= sample.count)
            layout.number_column = column;
        else if (2 * filled[column] >= sample.count)
            layout.word_column = column;
    }
    layout.lacks_pronunciations =
        !layout.separator && (2 * filled[1] < sample.count || layout.number_column == 1);
    if (layout.number_column != NO_COLUMN && layout.number_column != layout.word_column)
        find_heading(&sample, &layout);
    return layout;
}

/* A lexicon numbers a word's further pronunciations: READ(2). */
static struct text without_variant(struct text word)
{
    const char *open = word.length ? memrchr(word.bytes, '(', word.length) : NULL;
    if (open && open > word.bytes && text_end(word)[-1] == ')' &&
        is_whole_number(text_between(open + 1, text_end(word) - 1)))
        return text_between(word.bytes, open);
    return word;
}

static bool is_marker(struct text word)
{
    static const char *const markers[] = {"<s>", "</s>", "<unk>", "<skip>", "<eps>"};
    for (size_t i = 0; i < LENGTH_OF(markers); i++)
        if (line_is(word, markers[i]))
            return true;
    return false;
}

static struct text word_of(struct text line, const struct layout *layout, enum tokenizer_kind kind)
{
    struct row row = split(line, layout->separator);
    struct text second = row.cells[1];
    if (!second.length && !row.cells[2].length)
        return kind == TOKENIZER_WHITESPACE ? row.cells[0] : without_variant(row.cells[0]);
    /* In a list without pronunciations, "New York" is a phrase and must not stand for "New". */
    if (layout->lacks_pronunciations && second.bytes[-1] == ' ' && !is_number(second) &&
        !consists_of(second, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"))
        return take_until(&line, "\t");
    return without_variant(row.cells[layout->word_column]);
}

void columns_add_words(struct word_collector *collector)
{
    const struct layout layout = find_layout(*collector);
    struct text line;
    for (size_t skipped = 0; skipped < layout.heading_lines; skipped++)
        next_line(collector, &line);
    if (layout.heading_lines && !layout.has_named_columns)
        warning("%s, up to line %zu, is left out as a heading: it lacks the number that the other "
                "lines have",
                collector->name, collector->line_number);
    while (next_line(collector, &line)) {
        struct text word = word_of(line, &layout, collector->settings.kind);
        if (word.length && !is_marker(word))
            word_collector_add(collector, word);
    }
}

static bool has_tabs(struct word_collector lines)
{
    size_t count = 0, with_tabs = 0;
    for (struct text line; count < SAMPLE_LINES && next_line(&lines, &line); count++)
        with_tabs += memchr(line.bytes, '\t', line.length) != NULL;
    return 2 * with_tabs > count;
}

void columns_add_cells(struct word_collector *collector)
{
    const struct layout layout = find_layout(*collector);
    const char *separator = layout.separator ? layout.separator : "\t";
    const bool is_table = layout.separator || has_tabs(*collector);
    struct text line;
    for (bool is_first = true; word_collector_next_line(collector, &line); is_first = false) {
        const struct text cell = split(line, separator).cells[is_table ? layout.word_column : 0];
        const bool is_quoted = cell.length + 2 == line.length && text_starts_with(line, "\"");
        const bool is_heading =
            layout.has_named_columns || (layout.number_column == NO_COLUMN && names_words(cell));
        if (collector->settings.kind == TOKENIZER_WHITESPACE || !(is_table || is_quoted))
            word_collector_add(collector, line);
        else if (!(is_table && is_first && is_heading))
            word_collector_add(collector, cell.length ? cell : line);
    }
}
