#include "jobs/stats/tally_table.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "common/progress.h"

#include <stdalign.h>
#include <stdlib.h>

struct entry {
    struct tally tally;
    uint32_t name_length;
    char name[];
};

struct name_link {
    uint32_t hash;
    uint32_t entry_number; /* its offset in ENTRY_UNITs, plus 1; 0 in a vacant link */
};

/* Most comparisons are settled by the key, without a visit to the entry. */
struct sort_item {
    uint64_t key;
    const struct entry *entry;
};

enum {
    ENTRY_UNIT = alignof(struct entry),
    FIRST_LINK_CAPACITY = 4096,
    /* Links are a quarter to half full, and qsort() takes a second copy of the sort items. */
    OVERHEAD_BYTES_PER_NAME = 4 * sizeof(struct name_link) + 2 * sizeof(struct sort_item),
};

static const size_t MOST_BUDGET_BYTES = (size_t)UINT32_MAX * ENTRY_UNIT;

static size_t entry_size(size_t name_length)
{
    return (offsetof(struct entry, name) + name_length + ENTRY_UNIT - 1) / ENTRY_UNIT * ENTRY_UNIT;
}

static struct text name_of(const struct entry *entry)
{
    return (struct text){entry->name, entry->name_length};
}

static struct entry *entry_of(const struct tally_table *table, struct name_link link)
{
    return (struct entry *)(table->entries + (size_t)(link.entry_number - 1) * ENTRY_UNIT);
}

static void start_empty(struct tally_table *table)
{
    table->entries = pages_allocate(table->budget_bytes);
    table->entry_bytes = table->count = 0;
    table->link_capacity = FIRST_LINK_CAPACITY;
    table->links = pages_allocate(table->link_capacity * sizeof *table->links);
}

struct tally_table tally_table_create(struct block_writer *runs, size_t budget_bytes)
{
    struct tally_table table = {.runs = runs,
                                .budget_bytes = min_u64(budget_bytes, MOST_BUDGET_BYTES)};
    start_empty(&table);
    return table;
}

static void double_links(struct tally_table *table)
{
    size_t capacity = 2 * table->link_capacity;
    struct name_link *links = pages_allocate(capacity * sizeof *links);
    for (size_t i = 0; i < table->link_capacity; i++) {
        if (!table->links[i].entry_number)
            continue;
        size_t at = table->links[i].hash & (capacity - 1);
        while (links[at].entry_number)
            at = (at + 1) & (capacity - 1);
        links[at] = table->links[i];
    }
    pages_free(table->links, table->link_capacity * sizeof *links);
    table->links = links;
    table->link_capacity = capacity;
}

static int compare_items(const void *left, const void *right)
{
    const struct sort_item *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return text_compare(name_of(a->entry), name_of(b->entry));
}

/* The keys are the eight bytes after what all names begin with, such as "sensor-". */
static struct sort_item *list_sorted(const struct tally_table *table)
{
    struct sort_item *items = allocate(table->count, sizeof *items);
    const struct entry *first = (const struct entry *)table->entries;
    size_t shared = first->name_length;
    for (size_t i = 0, offset = 0; i < table->count; i++) {
        const struct entry *entry = (const struct entry *)(table->entries + offset);
        items[i].entry = entry;
        offset += entry_size(entry->name_length);
        while (shared > entry->name_length || memcmp(entry->name, first->name, shared) != 0)
            shared--;
    }
    for (size_t i = 0; i < table->count; i++) {
        const struct entry *entry = items[i].entry;
        uint64_t key = 0;
        memcpy(&key, entry->name + shared, min_u64(sizeof key, entry->name_length - shared));
        items[i].key = __builtin_bswap64(key);
    }
    qsort(items, table->count, sizeof *items, compare_items);
    return items;
}

static void write_run(struct tally_table *table)
{
    enum {
        LOOKAHEAD = 8
    };
    struct sort_item *items = list_sorted(table);
    progress_tick();
    for (size_t i = 0; i < table->count; i++) {
        const struct entry *ahead = items[min_u64(i + LOOKAHEAD, table->count - 1)].entry;
        __builtin_prefetch(&ahead->tally);
        __builtin_prefetch(ahead->name);
        part_put_record(table->runs, name_of(items[i].entry), &items[i].entry->tally);
    }
    block_writer_end_section(table->runs);
    free(items);
}

void tally_table_finish(struct tally_table *table)
{
    pages_free(table->links, table->link_capacity * sizeof *table->links);
    if (table->count)
        write_run(table);
    pages_free(table->entries, table->budget_bytes);
}

/* The link to the name's entry, or the vacant one where that belongs. */
static struct name_link *find_link(const struct tally_table *table, struct text name, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct name_link *link = &table->links[at & (table->link_capacity - 1)];
        if (!link->entry_number ||
            (link->hash == hash && text_equal(name_of(entry_of(table, *link)), name)))
            return link;
    }
}

static void insert(struct tally_table *table, struct text name, uint32_t hash,
                   const struct tally *tally)
{
    size_t size = entry_size(name.length);
    if (table->entry_bytes + size + (table->count + 1) * OVERHEAD_BYTES_PER_NAME >
        table->budget_bytes) {
        tally_table_finish(table);
        start_empty(table);
    }
    if (2 * table->count == table->link_capacity)
        double_links(table);
    struct name_link *link = find_link(table, name, hash);
    *link = (struct name_link){hash, (uint32_t)(table->entry_bytes / ENTRY_UNIT + 1)};
    struct entry *entry = entry_of(table, *link);
    entry->tally = *tally;
    entry->name_length = (uint32_t)name.length;
    memcpy(entry->name, name.bytes, name.length);
    table->entry_bytes += size;
    table->count++;
}

void tally_table_add(struct tally_table *table, struct text name, const struct tally *tally)
{
    uint32_t hash = (uint32_t)checksum_bytes(name.bytes, name.length, 0);
    struct name_link *link = find_link(table, name, hash);
    if (LIKELY(link->entry_number))
        tally_add(&entry_of(table, *link)->tally, tally);
    else
        insert(table, name, hash, tally);
}
