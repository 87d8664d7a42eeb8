/* A row is stored as a record of u64 limbs: the key's, with as many ids in each as fit, and then
 * the value. A full buffer is radix-sorted into a run, which is a section of a scratch file. */
#include "common/backoff/ngram_sorter.h"

#include "common/cpu.h"
#include "common/grams/gram_merger.h"
#include "common/merge_queue.h"
#include "common/progress.h"

#include <stdatomic.h>
#include <stdlib.h>

static const struct block_format runs_format = {"ROWS", 1};

enum {
    MAX_RECORD_LIMBS = MAX_ORDER / 2 + 1,
    MAX_DIGIT_BITS = 11,
    INSERTION_LIMIT = 20,
    LEAST_BUFFER_BYTES = 256 << 10,
};

struct run {
    struct block_reader blocks; /* at its next record */
    size_t key_limbs;
};

struct run_file {
    struct output_file *file;
    struct block_section *sections;
    size_t count;
};

struct merge {
    struct run runs[MERGE_FAN_IN];
    size_t run_count;
    struct merge_queue queue;
};

struct ngram_sorter {
    unsigned length, word_bits, ids_per_limb;
    size_t key_limbs;
    char *scratch_prefix;
    uint64_t *records, *spare;
    size_t count, capacity, read_count;
    bool is_reading;
    struct block_writer writer; /* its file is NULL until a run is spilled */
    struct run_file spilled;
    struct merge merge;
    struct sorted_row row;
};

static size_t record_bytes(const struct ngram_sorter *sorter)
{
    return (sorter->key_limbs + 1) * sizeof(uint64_t);
}

struct ngram_sorter *ngram_sorter_create(unsigned length, unsigned word_bits, size_t memory_bytes,
                                         const char *scratch_prefix)
{
    struct ngram_sorter *sorter = allocate(1, sizeof *sorter);
    sorter->length = length;
    sorter->word_bits = word_bits;
    sorter->ids_per_limb = 64 / word_bits;
    sorter->key_limbs = (length + sorter->ids_per_limb - 1) / sorter->ids_per_limb;
    sorter->scratch_prefix = format_string("%s", scratch_prefix);
    sorter->capacity = max_u64(memory_bytes / 2, LEAST_BUFFER_BYTES) / record_bytes(sorter);
    sorter->capacity = min_u64(sorter->capacity, UINT32_MAX);
    sorter->records = pages_allocate(sorter->capacity * record_bytes(sorter));
    sorter->spare = pages_allocate(sorter->capacity * record_bytes(sorter));
    return sorter;
}

ALWAYS_INLINE bool key_is_less(const uint64_t *a, const uint64_t *b, size_t key_limbs)
{
    size_t limb = 0;
    while (limb + 1 < key_limbs && a[limb] == b[limb])
        limb++;
    return a[limb] < b[limb];
}

/* `to` may be `from`. */
ALWAYS_INLINE void insertion_sort(const uint64_t *from, uint64_t *to, size_t count, size_t limbs)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t held[MAX_RECORD_LIMBS], *place = to + i * limbs;
        memcpy(held, from + i * limbs, limbs * sizeof *held);
        for (; place > to && key_is_less(held, place - limbs, limbs - 1); place -= limbs)
            memcpy(place, place - limbs, limbs * sizeof *held);
        memcpy(place, held, limbs * sizeof *held);
    }
}

/* Records that are in `from` now. They end up in `home`, which is `from` or `other`. */
struct stretch {
    uint64_t *from, *other, *home;
    size_t count;
    size_t limb; /* the earlier ones are the same in all */
};

static void radix_sort(struct stretch stretch, size_t limbs);

/* Moves `limb` on to the first in which the keys differ, and returns those bits; 0 if all agree. */
ALWAYS_INLINE uint64_t find_difference(struct stretch *stretch, size_t limbs)
{
    for (; stretch->limb + 1 < limbs; stretch->limb++) {
        const uint64_t *keys = stretch->from + stretch->limb;
        uint64_t differences = 0;
        for (size_t i = 1; i < stretch->count; i++)
            differences |= keys[i * limbs] ^ keys[0];
        if (differences)
            return differences;
    }
    return 0;
}

