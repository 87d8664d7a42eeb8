/* The map stage of `stats`: adds up the rows of some slices into one part. */
#include "common/facts.h"
#include "common/memory.h"
#include "common/options.h"
#include "mapper/stats/slice_reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* For buffers, the C library, and the huge pages that tables only begin to fill. */
static const uint64_t RESERVED_BYTES = 8 << 20;

struct settings {
    struct slice_list slices;
    const char *output, *delimiter;
    uint64_t memory_bytes;
    bool skip_bad, quiet;
};

static struct settings parse_settings(int argc, char **argv)
{
    struct settings settings = {.memory_bytes = 256 << 20};
    const struct option_spec options[] = {
        {"--slice PATH NAME OFFSET LENGTH", OPTION_SLICE, &settings.slices, REQUIRED,
         "whole lines to read; repeats"},
        {"--output FILE", OPTION_TEXT, &settings.output, REQUIRED, "the part, for stats-merge"},
        {"--delimiter CHAR", OPTION_TEXT, &settings.delimiter, OPTIONAL,
         "the separator (that of each file's first row)"},
        {"--skip-bad", OPTION_FLAG, &settings.skip_bad, OPTIONAL, "go on past bad rows"},
        {"--memory SIZE", OPTION_SIZE, &settings.memory_bytes, OPTIONAL,
         "memory to stay within (256M)"},
        {"--quiet", OPTION_FLAG, &settings.quiet, OPTIONAL, "print no note about header lines"},
    };
    const struct command_spec command = {
        .usage = "stats-count --slice PATH NAME OFFSET LENGTH... --output FILE [OPTION...]",
        .summary = "Adds up rows of name;value. Bad rows are recorded for stats-merge to report.",
        .example = "stats-count --slice rows.txt rows.txt 0 \"$(wc -c <rows.txt)\" --output part",
        .options = options,
        .option_count = LENGTH_OF(options),
    };
    options_parse(&command, argc, argv);
    return settings;
}

static void note_skipped_lines(const struct dialect *dialect, const char *name)
{
    char *excerpt = row_excerpt(dialect->last_skipped);
    fprintf(stderr, "spillgram: note: %s: skipped %" PRIu64 " line%s above the first row: %s'%s'\n",
            name, dialect->skipped_lines, dialect->skipped_lines == 1 ? "" : "s",
            dialect->skipped_lines == 1 ? "" : "the last is ", excerpt);
    free(excerpt);
}

static struct receipt read_slice(struct slice_reader *reader, const struct slice *slice,
                                 char separator, bool quiet)
{
    struct mapped_file file = mapped_file_open(slice->path);
    struct text text = {file.bytes, file.length};
    if (slice->offset > file.length || slice->length > file.length - slice->offset)
        fail("%s has shrunk since this run began; run the command again", slice->name);
    struct dialect dialect = dialect_detect(text, separator);
    if (slice->offset == 0) {
        dialect_require_text(text, slice->name);
        if (dialect.skipped_lines && !quiet)
            note_skipped_lines(&dialect, slice->name);
    }
    struct receipt receipt = slice_reader_read(reader, &file, &dialect, slice);
    mapped_file_close(&file);
    return receipt;
}

int main(int argc, char **argv)
{
    struct settings settings = parse_settings(argc, argv);
    char separator = 0;
    if (settings.delimiter)
        separator = dialect_parse_delimiter(settings.delimiter);
    struct block_writer part = block_writer_create(settings.output, &PART_FORMAT);
    struct slice_reader *reader =
        slice_reader_create(batch_reader_for(cpu_level()), settings.skip_bad, &part,
                            max_u64(settings.memory_bytes, RESERVED_BYTES) - RESERVED_BYTES);
    for (size_t i = 0; i < settings.slices.count; i++)
        reader->total_bytes += settings.slices.items[i].length;

    struct receipt *receipts = allocate(settings.slices.count, sizeof *receipts);
    size_t count = 0;
    for (; count < settings.slices.count && !slice_reader_has_stopped(reader); count++)
        receipts[count] =
            read_slice(reader, &settings.slices.items[count], separator, settings.quiet);
    facts_add_total("general_parser_lines", reader->general_lines);
    slice_reader_finish(reader);
    facts_add_total("runs", part.section_count);

    for (size_t i = 0; i < count; i++) {
        part_put_receipt(&part, &receipts[i]);
        receipt_free(&receipts[i]);
    }
    block_writer_end_section(&part);
    block_writer_commit(&part);
    facts_print();
    free(receipts);
    free(settings.slices.items);
    return EXIT_SUCCESS;
}
