#include "jobs/wiki/extract.h"

#include "common/task_report.h"
#include "jobs/wiki/page_list.h"
#include "jobs/wiki/piece_text.h"
#include "jobs/wiki/rules_file.h"
#include "jobs/wiki/wikitext/cleaner.h"

#include <stdlib.h>

struct extraction {
    struct dump_reader *reader;
    struct cleaner cleaner;
    struct text locale;
    struct buffer users_rules, prose;
    struct block_writer writer, pages;
    uint64_t xml_bytes;
    struct bzip2_check check;
};

static void take_page(void *context, const struct dump_page *page)
{
    struct extraction *extraction = context;
    struct cleaner *cleaner = &extraction->cleaner;
    page_list_append(&extraction->pages, &page->stamp);
    if (!page->stamp.is_article)
        return;
    if (cleaner->rules.count == 0)
        cleaner_set_language(cleaner,
                             text_equal(page->language, text_of("en")) ? extraction->locale
                                                                       : page->language,
                             buffer_text(&extraction->users_rules));
    extraction->prose.length = 0;
    cleaner_clean(cleaner, page->namespaces, page->title, page->wikitext, &extraction->prose);
    piece_text_append(&extraction->writer, buffer_text(&extraction->prose), &cleaner->holes);
}

static bool take_xml(void *context, struct text xml)
{
    struct extraction *extraction = context;
    extraction->xml_bytes += xml.length;
    return dump_reader_feed(extraction->reader, xml);
}

static struct dump_outcome read_piece(struct extraction *extraction,
                                      const struct piece_input *input, struct text prologue)
{
    struct dump_reader *reader = extraction->reader;
    dump_reader_feed(reader, prologue);
    uint64_t prologue_newlines = dump_reader_outcome(reader).newlines;
    bool is_sound =
        piece_input_read(input, (struct byte_sink){take_xml, extraction}, &extraction->check);
    if (is_sound && !input->piece.is_last)
        dump_reader_feed(reader, text_of("</mediawiki>"));
    dump_reader_finish(reader);

    struct dump_outcome outcome = dump_reader_outcome(reader);
    outcome.newlines -= prologue_newlines;
    if (!is_sound)
        outcome.fault = DUMP_BAD_COMPRESSION;
    return outcome;
}

void wiki_extract(const struct piece_input *input, const char *prologue_path,
                  const char *rules_path, const char *locale, const char *output_path)
{
    struct buffer prologue = {0};
    if (!input->piece.is_first)
        piece_read_prologue(prologue_path, &prologue);
    struct extraction extraction = {.locale = text_of(locale),
                                    .writer = piece_text_create(output_path),
                                    .pages = page_list_create(output_path)};
    if (rules_path)
        rules_file_read(rules_path, &extraction.users_rules);
    extraction.reader = dump_reader_create(take_page, &extraction);
    struct dump_outcome dump = read_piece(&extraction, input, buffer_text(&prologue));
    struct piece_outcome outcome = {input->piece.is_first, input->piece.is_last,
                                    text_of(input->slice.name), dump, extraction.check};
    block_writer_end_and_commit(&extraction.pages);
    piece_text_commit(&extraction.writer, &outcome);
    task_report_add_total("xml_bytes", extraction.xml_bytes);
    dump_reader_free(extraction.reader);
    cleaner_free(&extraction.cleaner);
    free(extraction.prose.bytes);
    free(extraction.users_rules.bytes);
    free(prologue.bytes);
}
