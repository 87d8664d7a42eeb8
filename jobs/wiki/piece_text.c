#include "jobs/wiki/piece_text.h"

#include "common/memory.h"

#include <stdlib.h>

static const struct block_format FORMAT = {"WTXT", 2};

enum section {
    SECTION_PROSE,
    SECTION_OUTCOME,
    SECTION_COUNT,
};

struct block_writer piece_text_create(const char *path)
{
    return block_writer_create(path, &FORMAT);
}

void piece_text_append(struct block_writer *writer, struct text prose)
{
    block_writer_put_text(writer, prose);
}

void piece_text_commit(struct block_writer *writer, const struct piece_outcome *outcome)
{
    block_writer_end_section(writer);
    block_writer_put_number(writer, outcome->is_first);
    block_writer_put_number(writer, outcome->is_last);
    block_writer_put_number(writer, outcome->dump.fault);
    block_writer_put_number(writer, outcome->dump.pages);
    block_writer_put_number(writer, outcome->dump.articles);
    block_writer_put_number(writer, outcome->dump.newlines);
    block_writer_put_number(writer, outcome->check.crc);
    block_writer_put_number(writer, outcome->check.blocks);
    block_writer_put_number(writer, outcome->check.needed_before);
    block_writer_put_number(writer, outcome->check.has_end);
    block_writer_put_number(writer, outcome->check.has_failed);
    block_writer_put_text(writer, outcome->dump_name);
    block_writer_put_text(writer, outcome->dump.cause);
    block_writer_put_text(writer, outcome->dump.last_title);
    block_writer_end_section(writer);
    block_writer_commit(writer);
}

static struct block_reader open_section(const char *path, enum section section)
{
    size_t count;
    struct block_section *sections = block_file_sections(path, &FORMAT, &count);
    if (count != SECTION_COUNT)
        fail_damaged(path, "it is not two sections");
    struct block_reader reader = block_reader_open(sections[section]);
    free(sections);
    return reader;
}

static struct text read_copy(struct block_reader *reader)
{
    struct text text = block_reader_get_text(reader);
    return text_of(format_string("%.*s", (int)text.length, text.bytes));
}

struct piece_outcome piece_text_read_outcome(const char *path)
{
    struct block_reader reader = open_section(path, SECTION_OUTCOME);
    struct piece_outcome outcome;
    outcome.is_first = block_reader_get_number(&reader);
    outcome.is_last = block_reader_get_number(&reader);
    outcome.dump.fault = (enum dump_fault)block_reader_get_number(&reader);
    outcome.dump.pages = block_reader_get_number(&reader);
    outcome.dump.articles = block_reader_get_number(&reader);
    outcome.dump.newlines = block_reader_get_number(&reader);
    outcome.check.crc = (uint32_t)block_reader_get_number(&reader);
    outcome.check.blocks = (uint32_t)block_reader_get_number(&reader);
    outcome.check.needed_before = (uint32_t)block_reader_get_number(&reader);
    outcome.check.has_end = block_reader_get_number(&reader);
    outcome.check.has_failed = block_reader_get_number(&reader);
    outcome.dump_name = read_copy(&reader);
    outcome.dump.cause = read_copy(&reader);
    outcome.dump.last_title = read_copy(&reader);
    block_reader_close(&reader);
    return outcome;
}

void piece_text_free_outcome(struct piece_outcome *outcome)
{
    free((char *)outcome->dump_name.bytes);
    free((char *)outcome->dump.cause.bytes);
    free((char *)outcome->dump.last_title.bytes);
}

void piece_text_copy_prose(const char *path, struct output_file *output)
{
    struct block_reader reader = open_section(path, SECTION_PROSE);
    while (block_reader_has_record(&reader)) {
        struct text prose = block_reader_get_text(&reader);
        output_file_write(output, prose.bytes, prose.length);
    }
    block_reader_close(&reader);
}