ALWAYS_INLINE void sort_by_top_digit(struct stretch stretch, size_t limbs)
{
    const unsigned top_bit = bit_width(find_difference(&stretch, limbs));
    if (top_bit == 0) {
        memmove(stretch.home, stretch.from, stretch.count * limbs * sizeof(uint64_t));
        return;
    }
    const unsigned bits =
        (unsigned)min_u64(top_bit, min_u64(MAX_DIGIT_BITS, bit_width(stretch.count) - 1));
    const size_t shift = top_bit - bits, mask = ((size_t)1 << bits) - 1;
    const uint64_t *keys = stretch.from + stretch.limb;
    uint32_t ends[(1 << MAX_DIGIT_BITS) + 1];
    memset(ends, 0, (mask + 2) * sizeof *ends);
    for (size_t i = 0; i < stretch.count; i++)
        ends[(keys[i * limbs] >> shift & mask) + 1]++;
    for (size_t digit = 1; digit <= mask; digit++)
        ends[digit] += ends[digit - 1];
    for (size_t i = 0; i < stretch.count; i++)
        memcpy(stretch.other + ends[keys[i * limbs] >> shift & mask]++ * limbs,
               stretch.from + i * limbs, limbs * sizeof(uint64_t));

    /* Neighbouring small buckets are in order among themselves, and share one insertion sort. */
    size_t done = 0;
    for (size_t digit = 0, start = 0; digit <= mask; start = ends[digit++]) {
        if (ends[digit] - start <= INSERTION_LIMIT)
            continue;
        insertion_sort(stretch.other + done * limbs, stretch.home + done * limbs, start - done,
                       limbs);
        radix_sort((struct stretch){stretch.other + start * limbs, stretch.from + start * limbs,
                                    stretch.home + start * limbs, ends[digit] - start,
                                    stretch.limb},
                   limbs);
        done = ends[digit];
    }
    insertion_sort(stretch.other + done * limbs, stretch.home + done * limbs, stretch.count - done,
                   limbs);
}

/* Stable. The usual sizes of record get code of their own. */
static void radix_sort(struct stretch stretch, size_t limbs)
{
    if (limbs == 2)
        sort_by_top_digit(stretch, 2);
    else if (limbs == 3)
        sort_by_top_digit(stretch, 3);
    else
        sort_by_top_digit(stretch, limbs);
}

static void sort_buffer(struct ngram_sorter *sorter)
{
    const size_t limbs = sorter->key_limbs + 1;
    size_t in_order = 1;
    while (in_order < sorter->count &&
           !key_is_less(sorter->records + in_order * limbs,
                        sorter->records + (in_order - 1) * limbs, sorter->key_limbs))
        in_order++;
    if (in_order < sorter->count)
        radix_sort(
            (struct stretch){sorter->records, sorter->spare, sorter->records, sorter->count, 0},
            limbs);
    progress_tick();
}

static struct block_writer create_run_file(const struct ngram_sorter *sorter)
{
    static atomic_uint files_made;
    char *path = format_string("%s.rows%u", sorter->scratch_prefix, files_made++);
    struct block_writer writer = block_writer_create(path, &runs_format);
    free(path);
    return writer;
}

static struct run_file finish_run_file(struct block_writer *writer)
{
    struct run_file runs = {.file = block_writer_finish_scratch(writer)};
    runs.sections = block_file_sections(runs.file->temporary_path, &runs_format, &runs.count);
    return runs;
}

static void discard_run_file(struct run_file *runs)
{
    output_file_discard(runs->file);
    free(runs->sections);
}

static void spill_run(struct ngram_sorter *sorter)
{
    const size_t size = record_bytes(sorter), per_block = BLOCK_BYTES / size;
    struct block_writer *writer = &sorter->writer;
    if (!writer->file)
        *writer = create_run_file(sorter);
    sort_buffer(sorter);
    for (size_t first = 0; first < sorter->count; first += per_block) {
        const size_t bytes = min_u64(per_block, sorter->count - first) * size;
        writer->cursor = mempcpy(block_writer_reserve(writer, bytes),
                                 (const char *)sorter->records + first * size, bytes);
    }
    block_writer_end_section(writer);
    sorter->count = 0;
}

HOT_LOOPS void ngram_sorter_add(struct ngram_sorter *sorter, const word_id *ids, uint64_t value)
{
    if (UNLIKELY(sorter->count == sorter->capacity))
        spill_run(sorter);
    const unsigned length = sorter->length, word_bits = sorter->word_bits;
    uint64_t *record = sorter->records + sorter->count++ * (sorter->key_limbs + 1);
    for (unsigned i = 0; i < length;) {
        uint64_t limb = 0;
        for (size_t end = min_u64(length, i + sorter->ids_per_limb); i < end; i++)
            limb = limb << word_bits | ids[i];
        *record++ = limb;
    }
    *record = value;
}

