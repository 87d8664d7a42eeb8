#include "common/pack/writer.h"

#include "common/mapped_file.h"
#include "common/pack/draft.h"
#include "lib/model/hash_table.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    /* Written in such steps, a file can be cached in huge pages, which make it faster to ask. */
    WRITE_BYTES = 2 << 20,
};

/* Returns the size of the whole pack. */
static uint64_t place_sections(const struct draft *draft, uint64_t ends[PACK_MOST_SECTIONS])
{
    uint64_t end = pack_header_bytes(draft->order);
    for (unsigned i = 0; i < pack_section_count(draft->order); i++)
        end = ends[i] =
            pack_section_start(draft->shape->layout, end) + bit_spool_bytes(&draft->sections[i]);
    return end + PACK_CHECKSUM_BYTES;
}

/* Bytes gather in memory, and go on to the file if there is one. */
struct destination {
    struct output_file *file;
    struct buffer memory;
    uint64_t length;
    XXH64_state_t *checksum;
};

static void deliver(void *destination, struct text piece)
{
    struct destination *to = destination;
    XXH64_update(to->checksum, piece.bytes, piece.length);
    to->length += piece.length;
    while (to->file && to->memory.length + piece.length >= WRITE_BYTES) {
        const char *rest = piece.bytes + (WRITE_BYTES - to->memory.length);
        buffer_put_range(&to->memory, piece.bytes, rest);
        output_file_write(to->file, to->memory.bytes, WRITE_BYTES);
        to->memory.length = 0;
        piece = text_between(rest, text_end(piece));
    }
    buffer_put(&to->memory, piece);
}

static void deliver_bytes(struct destination *to, const void *bytes, size_t length)
{
    deliver(to, (struct text){bytes, length});
}

/* Frees the draft. */
static void deliver_draft(struct draft *draft, struct destination *to)
{
    static const char padding[BUCKET_BYTES];
    const struct pack_shape *shape = draft->shape;
    uint64_t ends[PACK_MOST_SECTIONS], size = place_sections(draft, ends);
    buffer_reserve(&to->memory, to->file ? WRITE_BYTES : size);
    if (!(to->checksum = XXH64_createState()))
        fail("out of memory");
    XXH64_reset(to->checksum, 0);

    struct pack_header header = {PACK_MAGIC, PACK_VERSION, (uint8_t)shape->layout,
                                 (uint8_t)draft->order,
                                 shape->shows_spellings ? PACK_SHOWS_SPELLINGS : 0};
    deliver_bytes(to, &header, sizeof header);
    for (unsigned i = 0; i < draft->order; i++)
        deliver_bytes(to, &draft->orders[i].stated, sizeof draft->orders[i].stated);
    deliver_bytes(to, ends, pack_section_count(draft->order) * sizeof *ends);
    for (unsigned i = 0; i < pack_section_count(draft->order); i++) {
        deliver_bytes(to, padding, pack_section_start(shape->layout, to->length) - to->length);
        bit_spool_replay(&draft->sections[i], deliver, to);
    }
    uint64_t checksum = XXH64_digest(to->checksum);
    deliver_bytes(to, &checksum, sizeof checksum);
    XXH64_freeState(to->checksum);
    draft_free(draft);
}

static uint64_t publish_draft(struct draft *draft, const char *path)
{
    struct destination to = {.file = output_file_create(path)};
    deliver_draft(draft, &to);
    output_file_write(to.file, to.memory.bytes, to.memory.length);
    output_file_commit(to.file);
    free(to.memory.bytes);
    return to.length;
}

uint64_t pack_write(const struct description *description, const struct pack_shape *shape,
                    struct pack_resources resources, const char *path)
{
    return publish_draft(draft_of(description, shape, resources, FOR_ITS_BYTES), path);
}

/* Copies the sections of the order at `place`, and returns the header that all parts share. */
static struct pack_header take_part(struct draft *draft, unsigned place, const char *path)
{
    struct mapped_file part = mapped_file_open(path);
    const size_t checked = part.length - PACK_CHECKSUM_BYTES;
    struct pack_header header;
    if (part.length < pack_header_bytes(draft->order) + PACK_CHECKSUM_BYTES ||
        XXH64(part.bytes, checked, 0) != load_u64(part.bytes + checked))
        fail_damaged(path, "its checksum is wrong");
    memcpy(&header, part.bytes, sizeof header);
    if (header.order != draft->order)
        fail("%s is one of %u parts, not of %u", path, header.order, draft->order);
    const char *orders = part.bytes + sizeof header;
    const char *ends = orders + draft->order * sizeof(struct pack_order);
    memcpy(&draft->orders[place].stated, orders + place * sizeof(struct pack_order),
           sizeof(struct pack_order));
    uint64_t end = pack_header_bytes(draft->order);
    for (unsigned i = 0; i < pack_section_count(draft->order); i++) {
        const uint64_t start = pack_section_start(header.layout, end);
        end = load_u64(ends + i * sizeof end);
        const unsigned owner =
            i < SHARED_SECTIONS ? 0 : (i - SHARED_SECTIONS) / SECTIONS_OF_AN_ORDER;
        if (start > end || end > checked || (start < end && owner != place))
            fail("%s is not the part for order %u", path, place + 1);
        bit_spool_put_bytes(&draft->sections[i], part.bytes + start, end - start);
    }
    mapped_file_close(&part);
    return header;
}

void pack_join(const struct string_list *parts, struct pack_resources resources, const char *path)
{
    struct pack_shape shape = {0};
    struct draft *draft = draft_create(&shape, (unsigned)parts->count, resources, FOR_ITS_BYTES);
    for (unsigned place = 0; place < draft->order; place++) {
        struct pack_header header = take_part(draft, place, parts->items[place]);
        shape.layout = header.layout;
        shape.shows_spellings = header.flags & PACK_SHOWS_SPELLINGS;
    }
    publish_draft(draft, path);
}

struct buffer pack_in_memory(const struct description *description, const struct pack_shape *shape,
                             struct pack_resources resources)
{
    struct destination to = {0};
    deliver_draft(draft_of(description, shape, resources, FOR_ITS_BYTES), &to);
    return to.memory;
}

uint64_t pack_size(const struct description *description, const struct pack_shape *shape,
                   struct pack_resources resources)
{
    struct draft *draft = draft_of(description, shape, resources, FOR_ITS_SIZE);
    uint64_t ends[PACK_MOST_SECTIONS], size = place_sections(draft, ends);
    draft_free(draft);
    return size;
}
