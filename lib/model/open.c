/* Checks a pack, and finds its sections. Only their sizes are checked here: the readers bound
 * whatever they find inside, so opening costs no more than the checksum. */
#include "lib/model/trie.h"
#include "lib/model/xxh64.h"

#include <stdlib.h>

static bool find_sections(const spillgram_model *model, struct section pack,
                          struct section sections[PACK_MOST_SECTIONS])
{
    unsigned count = pack_section_count(model->order);
    uint64_t end = pack_header_bytes(model->order);
    if (end > pack.length)
        return false;
    const uint8_t *ends = pack.bytes + (size_t)end - count * sizeof end;
    for (unsigned i = 0; i < count; i++) {
        uint64_t start = pack_section_start(model->layout, end);
        end = load_u64(ends + i * sizeof end);
        if (end < start || end > pack.length)
            return false;
        sections[i] = (struct section){pack.bytes + (size_t)start, (size_t)(end - start)};
    }
    return end == pack.length;
}

static bool open_scale(struct scale *scale, enum pack_layout layout, unsigned bits,
                       struct section floats)
{
    *scale = (struct scale){floats.bytes, UINT32_MAX, bits};
    if (bits == PACK_EXACT_BITS)
        return layout == PACK_SMALL;
    size_t count = floats.length / sizeof(float);
    scale->last_code = (uint32_t)count - 1;
    return bits >= PACK_LEAST_BITS && bits <= PACK_MOST_BITS && count > 0 && count <= 1u << bits;
}

static bool open_table(struct hash_table *table, struct section buckets)
{
    table->buckets = buckets.bytes;
    return buckets.length % BUCKET_BYTES == 0 &&
           buckets.length / BUCKET_BYTES >= table->home_count &&
           !bucket_is_full(table, buckets.bytes + buckets.length - BUCKET_BYTES);
}

static bool holds_items(struct section section, uint64_t count, uint64_t bits)
{
    return section.length == (count * bits + 7) / 8;
}

static uint64_t blocks_of(uint32_t count, unsigned shift)
{
    return ((uint64_t)count + (1u << shift) - 1) >> shift;
}

static bool open_trie_level(struct level *level, struct pack_order order, bool is_highest,
                            const struct section *sections)
{
    level->maxima = sections[SECTION_MAXIMA];
    if (!holds_items(level->values, level->count, order.probability_bits) ||
        !holds_items(level->maxima, blocks_of(level->count, MAXIMUM_SHIFT), order.probability_bits))
        return false;
    if (is_highest)
        return true;
    if (order.group_shift < GROUP_LEAST_SHIFT || order.group_shift > GROUP_MOST_SHIFT ||
        8 * order.offset_bytes > BITS_AT_ONCE)
        return false;
    level->directory = sections[SECTION_DIRECTORY];
    level->groups = sections[SECTION_GROUPS];
    level->group_shift = order.group_shift;
    level->offset_bits = 8u * order.offset_bytes;
    level->entry_bytes = (1u << order.group_shift) / 8 + order.offset_bytes;
    level->child_bits = bit_width(level[1].count);
    return holds_items(level->directory, blocks_of(level->count, order.group_shift),
                       8 * level->entry_bytes);
}

/* From the highest order down. */
static bool open_level(spillgram_model *model, unsigned index, struct pack_order order,
                       const struct section *sections)
{
    struct level *level = &model->levels[index];
    bool is_highest = index + 1 == model->order;
    level->count = order.count;
    level->values = sections[SECTION_VALUES];
    if (!open_scale(&level->probability, model->layout, order.probability_bits,
                    sections[SECTION_PROBABILITY_SCALE]) ||
        (!is_highest && !open_scale(&level->backoff, model->layout, order.backoff_bits,
                                    sections[SECTION_BACKOFF_SCALE])))
        return false;
    if (model->layout == PACK_SMALL)
        return open_trie_level(level, order, is_highest, sections);
    level->table = hash_table_for(index + 1, level->count,
                                  (level->probability.bits + level->backoff.bits + 7) / 8);
    return index ? open_table(&level->table, level->values)
                 : holds_items(level->values, level->count, 8 * level->table.value_bytes);
}

