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
#ifndef COMMON_DATABASE_BTREE_H
#define COMMON_DATABASE_BTREE_H

#include "common/database/page_file.h"
#include "common/database/record.h"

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
/* What btree_add_key() does at the end of a page, and with long values. */
void btree_add_key_slowly(struct btree *tree, const struct sql_value *values, size_t count);
/* Writes the open pages and frees the tree. */
void btree_finish(struct btree *tree);

/* Adds an entry to an index: the indexed columns and the rowid, or a whole WITHOUT ROWID row.
 *
 * Nearly all are so short that every length takes one byte. Such a cell is written in place from
 * its end, each integer by one store whose surplus falls into the page's free space. */
ALWAYS_INLINE void btree_add_key(struct btree *tree, const struct sql_value *values, size_t count)
{
    struct btree_page *leaf = &tree->levels[0];
    const size_t pointer = leaf->pointers_end, cells_start = leaf->cells_start;
    size_t length = 1 + count, all_types = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        length += values[i].length;
        all_types |= values[i].serial_type;
    }
    if (UNLIKELY((length | all_types) >= 0x80 ||
                 cells_start - pointer < CELL_POINTER_BYTES + sizeof(uint64_t) + length)) {
        struct sql_value copy[RECORD_MAX_COLUMNS]; /* so that `values` can live in registers */
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            copy[i] = values[i];
        btree_add_key_slowly(tree, copy, count);
        return;
    }
    uint8_t *body = leaf->bytes + cells_start, *cell = body - length - 1;
#pragma GCC unroll 8
    for (size_t i = 1; i <= count; i++) {
        const struct sql_value value = values[count - i];
        if (value.bytes)
            memcpy(body - value.length, value.bytes, value.length);
        else
            store_u64(body - sizeof(uint64_t), __builtin_bswap64(value.number));
        body -= value.length;
    }
    cell[0] = (uint8_t)length;
    cell[1] = (uint8_t)(1 + count);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        cell[2 + i] = (uint8_t)values[i].serial_type;
    store_big_u16(leaf->bytes + pointer, cells_start - length - 1);
    leaf->cells_start = cells_start - length - 1;
    leaf->pointers_end = pointer + CELL_POINTER_BYTES;
}

#endif
