#include "jobs/wiki/split.h"

#include "common/input/bzip2/decoder.h"
#include "common/mapped_file.h"
#include "common/progress.h"
#include "common/text_writer.h"
#include "jobs/wiki/dump_reader.h"
#include "jobs/wiki/piece_input.h"
#include "jobs/wiki/wikitext/marks.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    WANTED_PIECES = 16,
    MIN_PIECE_BYTES = 8 << 20,   /* of XML */
    MAX_PIECE_BYTES = 256 << 20, /* seconds of work */
    USUAL_BZIP2_RATIO = 4,
    START_BYTES = 1 << 20, /* of plain XML, in which the first page is looked for */
    GLANCE_BYTES = 4096,
    MAX_BLOCKS_PER_CUT = 8,
};

/* A place between two pages: `skip_bytes` into the bzip2 block, or at the byte, at `block.start`.
 */
struct cut {
    struct bzip2_block block;
    uint64_t skip_bytes;
};

struct splitter {
    struct text file;
    enum compression compression;
    struct bzip2_decoder *decoder;
    struct buffer decoded;
    struct text_writer plan;
};

static const char *find(struct text text, const char *wanted)
{
    return memmem(text.bytes, text.length, wanted, strlen(wanted));
}

/* Returns the first <page> that directly follows a </page>, or NULL. */
static const char *find_border(struct text xml)
{
    for (const char *at = xml.bytes; (at = find(text_between(at, text_end(xml)), "</page>"));) {
        at += strlen("</page>");
        while (at < text_end(xml) && (is_space(*at) || *at == '\n'))
            at++;
        if (text_end(xml) - at >= (ptrdiff_t)strlen("<page>") && starts_with(at, "<page>"))
            return at;
    }
    return NULL;
}

static struct text decoded_start(struct splitter *splitter)
{
    struct bzip2_block block;
    if (splitter->compression == COMPRESSION_PLAIN)
        return (struct text){splitter->file.bytes, min_u64(splitter->file.length, START_BYTES)};
    /* A multistream dump has its siteinfo in a stream of its own, so take two blocks. */
    struct buffer next = {0};
    uint64_t position = BZIP2_HEADER_BITS;
    for (int count = 0;
         count < 2 && bzip2_next_block(splitter->file, position, &block, NULL) == BZIP2_BLOCK &&
         bzip2_decode(splitter->decoder, splitter->file, &block, &next);
         count++, position = block.end)
        buffer_put(&splitter->decoded, buffer_text(&next));
    free(next.bytes);
    return buffer_text(&splitter->decoded);
}

/* Empty if the dump cannot be cut. */
static struct text find_prologue(struct splitter *splitter)
{
    struct text start = decoded_start(splitter);
    const char *page = find(start, "<page");
    return page && !find(start, "<!") ? text_between(start.bytes, page) : text_of("");
}

static bool find_plain_cut(const struct splitter *splitter, uint64_t offset, struct cut *cut)
{
    const char *border =
        find_border(text_between(splitter->file.bytes + offset, text_end(splitter->file)));
    if (border) {
        uint64_t position = 8 * (uint64_t)(border - splitter->file.bytes);
        *cut = (struct cut){{.start = position, .end = position}, 0};
    }
    return border;
}

static bool find_bzip2_cut(struct splitter *splitter, uint64_t offset, struct cut *cut)
{
    uint64_t position = bzip2_find_mark(splitter->file, 8 * offset);
    for (int tried = 0; tried < MAX_BLOCKS_PER_CUT && position != UINT64_MAX; tried++) {
        if (bzip2_next_block(splitter->file, position, &cut->block, NULL) != BZIP2_BLOCK ||
            !bzip2_decode(splitter->decoder, splitter->file, &cut->block, &splitter->decoded))
            return false;
        const char *border = find_border(buffer_text(&splitter->decoded));
        if (border) {
            cut->skip_bytes = (uint64_t)(border - splitter->decoded.bytes);
            return true;
        }
        position = cut->block.end;
    }
    return false;
}