static bool open_words(spillgram_model *model, const struct section *sections)
{
    struct dictionary *dictionary = &model->dictionary;
    model->barred_ids = sections[SECTION_BARRED_IDS];
    model->barred_hashes = sections[SECTION_BARRED_HASHES];
    model->word_table = hash_table_for(1, model_word_count(model), sizeof(spillgram_word));
    if (!spillgram_dictionary_open(dictionary, model_word_count(model),
                                   sections[SECTION_WORD_CODES], sections[SECTION_WORD_STARTS],
                                   sections[SECTION_WORDS]) ||
        (model->layout == PACK_FAST &&
         !open_table(&model->word_table, sections[SECTION_WORD_TABLE])))
        return false;
    model->start = spillgram_dictionary_find(dictionary, text_of("<s>"));
    model->end = spillgram_dictionary_find(dictionary, text_of("</s>"));
    model->unknown = spillgram_dictionary_find(dictionary, text_of("<unk>"));
    model->skip = spillgram_dictionary_find(dictionary, text_of("<skip>"));
    if (model->skip == SPILLGRAM_NO_WORD)
        model->skip = model->unknown;
    return model->start != SPILLGRAM_NO_WORD && model->end != SPILLGRAM_NO_WORD &&
           model->unknown != SPILLGRAM_NO_WORD;
}

static spillgram_status open_parts(spillgram_model *model, struct section pack)
{
    struct section sections[PACK_MOST_SECTIONS] = {{0}};
    if (!find_sections(model, pack, sections))
        return SPILLGRAM_DAMAGED;
    for (unsigned index = model->order; index-- > 0;) {
        struct pack_order order;
        memcpy(&order, pack.bytes + sizeof(struct pack_header) + index * sizeof order,
               sizeof order);
        if (!open_level(model, index, order, sections + pack_section_count(index)))
            return SPILLGRAM_DAMAGED;
    }
    if (!open_words(model, sections))
        return SPILLGRAM_DAMAGED;
    struct section settings = sections[SECTION_TEXT_SETTINGS];
    struct text string = {(const char *)settings.bytes, settings.length};
    return spillgram_text_settings_parse(string, &model->text_settings) ? SPILLGRAM_OK
                                                                        : SPILLGRAM_TOO_NEW;
}

static spillgram_status check_header(const uint8_t *bytes, size_t length,
                                     struct pack_header *header)
{
    if (length < PACK_MAGIC_BYTES || memcmp(bytes, PACK_MAGIC, PACK_MAGIC_BYTES) != 0)
        return SPILLGRAM_NOT_A_PACK;
    if (length < sizeof *header + PACK_CHECKSUM_BYTES)
        return SPILLGRAM_DAMAGED;
    memcpy(header, bytes, sizeof *header);
    if (header->version > PACK_VERSION)
        return SPILLGRAM_TOO_NEW;
    size_t summed = length - PACK_CHECKSUM_BYTES;
    bool is_sound = header->version == PACK_VERSION && header->layout <= PACK_FAST &&
                    header->order >= 1 && header->order <= SPILLGRAM_MAX_ORDER &&
                    spillgram_xxh64(bytes, summed) == load_u64(bytes + summed);
    return is_sound ? SPILLGRAM_OK : SPILLGRAM_DAMAGED;
}

/* AMD's first CPUs with these instructions take hundreds of cycles for one of them. */
static bool has_fast_bmi2(void)
{
#if defined(__x86_64__) && !defined(__clang__)
    return __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam15h") &&
           !__builtin_cpu_is("amdfam17h");
#else
    return false;
#endif
}

spillgram_status spillgram_open_memory(const void *bytes, size_t length, spillgram_model **model)
{
    if (model)
        *model = NULL;
    if (!model || (!bytes && length))
        return SPILLGRAM_BAD_ARGUMENT;
    struct pack_header header;
    spillgram_status status = check_header(bytes, length, &header);
    if (status)
        return status;
    spillgram_model *opened = calloc(1, sizeof *opened);
    if (!opened)
        return SPILLGRAM_NO_MEMORY;
    opened->layout = (enum pack_layout)header.layout;
    opened->order = header.order;
    opened->uses_bmi2 = has_fast_bmi2();
    opened->shows_spellings = header.flags & PACK_SHOWS_SPELLINGS;
    status = open_parts(opened, (struct section){bytes, length - PACK_CHECKSUM_BYTES});
    if (status)
        free(opened);
    else
        *model = opened;
    return status;
}
