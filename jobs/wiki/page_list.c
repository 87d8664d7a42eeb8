#include "jobs/wiki/page_list.h"

#include "common/bit_set.h"
#include "common/progress.h"

#include <stdlib.h>

static const struct block_format FORMAT = {"WPAG", 1};

struct block_writer page_list_create(const char *text_path)
{
    char *path = format_string("%s.pages", text_path);
    struct block_writer writer = block_writer_create(path, &FORMAT);
    free(path);
    return writer;
}

void page_list_append(struct block_writer *writer, const struct page_stamp *page)
{
    uint8_t *to = block_writer_reserve(writer, sizeof page->key + (size_t)3 * VARINT_MAX_BYTES);
    to = varint_put(mempcpy(to, page->key, sizeof page->key), page->time);
    writer->cursor = varint_put(varint_put(to, page->revision), page->is_article);
}

struct page_list page_list_open(const char *text_path)
{
    char *path = format_string("%s.pages", text_path);
    return (struct page_list){path, block_reader_open(block_file_only_section(path, &FORMAT))};
}

bool page_list_next(struct page_list *list, struct page_stamp *page)
{
    struct block_reader *reader = &list->reader;
    if (!block_reader_has_record(reader)) {
        block_reader_close(reader);
        free(list->path);
        return false;
    }
    memcpy(page->key, reader->cursor, sizeof page->key);
    reader->cursor += sizeof page->key;
    page->time = varint_get(&reader->cursor);
    page->revision = varint_get(&reader->cursor);
    page->is_article = varint_get(&reader->cursor);
    return true;
}

/* The newest revision so far of each page. A free slot has no time. */
struct newest_pages {
    struct newest_page {
        struct page_stamp stamp;
        uint64_t number;
    } * slots;
    size_t capacity;
    uint64_t *outdated;
};

static void compare(struct newest_pages *newest, struct newest_page page)
{
    size_t index = page.stamp.key[0] % newest->capacity;
    for (size_t tried = 1; newest->slots[index].stamp.time &&
                           !page_stamps_share_page(&newest->slots[index].stamp, &page.stamp);
         tried++) {
        if (tried == newest->capacity)
            fail("the dump's pages do not fit in the memory; raise --memory");
        index = index + 1 < newest->capacity ? index + 1 : 0;
    }
    struct newest_page *slot = &newest->slots[index];
    if (page_stamp_is_older(&page.stamp, &slot->stamp)) {
        bit_set_add(newest->outdated, page.number);
        return;
    }
    if (slot->stamp.time)
        bit_set_add(newest->outdated, slot->number);
    *slot = page;
}

/* Where the pages do not fit in the memory at once, each pass takes a share of the keys. */
uint64_t *page_list_find_outdated(struct string_list text_paths, uint64_t most_pages,
                                  uint64_t memory_bytes)
{
    const uint64_t slots = most_pages + most_pages / 2, spare_slots = 256;
    const uint64_t passes = 1 + slots * sizeof(struct newest_page) / max_u64(memory_bytes, 1 << 14);
    struct newest_pages newest = {.capacity = slots / passes + spare_slots,
                                  .outdated = bit_set_create(most_pages)};
    for (uint64_t pass = 0; pass < passes; pass++) {
        newest.slots = pages_allocate(newest.capacity * sizeof *newest.slots);
        struct newest_page page = {.number = 0};
        for (size_t piece = 0; piece < text_paths.count; piece++) {
            progress_tick();
            struct page_list list = page_list_open(text_paths.items[piece]);
            for (; page_list_next(&list, &page.stamp); page.number++) {
                if (page.number >= most_pages)
                    fail_damaged(list.path, "it lists more pages than were read");
                if (page.stamp.time && page.stamp.key[1] % passes == pass)
                    compare(&newest, page);
            }
        }
        pages_free(newest.slots, newest.capacity * sizeof *newest.slots);
    }
    return newest.outdated;
}