ALWAYS_INLINE void decode_record(struct ngram_sorter *sorter, const uint8_t *record)
{
    const unsigned length = sorter->length, word_bits = sorter->word_bits;
    const word_id mask = ((word_id)1 << word_bits) - 1;
    for (unsigned first = 0; first < length; first += sorter->ids_per_limb) {
        uint64_t limb = load_u64(record);
        for (size_t i = min_u64(length, first + sorter->ids_per_limb); i-- > first;) {
            sorter->row.ids[i] = (word_id)limb & mask;
            limb >>= word_bits;
        }
        record += sizeof limb;
    }
    sorter->row.value = load_u64(record);
}

/* Between equal keys the earlier run wins. */
static bool comes_first(const void *a, const void *b)
{
    const struct run *one = *(struct run *const *)a, *other = *(struct run *const *)b;
    for (size_t at = 0; at < one->key_limbs * sizeof(uint64_t); at += sizeof(uint64_t))
        if (load_u64(one->blocks.cursor + at) != load_u64(other->blocks.cursor + at))
            return load_u64(one->blocks.cursor + at) < load_u64(other->blocks.cursor + at);
    return one < other;
}

static void start_merge(struct ngram_sorter *sorter, size_t first)
{
    struct merge *merge = &sorter->merge;
    merge->run_count = min_u64(MERGE_FAN_IN, sorter->spilled.count - first);
    for (size_t i = 0; i < merge->run_count; i++) {
        struct run *run = &merge->runs[i];
        *run =
            (struct run){block_reader_open(sorter->spilled.sections[first + i]), sorter->key_limbs};
        if (block_reader_has_record(&run->blocks))
            merge_queue_add(&merge->queue, run, comes_first);
    }
}

ALWAYS_INLINE struct block_reader *first_run(const struct merge *merge)
{
    return &((struct run *)merge_queue_first(&merge->queue))->blocks;
}

ALWAYS_INLINE void pass_top_record(struct merge *merge, size_t size)
{
    first_run(merge)->cursor += size;
    merge_queue_settle(&merge->queue, block_reader_has_record(first_run(merge)), comes_first);
}

static void end_merge(struct merge *merge)
{
    for (size_t i = 0; i < merge->run_count; i++)
        block_reader_close(&merge->runs[i].blocks);
}

static void merge_into_fewer_runs(struct ngram_sorter *sorter)
{
    const size_t size = record_bytes(sorter);
    struct merge *merge = &sorter->merge;
    struct block_writer writer = create_run_file(sorter);
    for (size_t first = 0; first < sorter->spilled.count; first += MERGE_FAN_IN) {
        for (start_merge(sorter, first); merge->queue.count; pass_top_record(merge, size))
            writer.cursor =
                mempcpy(block_writer_reserve(&writer, size), first_run(merge)->cursor, size);
        end_merge(merge);
        block_writer_end_section(&writer);
    }
    discard_run_file(&sorter->spilled);
    sorter->spilled = finish_run_file(&writer);
}

static void free_buffer(struct ngram_sorter *sorter, uint64_t **buffer)
{
    pages_free(*buffer, sorter->capacity * record_bytes(sorter));
    *buffer = NULL;
}

static void start_reading(struct ngram_sorter *sorter)
{
    sorter->is_reading = true;
    if (!sorter->writer.file) {
        sort_buffer(sorter);
        free_buffer(sorter, &sorter->spare);
        return;
    }
    spill_run(sorter);
    free_buffer(sorter, &sorter->records);
    free_buffer(sorter, &sorter->spare);
    sorter->spilled = finish_run_file(&sorter->writer);
    while (sorter->spilled.count > MERGE_FAN_IN)
        merge_into_fewer_runs(sorter);
    start_merge(sorter, 0);
}

HOT_LOOPS const struct sorted_row *ngram_sorter_next(struct ngram_sorter *sorter)
{
    if (UNLIKELY(!sorter->is_reading))
        start_reading(sorter);
    if (sorter->read_count < sorter->count) {
        decode_record(sorter, (const uint8_t *)sorter->records +
                                  sorter->read_count++ * record_bytes(sorter));
        return &sorter->row;
    }
    if (!sorter->merge.queue.count)
        return NULL;
    decode_record(sorter, first_run(&sorter->merge)->cursor);
    pass_top_record(&sorter->merge, record_bytes(sorter));
    return &sorter->row;
}

void ngram_sorter_free(struct ngram_sorter *sorter)
{
    if (sorter->writer.file && !sorter->is_reading)
        sorter->spilled = finish_run_file(&sorter->writer);
    end_merge(&sorter->merge);
    merge_queue_free(&sorter->merge.queue);
    if (sorter->spilled.file)
        discard_run_file(&sorter->spilled);
    free_buffer(sorter, &sorter->records);
    free_buffer(sorter, &sorter->spare);
    free(sorter->scratch_prefix);
    free(sorter);
}
