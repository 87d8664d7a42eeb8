#include "scorer/export/sqlite/keypad_index.h"

#include "common/database/btree.h"
#include "common/database/keypad.h"
#include "common/grams/gram_sorter.h"
#include "common/memory.h"
#include "common/progress.h"

enum {
    CODE_BITS = 30,
    LEAST_CAPACITY = 16,
};

/* The entries are grams, for their radix sort: the code is the pivot, and the word the rest. */
struct selection {
    struct gram *entries, *spare;
    size_t count, capacity;
};

static uint64_t key_of(const struct gram *entry)
{
    return (uint64_t)entry->pivot << 32 | (word_id)entry->rest;
}

/* The sort is stable and words arrive in order, so the code is all that it needs to look at. */
static void sort(struct selection *selection)
{
    struct gram *entries = selection->entries;
    selection->entries = gram_sort(entries, selection->spare, selection->count, CODE_BITS, 0, 0);
    if (selection->entries != entries)
        selection->spare = entries;
}

/* Collects the lowest keys above `done`, in order. Returns the key up to which none is missing. */
static uint64_t select_next(struct selection *selection, const struct vocabulary *vocabulary,
                            uint64_t done)
{
    uint64_t highest = UINT64_MAX;
    selection->count = 0;
    for (word_id word = 1; word <= vocabulary->size; word++) {
        char digits[KEYPAD_MAX_DIGITS];
        size_t length = keypad_spell(vocabulary_word(vocabulary, word), digits);
        struct gram entry = {.pivot = keypad_code((struct text){digits, length}), .rest = word};
        if (length == 0 || key_of(&entry) <= done || key_of(&entry) > highest)
            continue;
        selection->entries[selection->count++] = entry;
        if (selection->count == selection->capacity) {
            sort(selection);
            selection->count /= 2;
            highest = key_of(&selection->entries[selection->count - 1]);
            progress_tick();
        }
    }
    sort(selection);
    return highest;
}

void keypad_index_load(struct page_file *file, const struct vocabulary *vocabulary,
                       size_t memory_bytes)
{
    size_t affordable = max_u64(LEAST_CAPACITY, memory_bytes / (2 * sizeof(struct gram)));
    size_t capacity = min_u64(vocabulary->size, affordable), bytes = capacity * sizeof(struct gram);
    struct selection selection = {pages_allocate(bytes), pages_allocate(bytes), 0, capacity};
    struct btree *tree = btree_create(file, "keypad", BTREE_INDEX);
    for (uint64_t done = 0; done != UINT64_MAX;) {
        done = select_next(&selection, vocabulary, done);
        for (size_t i = 0; i < selection.count; i++) {
            const struct gram *entry = &selection.entries[i];
            struct sql_value row[] = {sql_integer(entry->pivot), sql_integer((word_id)entry->rest)};
            btree_add_key(tree, row, LENGTH_OF(row));
        }
    }
    btree_finish(tree);
    pages_free(selection.entries, bytes);
    pages_free(selection.spare, bytes);
}
