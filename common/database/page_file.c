#include "common/database/page_file.h"

#include "common/job/content_hash.h"
#include "common/memory.h"
#include "common/relay.h"
#include "common/task_report.h"

#include <stdlib.h>

enum {
    PARCEL_BYTES = 8 * CONTENT_BLOCK_BYTES,
    PARCEL_PAGES = PARCEL_BYTES / PAGE_BYTES,
    LOCK_BYTE_OFFSET = 1 << 30,
    OLDEST_READER_VERSION = 3008002, /* the first with WITHOUT ROWID */
};

/* Offsets in the database header. */
enum {
    HEADER_CHANGE_COUNTER = 24,
    HEADER_PAGE_COUNT = 28,
    HEADER_VALID_FOR = 92,
    HEADER_WRITER_VERSION = 96,
};

static const uint32_t MAX_PAGES = 0xfffffffe;

static void check(const struct page_file *file, bool succeeded)
{
    if (!succeeded)
        fail("cannot write %s: %s", file->output->path, sqlite3_errmsg(file->schema));
}

static void write_schema(struct page_file *file, const char *schema)
{
    /* The pragmas overrule whatever defaults this libsqlite3 was compiled with. */
    char *script = format_string("PRAGMA page_size = %d; PRAGMA auto_vacuum = NONE;"
                                 "PRAGMA secure_delete = ON; %s",
                                 PAGE_BYTES, schema);
    check(file, sqlite3_open(":memory:", &file->schema) == SQLITE_OK);
    check(file, sqlite3_exec(file->schema, script, NULL, NULL, NULL) == SQLITE_OK);
    free(script);

    sqlite3_int64 length;
    unsigned char *pages = sqlite3_serialize(file->schema, "main", &length, 0);
    check(file, pages != NULL && length < PARCEL_BYTES);
    memcpy(file->head, pages, (size_t)length);
    file->page_count = (uint32_t)(length / PAGE_BYTES);
    sqlite3_free(pages);
}

static void write_parcel(void *user, void *parcel, size_t length)
{
    struct page_file *file = user;
    file->hash += content_hash_bytes(parcel, length, file->output->size_bytes);
    output_file_write_uncached(file->output, parcel, length);
}

struct page_file *page_file_create(const char *path, const char *schema)
{
    struct page_file *file = allocate(1, sizeof *file);
    file->output = output_file_create(path);
    file->parcel = file->head = allocate(1, PARCEL_BYTES);
    file->relay = relay_start(PARCEL_BYTES, write_parcel, file, true);
    output_file_seek(file->output, PARCEL_BYTES);
    file->lock_page = LOCK_BYTE_OFFSET / PAGE_BYTES + 1;
    write_schema(file, schema);
    return file;
}

uint32_t page_file_root(const struct page_file *file, const char *name)
{
    sqlite3_stmt *query;
    check(file,
          sqlite3_prepare_v2(file->schema, "SELECT rootpage FROM sqlite_master WHERE name = ?", -1,
                             &query, NULL) == SQLITE_OK);
    sqlite3_bind_text(query, 1, name, -1, SQLITE_STATIC);
    check(file, sqlite3_step(query) == SQLITE_ROW);
    uint32_t root = (uint32_t)sqlite3_column_int64(query, 0);
    sqlite3_finalize(query);
    return root;
}

uint32_t page_file_next_number(const struct page_file *file)
{
    return file->page_count + (file->page_count + 1 == file->lock_page ? 2 : 1);
}

static void post_parcel(struct page_file *file, size_t pages)
{
    if (file->parcel != file->head)
        relay_post(file->relay, pages * PAGE_BYTES);
    file->parcel = relay_parcel(file->relay);
}

static uint8_t *take_page(struct page_file *file)
{
    if (file->page_count == MAX_PAGES)
        fail("cannot write %s: SQLite holds at most 16 TB; use --no-sqlite", file->output->path);
    const size_t place = file->page_count++ % PARCEL_PAGES;
    if (place == 0)
        post_parcel(file, PARCEL_PAGES);
    return file->parcel + place * PAGE_BYTES;
}

uint8_t *page_file_append(struct page_file *file)
{
    if (file->page_count + 1 == file->lock_page)
        memset(take_page(file), 0, PAGE_BYTES);
    return take_page(file);
}

void page_file_set_root(struct page_file *file, uint32_t root, const uint8_t *page)
{
    memcpy(file->head + (size_t)(root - 1) * PAGE_BYTES, page, PAGE_BYTES);
}

void page_file_commit(struct page_file *file)
{
    post_parcel(file, (file->page_count - 1) % PARCEL_PAGES + 1);
    relay_finish(file->relay);
    /* Readers trust the page count, and so notice a cut file, only if the two counters agree. */
    store_big_u32(file->head + HEADER_PAGE_COUNT, file->page_count);
    store_big_u32(file->head + HEADER_CHANGE_COUNTER, 1);
    store_big_u32(file->head + HEADER_VALID_FOR, 1);
    /* Not the library's own version, which would make the bytes differ between machines. */
    store_big_u32(file->head + HEADER_WRITER_VERSION, OLDEST_READER_VERSION);
    const uint64_t size_bytes = (uint64_t)file->page_count * PAGE_BYTES;
    const size_t head_bytes = min_u64(size_bytes, PARCEL_BYTES);
    output_file_patch(file->output, 0, file->head, head_bytes);
    task_report_output_content(file->output->path, size_bytes,
                               file->hash + content_hash_bytes((char *)file->head, head_bytes, 0));
    output_file_commit(file->output);
    sqlite3_close(file->schema);
    free(file->head);
    free(file);
}