/* `to` is NULL for the last piece. */
static void add_piece(struct splitter *splitter, const struct cut *from, const struct cut *to)
{
    bool is_first = from->block.end == 0;
    uint64_t offset = from->block.start / 8;
    uint64_t end = to ? (to->block.end + 7) / 8 : splitter->file.length;
    struct piece piece = {.is_first = is_first, .is_last = !to};
    if (splitter->compression == COMPRESSION_BZIP2) {
        piece.first_bit = is_first ? BZIP2_HEADER_BITS : from->block.start % 8;
        piece.skip_bytes = from->skip_bytes;
        piece.tail_bit = to ? to->block.start - 8 * offset : 0;
        piece.tail_bytes = to ? to->skip_bytes : 0;
    }
    char *word = piece_to_word(piece);
    char *line = format_string("%" PRIu64 " %" PRIu64 " %s\n", offset, end - offset, word);
    text_writer_put(&splitter->plan, text_of(line));
    free(line);
    free(word);
}

/* Returns the last cut. */
static struct cut add_inner_pieces(struct splitter *splitter, uint64_t piece_bytes)
{
    struct cut last = {0}, next;
    for (uint64_t offset = piece_bytes; offset + piece_bytes / 2 < splitter->file.length;
         offset += piece_bytes) {
        progress_report(offset, splitter->file.length);
        if (8 * offset <= last.block.start)
            continue;
        if (splitter->compression == COMPRESSION_BZIP2) {
            if (!find_bzip2_cut(splitter, offset, &next))
                continue;
        } else if (!find_plain_cut(splitter, offset, &next)) {
            break;
        }
        add_piece(splitter, &last, &next);
        last = next;
    }
    return last;
}

static uint64_t choose_piece_bytes(uint64_t dump_bytes, enum compression compression)
{
    uint64_t ratio = compression == COMPRESSION_PLAIN ? 1 : USUAL_BZIP2_RATIO;
    uint64_t count = min_u64(WANTED_PIECES, dump_bytes * ratio / MIN_PIECE_BYTES);
    count = count > 1 ? count & ~(uint64_t)1 : 1; /* even, to share out better */
    return min_u64(dump_bytes / count + 1, MAX_PIECE_BYTES / ratio);
}

static void ignore_page(void *context, const struct dump_page *page)
{
    (void)context, (void)page;
}

static bool take_first_bytes(void *reader, struct text xml)
{
    dump_reader_feed(reader, (struct text){xml.bytes, min_u64(xml.length, GLANCE_BYTES)});
    return false;
}

/* A stray file among the inputs should not wait for hours of work on the others to be named. */
static void refuse_other_file(struct slice dump, enum compression compression,
                              uint64_t memory_bytes)
{
    struct piece_input whole = {dump,
                                compression,
                                {.is_first = true, .is_last = true, .first_bit = BZIP2_HEADER_BITS},
                                memory_bytes};
    struct dump_reader *reader = dump_reader_create(ignore_page, NULL);
    piece_input_read(&whole, (struct byte_sink){take_first_bytes, reader},
                     &(struct bzip2_check){0});
    struct dump_outcome outcome = dump_reader_outcome(reader);
    dump_refuse_other_file(dump.name, &outcome);
    dump_reader_free(reader);
}

void wiki_split(struct slice dump, enum compression compression, uint64_t piece_bytes,
                uint64_t memory_bytes, const char *plan_path, const char *prologue_path)
{
    refuse_other_file(dump, compression, memory_bytes);
    struct mapped_file file = mapped_file_open_range(dump.path, dump.offset, dump.length);
    struct splitter splitter = {.file = {file.bytes, file.length},
                                .compression = compression,
                                .decoder = bzip2_decoder_create(),
                                .plan = text_writer_create(plan_path)};
    if (!piece_bytes)
        piece_bytes = choose_piece_bytes(file.length, compression);
    bool wants_cuts = (compression == COMPRESSION_PLAIN || compression == COMPRESSION_BZIP2) &&
                      file.length > piece_bytes;
    struct text prologue = wants_cuts ? find_prologue(&splitter) : text_of("");
    piece_write_prologue(prologue_path, prologue);

    text_writer_put(&splitter.plan, text_of("spillgram-wiki-plan 1\n"));
    struct cut last = prologue.length ? add_inner_pieces(&splitter, piece_bytes) : (struct cut){0};
    add_piece(&splitter, &last, NULL);
    text_writer_commit(&splitter.plan);
    free(splitter.decoded.bytes);
    bzip2_decoder_free(splitter.decoder);
    mapped_file_close(&file);
}
