#include "common/pack/writer.h"

#include "common/backoff/contexts.h"
#include "common/mapped_file.h"
#include "common/pack/draft.h"
#include "lib/model/hash_table.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    LEAST_SPOOL_BYTES = 16 << 10,
    /* Written in such steps, a file can be cached in huge pages, which make it faster to ask. */
    WRITE_BYTES = 2 << 20,
};

static void start_orders(struct draft *draft)
{
    for (unsigned i = 0; i < draft->order; i++) {
        struct draft_order *order = &draft->orders[i];
        uint64_t count = description_size(draft->description, i + 1).ngrams;
        if (count > UINT32_MAX)
            fail("a pack holds at most %u n-grams of one order; use --prune or --max-ngrams",
                 UINT32_MAX);
        order->probabilities.bits = draft->shape->probability_bits;
        order->weights.bits = i + 1 < draft->order ? draft->shape->backoff_bits : 0;
        order->stated = (struct pack_order){.count = (uint32_t)count,
                                            .probability_bits = (uint8_t)order->probabilities.bits,
                                            .backoff_bits = (uint8_t)order->weights.bits};
        order->sections = draft->sections + pack_section_count(i);
    }
}

static void note_numbers(struct draft *draft)
{
    const struct description *description = draft->description;
    for (word_id id = 1; id <= description->vocabulary.size; id++)
        if (id != description->vocabulary.start)
            quantizer_note(&draft->orders[0].probabilities, description->probabilities[id]);
    for (unsigned i = draft->first ? draft->first : 1; i <= draft->end && i < draft->order; i++) {
        struct context_reader *reader = context_reader_open(description, i + 1);
        for (const struct backoff_context *context; (context = context_reader_next(reader));) {
            quantizer_note(&draft->orders[i - 1].weights, context->weight);
            for (size_t j = 0; j < context->follower_count; j++)
                quantizer_note(&draft->orders[i].probabilities, context->followers[j].probability);
        }
        context_reader_close(reader);
    }
}

static void draft_scales(struct draft *draft)
{
    if (draft->shape->probability_bits != PACK_EXACT_BITS ||
        draft->shape->backoff_bits != PACK_EXACT_BITS)
        note_numbers(draft);
    for (unsigned i = draft->first; i < draft->end; i++) {
        struct draft_order *order = &draft->orders[i];
        quantizer_fit(&order->probabilities, FOR_PROBABILITIES,
                      &order->sections[SECTION_PROBABILITY_SCALE]);
        if (order->weights.bits)
            quantizer_fit(&order->weights,
                          draft->shape->layout == PACK_FAST ? FOR_WEIGHTS_FROM_CODE_1 : FOR_WEIGHTS,
                          &order->sections[SECTION_BACKOFF_SCALE]);
    }
}

static int compare_numbers(const void *a, const void *b)
{
    return (load_u32(a) > load_u32(b)) - (load_u32(a) < load_u32(b));
}

static void put_distinct(struct bit_spool *out, struct buffer *numbers)
{
    const size_t size = sizeof(uint32_t);
    qsort(buffer_reserve(numbers, 0) - numbers->length, numbers->length / size, size,
          compare_numbers);
    for (size_t at = 0; at < numbers->length; at += size)
        if (!at || compare_numbers(numbers->bytes + at - size, numbers->bytes + at))
            bit_spool_put_bytes(out, numbers->bytes + at, size);
    free(numbers->bytes);
}

static void append_number(struct buffer *numbers, uint32_t number)
{
    buffer_put(numbers, (struct text){(const char *)&number, sizeof number});
}

static void draft_barred_words(struct draft *draft)
{
    const struct vocabulary *vocabulary = &draft->description->vocabulary;
    struct buffer ids = {0}, hashes = {0};
    for (word_id id = 1; id <= vocabulary->size; id++)
        if (vocabulary_is_marker(vocabulary, id) || draft->description->flags[id] & WORD_OFFENSIVE)
            append_number(&ids, pack_word_of(id));
    for (size_t i = 0; i < draft->shape->barred_count; i++) {
        struct text word = draft->shape->barred_words[i];
        word_id id = vocabulary_find(vocabulary, word);
        if (id == NO_WORD)
            append_number(&hashes, (uint32_t)hash_of_text(word));
        else
            append_number(&ids, pack_word_of(id));
    }
    put_distinct(&draft->sections[SECTION_BARRED_IDS], &ids);
    put_distinct(&draft->sections[SECTION_BARRED_HASHES], &hashes);
}

enum draft_use {
    FOR_ITS_SIZE,
    FOR_ITS_BYTES
};

static struct draft *draft_create(const struct pack_shape *shape, unsigned order,
                                  struct pack_resources resources, enum draft_use use)
{
    struct draft *draft = allocate(1, sizeof *draft);
    draft->shape = shape;
    draft->order = draft->end = order;
    draft->sorting = (struct pack_resources){resources.memory_bytes / 2, resources.scratch_prefix};
    const unsigned section_count = pack_section_count(order);
    for (unsigned i = 0; i < section_count; i++) {
        draft->sections[i].limit_bytes =
            max_u64(LEAST_SPOOL_BYTES, resources.memory_bytes / 4 / section_count);
        if (use == FOR_ITS_BYTES)
            draft->sections[i].path = format_string("%s.section%u", resources.scratch_prefix, i);
    }
    return draft;
}

static struct draft *draft_of(const struct description *description, const struct pack_shape *shape,
                              struct pack_resources resources, enum draft_use use)
{
    struct draft *draft = draft_create(shape, description->settings.order, resources, use);
    draft->description = description;
    if (shape->only_order) {
        draft->first = shape->only_order - 1;
        draft->end = shape->only_order;
    }
    start_orders(draft);
    if (draft->first == 0) {
        const char *settings = description->settings.tokenizer;
        bit_spool_put_bytes(&draft->sections[SECTION_TEXT_SETTINGS], settings, strlen(settings));
        draft_dictionary(draft);
        draft_barred_words(draft);
    }
    draft_scales(draft);
    if (shape->layout == PACK_FAST)
        draft_hash_tables(draft);
    else
        draft_trie(draft);
    return draft;
}

static void draft_free(struct draft *draft)
{
    for (unsigned i = 0; i < draft->order; i++) {
        quantizer_free(&draft->orders[i].probabilities);
        quantizer_free(&draft->orders[i].weights);
    }
    for (unsigned i = 0; i < PACK_MOST_SECTIONS; i++)
        bit_spool_free(&draft->sections[i]);
    free(draft);
}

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
