#include "jobs/wiki/join.h"

#include "common/memory.h"
#include "common/progress.h"
#include "common/task_report.h"
#include "jobs/wiki/piece_text.h"

#include <inttypes.h>
#include <stdlib.h>

/* One dump, as far as its pieces have been read. */
struct dump_tally {
    uint64_t pages, newlines;
    char *last_title;
    bool has_fault;
    struct bzip2_check check;
};

static char *describe_fault(const struct dump_outcome *piece, const struct dump_tally *dump)
{
    if (piece->fault == DUMP_CUT_SHORT)
        return format_string("the dump is cut short");
    if (piece->fault == DUMP_OVER_LIMIT)
        return format_string("%s", piece->cause.bytes);
    if (piece->fault == DUMP_BAD_COMPRESSION)
        return format_string("the compressed data is cut short or damaged");
    return format_string("the XML is malformed at line %" PRIu64 ": %s", dump->newlines + 1,
                         piece->cause.bytes);
}

static void report_fault(const struct piece_outcome *piece, const struct dump_tally *dump,
                         bool allow_partial)
{
    const char *name = piece->dump_name.bytes;
    dump_refuse_other_file(name, &piece->dump);
    char *fault = describe_fault(&piece->dump, dump);
    char *place = dump->pages
                      ? format_string("the last whole page is \"%.300s\" (page %" PRIu64 ")",
                                      dump->last_title, dump->pages)
                      : format_string("it has no whole page");
    if (!allow_partial)
        fail("%s: %s; %s; %s, or give --allow-partial to use the pages up to there", name, fault,
             place,
             piece->dump.fault == DUMP_OVER_LIMIT ? "remove the next page" : "download it again");
    task_report_add_warning("%s: %s; %s; the rest of this file is left out", name, fault, place);
    free(fault);
    free(place);
}

/* Nothing tells which block it was, so there is no place at which to stop. */
static void report_lost_block(const char *name, bool allow_partial)
{
    const char *fault = "the compressed data is damaged: by its CRC, a bzip2 stream has lost or "
                        "repeated a block";
    if (!allow_partial)
        fail("%s: %s; download it again, or give --allow-partial to use its pages as they are",
             name, fault);
    task_report_add_warning("%s: %s; its pages are used as they are", name, fault);
}

static void add_piece(struct dump_tally *dump, const struct dump_outcome *piece)
{
    dump->pages += piece->pages;
    dump->newlines += piece->newlines;
    dump->has_fault = piece->fault != DUMP_WHOLE;
    if (piece->pages) {
        free(dump->last_title);
        dump->last_title = format_string("%s", piece->last_title.bytes);
    }
    task_report_add_total("pages", piece->pages);
    task_report_add_total("articles", piece->articles);
}

/* Returns whether each piece counts. */
static bool *judge_pieces(struct string_list paths, bool allow_partial)
{
    bool *counts = allocate(paths.count, sizeof *counts);
    struct dump_tally dump = {0};
    for (size_t index = 0; index < paths.count; index++) {
        struct piece_outcome piece = piece_text_read_outcome(paths.items[index]);
        if (piece.is_first)
            dump = (struct dump_tally){.last_title = dump.last_title};
        counts[index] = !dump.has_fault;
        if (counts[index]) {
            add_piece(&dump, &piece.dump);
            bzip2_check_append(&dump.check, piece.check);
            if (dump.has_fault)
                report_fault(&piece, &dump, allow_partial);
            else if (piece.is_last && !bzip2_check_holds(&dump.check))
                report_lost_block(piece.dump_name.bytes, allow_partial);
        }
        piece_text_free_outcome(&piece);
    }
    free(dump.last_title);
    return counts;
}

void wiki_join(struct string_list piece_paths, bool allow_partial, const char *output_path)
{
    bool *counts = judge_pieces(piece_paths, allow_partial);
    struct output_file *output = output_file_create(output_path);
    for (size_t index = 0; index < piece_paths.count; index++) {
        progress_report(index, piece_paths.count);
        if (counts[index])
            piece_text_copy_prose(piece_paths.items[index], output);
    }
    task_report_add_total("clean_bytes", output->size_bytes);
    if (output->size_bytes == 0)
        task_report_add_warning(
            "the input has no article with any prose; a dump of pages-articles has");
    output_file_commit(output);
    free(counts);
}
