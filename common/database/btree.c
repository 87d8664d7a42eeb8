#include "common/database/btree.h"

#include "common/memory.h"

#include <assert.h>
#include <stdlib.h>

/* The layout of a page, from "B-tree Pages" in SQLite's description of its file format. */
enum {
    PAGE_TYPE = 0,
    PAGE_CELL_COUNT = 3,
    PAGE_CELLS_START = 5,
    PAGE_RIGHT_CHILD = 8,
    LEAF_HEADER_BYTES = 8,
    INTERIOR_HEADER_BYTES = 12,

    TYPE_INDEX_INTERIOR = 2,
    TYPE_TABLE_INTERIOR = 5,
    TYPE_LEAF_FLAG = 8,

    PAGE_NUMBER_BYTES = 4,
    CELL_MIN_BYTES = 4,
    OVERFLOW_BYTES = PAGE_BYTES - PAGE_NUMBER_BYTES,
    TABLE_MAX_LOCAL_BYTES = PAGE_BYTES - 35,
    INDEX_MAX_LOCAL_BYTES = (PAGE_BYTES - 12) * 64 / 255 - 23,
    MIN_LOCAL_BYTES = (PAGE_BYTES - 12) * 32 / 255 - 23,
};

struct cell {
    size_t length;
    uint8_t bytes[PAGE_BYTES];
};

static size_t header_bytes(size_t level)
{
    return level == 0 ? LEAF_HEADER_BYTES : INTERIOR_HEADER_BYTES;
}

static void open_page(struct btree *tree, size_t level)
{
    tree->levels[level].pointers_end = header_bytes(level);
    tree->levels[level].cells_start = PAGE_BYTES;
}

/* Fills in the header, and clears the free space so that equal rows give equal bytes. */
static const uint8_t *seal_page(struct btree *tree, size_t level, uint32_t right_child)
{
    struct btree_page *page = &tree->levels[level];
    uint8_t type = tree->kind == BTREE_TABLE ? TYPE_TABLE_INTERIOR : TYPE_INDEX_INTERIOR;
    memset(page->bytes, 0, header_bytes(level));
    memset(page->bytes + page->pointers_end, 0, page->cells_start - page->pointers_end);
    page->bytes[PAGE_TYPE] = level == 0 ? type | TYPE_LEAF_FLAG : type;
    store_big_u16(page->bytes + PAGE_CELL_COUNT,
                  (page->pointers_end - header_bytes(level)) / CELL_POINTER_BYTES);
    store_big_u16(page->bytes + PAGE_CELLS_START, page->cells_start);
    if (level > 0)
        store_big_u32(page->bytes + PAGE_RIGHT_CHILD, right_child);
    return page->bytes;
}

static uint32_t write_page(struct btree *tree, size_t level, uint32_t right_child)
{
    uint32_t number = page_file_next_number(tree->file);
    memcpy(page_file_append(tree->file), seal_page(tree, level, right_child), PAGE_BYTES);
    open_page(tree, level);
    return number;
}

/* Returns the bytes of the page's last cell, which stay in place until the page is sealed. */
static struct text remove_last_cell(struct btree_page *page)
{
    page->pointers_end -= CELL_POINTER_BYTES;
    const uint8_t *previous_pointer = page->bytes + page->pointers_end - CELL_POINTER_BYTES;
    size_t start = page->cells_start;
    page->cells_start = (size_t)previous_pointer[0] << 8 | previous_pointer[1];
    return (struct text){(const char *)page->bytes + start, page->cells_start - start};
}

/* Writes a full page out, and makes the cell that points to it from the level above. */
static void close_page(struct btree *tree, size_t level, struct cell *divider)
{
    uint8_t *key = divider->bytes + PAGE_NUMBER_BYTES, *end;
    uint32_t right_child = 0;
    if (level > 0) {
        struct text last = remove_last_cell(&tree->levels[level]);
        right_child = __builtin_bswap32(load_u32(last.bytes));
        end = mempcpy(divider->bytes, last.bytes, last.length);
    } else if (tree->kind == BTREE_INDEX) {
        struct text last = remove_last_cell(&tree->levels[level]);
        end = mempcpy(key, last.bytes, last.length);
    } else {
        end = sql_varint_put(key, tree->last_rowid);
    }
    divider->length = (size_t)(end - divider->bytes);
    store_big_u32(divider->bytes, write_page(tree, level, right_child));
}

