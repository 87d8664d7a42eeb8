/* The map stage of `stats`: adds up the rows of some slices into one part. */
#include "common/memory.h"
#include "common/options.h"
#include "common/task_report.h"
#include "jobs/stats/columns.h"
#include "jobs/stats/separator.h"
#include "jobs/stats/slice_reader.h"

#include <inttypes.h>
#include <stdlib.h>

/* For buffers, the C library, and the huge pages that tables only begin to fill. */
static const uint64_t RESERVED_BYTES = 8 << 20;

struct settings {
    struct slice_list slices;
    const char *output;
    struct dialect_flags flags;
    uint64_t memory_bytes;
    bool skip_bad;
};

static struct settings parse_settings(int argc, char **argv)
{
    struct settings settings = {.memory_bytes = 256 << 20};
    const char *delimiter = NULL, *mark = NULL;
    const struct option_spec options[] = {
        {"--slice PATH NAME OFFSET LENGTH", OPTION_SLICE, &settings.slices, REQUIRED,
         "whole lines to read; repeats"},
        {"--output FILE", OPTION_TEXT, &settings.output, REQUIRED, "the part, for stats-merge"},
        {"--delimiter CHAR", OPTION_TEXT, &delimiter, OPTIONAL,
         "the separator (that of each file's first row)"},
        {"--name-column C", OPTION_TEXT, &settings.flags.name_column, OPTIONAL,
         "by name, or by number from 1"},
        {"--value-column C", OPTION_TEXT, &settings.flags.value_column, OPTIONAL, "likewise"},
        {"--header", OPTION_FLAG, &settings.flags.has_header, OPTIONAL,
         "the first line is a header"},
        {"--decimal-mark MARK", OPTION_TEXT, &mark, OPTIONAL, "a point or a comma"},
        {"--skip-bad", OPTION_FLAG, &settings.skip_bad, OPTIONAL, "go on past bad rows"},
        {"--memory SIZE", OPTION_SIZE, &settings.memory_bytes, OPTIONAL,
         "memory to stay within (256M)"},
    };
    const struct command_spec command = {
        .usage = "stats-count --slice PATH NAME OFFSET LENGTH... --output FILE [OPTION...]",
        .summary = "Adds up rows of name;value. Bad rows are recorded for stats-merge to report.",
        .example = "stats-count --slice rows.txt rows.txt 0 \"$(wc -c <rows.txt)\" --output part",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    if (delimiter)
        settings.flags.separator = separator_parse(delimiter);
    if (mark && strcmp(mark, ".") != 0 && strcmp(mark, ",") != 0)
        fail_usage("--decimal-mark takes . or , and not '%s'", mark);
    if (mark)
        settings.flags.decimal_mark = mark[0];
    return settings;
}

static void note_skipped_lines(json_t *notes, const struct dialect *dialect, const char *name)
{
    bool is_one = dialect->skipped_lines == 1;
    char *excerpt = line_excerpt(dialect->last_skipped);
    char *note = format_string("%s: skipped %" PRIu64 " line%s above the first row: %s'%s'", name,
                               dialect->skipped_lines, is_one ? "" : "s",
                               is_one ? "" : "the last is ", excerpt);
    json_array_append_new(notes, json_string_lossy(note, strlen(note)));
    free(note);
    free(excerpt);
}

static void note_doubt(json_t *notes, const struct dialect *dialect, const char *name)
{
    char *excerpt = line_excerpt(dialect->first_row);
    char *note = format_string("%s: '%s' was counted as a row; if it is a header, add --header",
                               name, excerpt);
    if (dialect->doubt == STRONG_DOUBT)
        task_report_add_warning("%s", note);
    else
        json_array_append_new(notes, json_string_lossy(note, strlen(note)));
    free(note);
    free(excerpt);
}

static struct receipt read_slice(struct slice_reader *reader, const struct slice *slice,
                                 const struct dialect_flags *flags, json_t *notes)
{
    struct mapped_file file = mapped_file_open(slice->path);
    struct text text = {file.bytes, file.length};
    if (slice->offset > file.length || slice->length > file.length - slice->offset)
        fail("%s has shrunk since this run began; run the command again", slice->name);
    dialect_require_text(text, slice->name);
    struct dialect dialect = dialect_detect(text, flags);
    if (dialect.refusal)
        fail("%s: %s", slice->name, dialect.refusal);
    if (slice->offset == 0 && dialect.skipped_lines)
        note_skipped_lines(notes, &dialect, slice->name);
    if (slice->offset == 0 && dialect.doubt)
        note_doubt(notes, &dialect, slice->name);
    if (slice->offset == 0 && (column_number_is_other_heading(&dialect, flags->name_column) ||
                               column_number_is_other_heading(&dialect, flags->value_column)))
        task_report_add_warning(
            "%s has numbers as headers; a number in a flag counts the columns from 1", slice->name);
    struct slice rows = *slice;
    if (dialect.has_multiline_rows)
        rows.length = slice->offset == 0 ? file.length : 0;
    struct receipt receipt = slice_reader_read(reader, &file, &dialect, &rows);
    mapped_file_close(&file);
    return receipt;
}

int main(int argc, char **argv)
{
    struct settings settings = parse_settings(argc, argv);
    struct block_writer part = block_writer_create(settings.output, &PART_FORMAT);
    struct slice_reader *reader = slice_reader_create(
        batch_reader_for(cpu_level()), line_cutter_for(cpu_level()), settings.skip_bad, &part,
        max_u64(settings.memory_bytes, RESERVED_BYTES) - RESERVED_BYTES);
    for (size_t i = 0; i < settings.slices.count; i++)
        reader->total_bytes += settings.slices.items[i].length;

    struct receipt *receipts = allocate(settings.slices.count, sizeof *receipts);
    json_t *notes = json_array();
    size_t count = 0;
    for (; count < settings.slices.count && !slice_reader_has_stopped(reader); count++)
        receipts[count] = read_slice(reader, &settings.slices.items[count], &settings.flags, notes);
    task_report_set("notes", notes);
    task_report_add_total("general_parser_lines", reader->general_lines);
    slice_reader_finish(reader);
    task_report_add_total("runs", part.section_count);

    for (size_t i = 0; i < count; i++) {
        part_put_receipt(&part, &receipts[i]);
        receipt_free(&receipts[i]);
    }
    block_writer_end_and_commit(&part);
    task_report_print();
    free(receipts);
    free(settings.slices.items);
    return EXIT_SUCCESS;
}
