#include "jobs/wiki/piece.h"

#include "common/block_file.h"

#include <inttypes.h>
#include <stdlib.h>

/* One section, which holds the prologue as one text. */
static const struct block_format PROLOGUE_FORMAT = {"WPRO", 1};

char *piece_to_word(struct piece piece)
{
    return format_string("%d,%d,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, piece.is_first,
                         piece.is_last, piece.first_bit, piece.skip_bytes, piece.tail_bit,
                         piece.tail_bytes);
}

struct piece piece_from_word(const char *word)
{
    uint64_t fields[6];
    const char *at = word;
    for (size_t index = 0; index < LENGTH_OF(fields); index++) {
        char *end;
        fields[index] = strtoull(at, &end, 10);
        if (end == at || *end != (index + 1 < LENGTH_OF(fields) ? ',' : '\0'))
            fail_usage("'%s' is not a piece from a plan of wiki-split", word);
        at = end + 1;
    }
    return (struct piece){fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]};
}

void piece_write_prologue(const char *path, struct text prologue)
{
    struct block_writer writer = block_writer_create(path, &PROLOGUE_FORMAT);
    block_writer_put_text(&writer, prologue);
    block_writer_end_and_commit(&writer);
}

void piece_read_prologue(const char *path, struct buffer *prologue)
{
    struct block_reader reader = block_reader_open(block_file_only_section(path, &PROLOGUE_FORMAT));
    buffer_put(prologue, block_reader_get_text(&reader));
    block_reader_close(&reader);
}