static void add_cell(struct btree *tree, size_t level, const struct cell *cell)
{
    assert(level < BTREE_MAX_DEPTH && cell->length >= CELL_MIN_BYTES);
    if (level == tree->depth)
        open_page(tree, tree->depth++);
    struct btree_page *page = &tree->levels[level];
    if (page->pointers_end + CELL_POINTER_BYTES + cell->length > page->cells_start) {
        struct cell divider;
        close_page(tree, level, &divider);
        add_cell(tree, level + 1, &divider);
    }
    page->cells_start -= cell->length;
    memcpy(page->bytes + page->cells_start, cell->bytes, cell->length);
    store_big_u16(page->bytes + page->pointers_end, page->cells_start);
    page->pointers_end += CELL_POINTER_BYTES;
}

/* How much of a record stays in its cell. The format leaves no choice. */
static size_t local_bytes(enum btree_kind kind, size_t record_bytes)
{
    size_t most = kind == BTREE_TABLE ? TABLE_MAX_LOCAL_BYTES : INDEX_MAX_LOCAL_BYTES;
    if (record_bytes <= most)
        return record_bytes;
    size_t with_full_overflow = MIN_LOCAL_BYTES + (record_bytes - MIN_LOCAL_BYTES) % OVERFLOW_BYTES;
    return with_full_overflow <= most ? with_full_overflow : MIN_LOCAL_BYTES;
}

static void write_overflow(struct page_file *file, const uint8_t *bytes, size_t length)
{
    while (length > 0) {
        size_t part = min_u64(length, OVERFLOW_BYTES);
        uint8_t *page = page_file_append(file);
        store_big_u32(page, part < length ? page_file_next_number(file) : 0);
        memset(mempcpy(page + PAGE_NUMBER_BYTES, bytes, part), 0, OVERFLOW_BYTES - part);
        bytes += part;
        length -= part;
    }
}

static void add_record(struct btree *tree, const struct sql_value *values, size_t count)
{
    tree->record =
        grow_array(tree->record, &tree->record_capacity, record_max_bytes(values, count), 1);
    size_t length = record_put(tree->record, values, count);
    size_t local = local_bytes(tree->kind, length);

    struct cell cell;
    uint8_t *end = sql_varint_put(cell.bytes, length);
    if (tree->kind == BTREE_TABLE)
        end = sql_varint_put(end, tree->last_rowid + 1);
    end = mempcpy(end, tree->record, local);
    if (local < length) {
        store_big_u32(end, page_file_next_number(tree->file));
        end += PAGE_NUMBER_BYTES;
        write_overflow(tree->file, tree->record + local, length - local);
    }
    cell.length = (size_t)(end - cell.bytes);
    add_cell(tree, 0, &cell);
}

struct btree *btree_create(struct page_file *file, const char *name, enum btree_kind kind)
{
    struct btree *tree = allocate(1, sizeof *tree);
    tree->file = file;
    tree->kind = kind;
    tree->root = page_file_root(file, name);
    open_page(tree, tree->depth++);
    return tree;
}

uint64_t btree_add_row(struct btree *tree, const struct sql_value *values, size_t count)
{
    assert(tree->kind == BTREE_TABLE);
    add_record(tree, values, count);
    return ++tree->last_rowid;
}

void btree_add_key_slowly(struct btree *tree, const struct sql_value *values, size_t count)
{
    assert(tree->kind == BTREE_INDEX && count >= 2);
    add_record(tree, values, count);
}

void btree_finish(struct btree *tree)
{
    uint32_t right_child = 0;
    for (size_t level = 0; level + 1 < tree->depth; level++)
        right_child = write_page(tree, level, right_child);
    page_file_set_root(tree->file, tree->root, seal_page(tree, tree->depth - 1, right_child));
    free(tree->record);
    free(tree);
}
