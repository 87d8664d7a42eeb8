#include "jobs/wiki/join.h"

#include "common/bit_set.h"
#include "common/progress.h"
#include "common/task_report.h"
#include "common/text_writer.h"
#include "jobs/wiki/hole_list.h"
#include "jobs/wiki/page_list.h"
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
}

/* Returns the pieces that count, and adds up their pages. */
static struct string_list judge_pieces(struct string_list paths, bool allow_partial,
                                       uint64_t *pages)
{
    struct string_list counted = {0};
    struct dump_tally dump = {0};
    for (size_t index = 0; index < paths.count; index++) {
        struct piece_outcome piece = piece_text_read_outcome(paths.items[index]);
        if (piece.is_first)
            dump = (struct dump_tally){.last_title = dump.last_title};
        if (!dump.has_fault) {
            string_list_add(&counted, paths.items[index]);
            *pages += piece.dump.pages;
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
    return counted;
}

struct joiner {
    uint64_t *outdated;
    uint64_t page_number, articles, text_bytes;
    struct text_writer text;
    struct hole_list holes;
};

static void read_article(struct joiner *joiner, struct block_reader *articles, bool is_kept)
{
    struct text prose = block_reader_get_text(articles);
    if (is_kept)
        text_writer_put(&joiner->text, prose);
    for (uint64_t holes = block_reader_get_number(articles); holes > 0; holes--) {
        uint64_t offset = block_reader_get_number(articles);
        struct text name = block_reader_get_text(articles);
        if (is_kept)
            hole_list_add(&joiner->holes, joiner->text_bytes + offset, name);
    }
    joiner->articles += is_kept;
    joiner->text_bytes += is_kept ? prose.length : 0;
}

static void copy_piece(struct joiner *joiner, const char *path)
{
    struct page_list pages = page_list_open(path);
    struct block_reader articles = piece_text_open_articles(path);
    for (struct page_stamp page; page_list_next(&pages, &page); joiner->page_number++)
        if (page.is_article)
            read_article(joiner, &articles, !bit_set_has(joiner->outdated, joiner->page_number));
    block_reader_close(&articles);
}

void wiki_join(const struct join_options *options)
{
    uint64_t pages = 0;
    struct string_list paths = judge_pieces(options->piece_paths, options->allow_partial, &pages);
    struct joiner joiner = {.outdated =
                                page_list_find_outdated(paths, pages, options->memory_bytes / 2),
                            .text = text_writer_create(options->text_path),
                            .holes = hole_list_create(options->holes_path)};
    for (size_t index = 0; index < paths.count; index++) {
        progress_report(index, paths.count);
        copy_piece(&joiner, paths.items[index]);
    }
    task_report_add_total("articles", joiner.articles);
    task_report_add_total("clean_bytes", joiner.text_bytes);
    if (joiner.text_bytes == 0)
        task_report_add_warning(
            "the input has no article with any prose; a dump of pages-articles has");
    hole_list_commit(&joiner.holes);
    text_writer_commit(&joiner.text);
    free(joiner.outdated);
    free(paths.items);
}
