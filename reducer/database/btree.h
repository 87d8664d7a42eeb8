/* Builds one SQLite b-tree from the bottom up, out of rows that arrive in key order. Several trees
 * may grow in one file at once.
 *
 * Each level of the tree has one open page, which is all the memory that it takes. When a cell
 * does not fit, the page is appended to the file and a divider goes into the level above:
 *
 *   a table's leaf    keeps its cells; the divider is its last rowid
 *   an index's leaf   gives up its last cell as the divider, since an index holds each key once
 *   an interior page  does the same, and that cell's child becomes its right-most child
 *
 * The cell that did not fit starts the next page, so no page is ever empty. */
#ifndef REDUCER_DATABASE_BTREE_H
#define REDUCER_DATABASE_BTREE_H

#include "reducer/database/page_file.h"
#include "reducer/database/record.h"

enum btree_kind {
    BTREE_TABLE, /* a table with rowids */
    BTREE_INDEX, /* an index, or a WITHOUT ROWID table whose key columns come first */
};

enum {
    BTREE_MAX_DEPTH = 20, /* SQLite's own limit */
    CELL_POINTER_BYTES = 2,
};

/* Cell pointers grow up from the header, and cells down from the end. */
struct btree_page {
    size_t pointers_end, cells_start;
    uint8_t bytes[PAGE_BYTES];
};

struct btree {
    struct page_file *file;
    enum btree_kind kind;
    uint32_t root;
    uint64_t last_rowid;
    uint8_t *record;
    size_t record_capacity;
    size_t depth;
    struct btree_page levels[BTREE_MAX_DEPTH]; /* the leaf first */
};

/* `name` is an empty table or index in the file's schema. */
struct btree *btree_create(struct page_file *file, const char *name, enum btree_kind kind);
/* Adds a row to a table, and returns its rowid: 1, 2, 3... */
uint64_t btree_add_row(struct btree *tree, const struct sql_value *values, size_t count);
/* Adds an entry to an index: the indexed columns and the rowid, or a whole WITHOUT ROWID row. */
void btree_add_key(struct btree *tree, const struct sql_value *values, size_t count);
/* What btree_add_integers() does at the end of a page, and with very large numbers. */
void btree_add_integers_slowly(struct btree *tree, const uint64_t *numbers, size_t count);
/* Writes the open pages and frees the tree. */
void btree_finish(struct btree *tree);

/* btree_add_key() for two or more integers, as nearly all rows are. The cell is written in place
 * from its end, each value by one 4-byte store whose surplus falls into the page's free space. */
ALWAYS_INLINE void btree_add_integers(struct btree *tree, const uint64_t *numbers, size_t count)
{
    struct btree_page *leaf = &tree->levels[0];
    const size_t pointer = leaf->pointers_end, most_bytes = CELL_POINTER_BYTES + 2 + 5 * count;
    uint64_t all_bits = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        all_bits |= numbers[i];
    if (UNLIKELY(leaf->cells_start - pointer < most_bytes || all_bits > INT32_MAX)) {
        uint64_t copy[RECORD_MAX_COLUMNS]; /* so that the caller's array can live in registers */
        btree_add_integers_slowly(tree, memcpy(copy, numbers, count * sizeof *copy), count);
        return;
    }
    uint8_t *end = leaf->bytes + leaf->cells_start, *cell = end;
    uint8_t types[RECORD_MAX_COLUMNS];
#pragma GCC unroll 8
    for (size_t i = 1; i <= count; i++) {
        struct sql_value value = sql_small_integer(numbers[count - i]);
        store_big_u32(cell - 4, (uint32_t)value.number);
        cell -= value.length;
        types[count - i] = (uint8_t)value.serial_type;
    }
    cell -= 2 + count;
    cell[0] = (uint8_t)(end - cell - 1);
    cell[1] = (uint8_t)(1 + count);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        cell[2 + i] = types[i];
    size_t cells_start = (size_t)(cell - leaf->bytes);
    store_big_u16(leaf->bytes + pointer, cells_start);
    leaf->cells_start = cells_start;
    leaf->pointers_end = pointer + CELL_POINTER_BYTES;
}

#endif
