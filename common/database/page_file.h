/* A new SQLite database, written page by page (https://www.sqlite.org/fileformat2.html).
 *
 * libsqlite3 makes the first pages in memory: the header, the schema, and an empty root page for
 * each table and index. All other pages are appended here, and btree.h fills the roots in last.
 * The file is published whole, so it needs no journal. A thread hashes the pages and writes them
 * past the page cache, whose fresh pages would cost a third of the time. */
#ifndef COMMON_DATABASE_PAGE_FILE_H
#define COMMON_DATABASE_PAGE_FILE_H

#include "common/output_file.h"
#include "lib/base/bytes.h"

#include <sqlite3.h>

enum {
    PAGE_BYTES = 4096
};

struct page_file {
    struct output_file *output;
    sqlite3 *schema;
    struct relay *relay;
    uint8_t *head, *parcel; /* the first pages, which are written last; those being filled */
    uint64_t hash;          /* of all but the head */
    uint32_t page_count;
    uint32_t lock_page; /* the page at 1 GiB, which SQLite keeps for locks and never reads */
};

/* `schema` is an SQL script. It may insert rows into tables that no b-tree is then built for. */
struct page_file *page_file_create(const char *path, const char *schema);
/* The root page of a table or index. */
uint32_t page_file_root(const struct page_file *file, const char *name);
/* The number that the next appended page will have. */
uint32_t page_file_next_number(const struct page_file *file);
/* Adds a page, and returns its bytes for the caller to fill before the next call. */
uint8_t *page_file_append(struct page_file *file);
void page_file_set_root(struct page_file *file, uint32_t root, const uint8_t *page);
/* Publishes and frees the file. */
void page_file_commit(struct page_file *file);

/* SQLite's numbers are big-endian. */
static inline void store_big_u16(uint8_t *to, size_t value)
{
    uint16_t swapped = __builtin_bswap16((uint16_t)value);
    memcpy(to, &swapped, sizeof swapped);
}

static inline void store_big_u32(uint8_t *to, uint32_t value)
{
    store_u32(to, __builtin_bswap32(value));
}

#endif
