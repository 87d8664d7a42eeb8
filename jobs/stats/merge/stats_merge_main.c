/* The last stage of `stats`: reports bad rows, merges the parts and formats the result. */
#include "common/memory.h"
#include "common/options.h"
#include "common/task_report.h"
#include "jobs/stats/merge/printer.h"
#include "jobs/stats/merge/run_merge.h"
#include "jobs/stats/number.h"

#include <inttypes.h>
#include <stdlib.h>

/* What the parts that were opened so far add up to. */
struct inventory {
    struct block_section *runs;
    size_t run_count, run_capacity;
    uint64_t lines_before;  /* in the file of the next receipt, unless that starts a new one */
    unsigned mark_evidence; /* likewise */
    bool may_have_thousands;
    uint64_t bad_rows;
    char *first_bad_row, *file_with_both_marks;
};

static void end_file(struct inventory *inventory)
{
    inventory->may_have_thousands |= inventory->mark_evidence == (ASSUMES_POINT | SHOWS_NO_MARK);
    inventory->lines_before = inventory->mark_evidence = 0;
}

static void add_receipts(struct inventory *inventory, struct block_section section)
{
    struct block_reader reader = block_reader_open(section);
    for (struct receipt receipt; part_get_receipt(&reader, &receipt); receipt_free(&receipt)) {
        if (receipt.starts_file)
            end_file(inventory);
        inventory->mark_evidence |= receipt.mark_evidence;
        if (number_marks_conflict(inventory->mark_evidence) && !inventory->file_with_both_marks)
            inventory->file_with_both_marks = format_string("%s", receipt.file_name);
        if (receipt.has_open_quote)
            fail("%s, line %" PRIu64
                 ": %s; line breaks in quotes are read only if a file's first MiB has one",
                 receipt.file_name, inventory->lines_before + receipt.first_bad_line,
                 receipt.first_bad_cause);
        if (receipt.bad_rows && !inventory->bad_rows)
            inventory->first_bad_row = format_string(
                "%s, line %" PRIu64 ": %s", receipt.file_name,
                inventory->lines_before + receipt.first_bad_line, receipt.first_bad_cause);
        inventory->bad_rows += receipt.bad_rows;
        inventory->lines_before += receipt.lines;
    }
    block_reader_close(&reader);
}

static void add_part(struct inventory *inventory, const char *path)
{
    size_t count;
    struct block_section *sections = block_file_sections(path, &PART_FORMAT, &count);
    if (!count)
        fail_damaged(path, "it has no receipts");
    add_receipts(inventory, sections[--count]);
    inventory->runs = grow_array(inventory->runs, &inventory->run_capacity,
                                 inventory->run_count + count, sizeof *sections);
    memcpy(inventory->runs + inventory->run_count, sections, count * sizeof *sections);
    inventory->run_count += count;
    free(sections);
}

static void print_report(const struct inventory *inventory, const struct printer *printer)
{
    if (inventory->bad_rows)
        task_report_add_warning("skipped %" PRIu64 " bad row%s; the first is in %s",
                                inventory->bad_rows, inventory->bad_rows == 1 ? "" : "s",
                                inventory->first_bad_row);
    if (inventory->may_have_thousands)
        task_report_add_warning("values such as 1.250 stand among whole numbers, and were read as "
                                "1.25; if the point marks thousands, add --decimal-mark ,");
    if (printer->invalid_names)
        task_report_add_warning("%" PRIu64 " name%s not valid UTF-8; if the input is in another "
                                "encoding, name it with --encoding",
                                printer->invalid_names,
                                printer->invalid_names == 1 ? " is" : "s are");
    if (printer->decomposed_names)
        task_report_add_warning(
            "%" PRIu64 " name%s accents apart from their letters; names are compared "
            "byte for byte, so convert the input to NFC if it has both spellings",
            printer->decomposed_names, printer->decomposed_names == 1 ? " has" : "s have");
    else if (printer->lookalikes.example)
        task_report_add_warning(
            "'%s' differs from another name only in letter case, width or a last "
            "full stop; the two are counted apart",
            printer->lookalikes.example);
    if (printer->has_total_row)
        task_report_add_warning(
            "a row named Total was counted like any other; remove it if it sums up the table");
    if (printer->comment_names)
        task_report_add_warning(
            "a line that starts with '# ' but ends in a number was counted as a row; "
            "remove it if it is a comment");
    task_report_add_total("rows", printer->rows);
    task_report_add_total("names", printer->names);
    task_report_add_total("bad_rows", inventory->bad_rows);
    task_report_print();
}

int main(int argc, char **argv)
{
    struct string_list parts = {0};
    const char *output = NULL, *format = "1brc";
    uint64_t decimals = 1, memory_bytes = 256 << 20;
    bool skip_bad = false;
    const struct option_spec options[] = {
        {"--parts FILE...", OPTION_LIST, &parts, REQUIRED, "from stats-count, in input order"},
        {"--output FILE", OPTION_TEXT, &output, REQUIRED, "where the result goes"},
        {"--format NAME", OPTION_TEXT, &format, OPTIONAL, "1brc (the default), json or csv"},
        {"--decimals N", OPTION_NUMBER, &decimals, OPTIONAL, "places to print (1)"},
        {"--skip-bad", OPTION_FLAG, &skip_bad, OPTIONAL, "count bad rows instead of failing"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "memory to stay within (256M)"},
    };
    const struct command_spec command = {
        .usage = "stats-merge --parts FILE... --output FILE [OPTION...]",
        .summary = "Merges the parts of stats-count into the min, mean and max of each name.",
        .example = "stats-merge --parts parts/0 parts/1 --output stats.txt",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    options_check_range("--decimals", decimals, 0, AMOUNT_MOST_PRINTED_PLACES);

    struct inventory inventory = {0};
    for (size_t i = 0; i < parts.count; i++)
        add_part(&inventory, parts.items[i]);
    end_file(&inventory);
    if (inventory.bad_rows && !skip_bad)
        fail("%s; mend it, or add --skip-bad to skip such rows", inventory.first_bad_row);
    if (inventory.file_with_both_marks)
        fail(
            "%s has both points and commas as decimal marks, so its values such as 1.250 may be in "
            "the thousands or not; --decimal-mark , or --decimal-mark . settles it",
            inventory.file_with_both_marks);
    struct printer printer = printer_create(output, format, (unsigned)decimals);
    run_merge(inventory.runs, inventory.run_count, run_merge_fan_in(memory_bytes), output,
              printer_add, &printer);
    printer_commit(&printer);
    print_report(&inventory, &printer);
    lookalikes_free(&printer.lookalikes);
    free(inventory.runs);
    free(inventory.first_bad_row);
    free(parts.items);
    return EXIT_SUCCESS;
}
