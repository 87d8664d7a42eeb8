#include "jobs/wiki/piece_text.h"

#include "common/memory.h"

#include <stdlib.h>

static const struct block_format FORMAT = {"WTXT", 3};

enum section {
    SECTION_ARTICLES,
    SECTION_OUTCOME,
    SECTION_COUNT,
};

struct block_writer piece_text_create(const char *path)
{
    return block_writer_create(path, &FORMAT);
}

void piece_text_append(struct block_writer *writer, struct text prose, const struct holes *holes)
{
    block_writer_put_text(writer, prose);
    block_writer_put_number(writer, holes->count);
    for (size_t index = 0; index < holes->count; index++) {
        struct hole hole = holes->items[index];
        const char *before = prose.bytes + hole.offset;
        bool is_between_sentences = holes_follows_stop(prose.bytes, before - (before[-1] == ' '));
        block_writer_put_number(writer, hole.offset);
        block_writer_put_text(writer,
                              text_of(is_between_sentences ? "" : holes->names.bytes + hole.name));
    }
}

void piece_text_commit(struct block_writer *writer, const struct piece_outcome *outcome)
{
    block_writer_end_section(writer);
    block_writer_put_number(writer, outcome->is_first);
    block_writer_put_number(writer, outcome->is_last);
    block_writer_put_number(writer, outcome->dump.fault);
    block_writer_put_number(writer, outcome->dump.pages);
    block_writer_put_number(writer, outcome->dump.newlines);
    block_writer_put_number(writer, outcome->check.crc);
    block_writer_put_number(writer, outcome->check.blocks);
    block_writer_put_number(writer, outcome->check.needed_before);
    block_writer_put_number(writer, outcome->check.has_end);
    block_writer_put_number(writer, outcome->check.has_failed);
    block_writer_put_text(writer, outcome->dump_name);
    block_writer_put_text(writer, outcome->dump.cause);
    block_writer_put_text(writer, outcome->dump.last_title);
    block_writer_end_and_commit(writer);
}

static struct block_reader open_section(const char *path, enum section section)
{
    return block_reader_open(block_file_section(path, &FORMAT, section, SECTION_COUNT));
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

struct block_reader piece_text_open_articles(const char *path)
{
    return open_section(path, SECTION_ARTICLES);
}
