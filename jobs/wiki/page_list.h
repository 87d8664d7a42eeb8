/* The file that lists a piece's pages, by which the revisions of one page find each other wherever
 * they lie: a block file (common/block_file.h) of one section, with a record for each page.
 *
 *   u64, u64  the page's key     varints  its time, its revision, whether it is an article */
#ifndef JOBS_WIKI_PAGE_LIST_H
#define JOBS_WIKI_PAGE_LIST_H

#include "common/block_file.h"
#include "common/string_list.h"
#include "jobs/wiki/dump_reader.h"

struct page_list {
    char *path;
    struct block_reader reader;
};

/* Both take the path of the piece's text; the list's is that and ".pages". */
struct block_writer page_list_create(const char *text_path);
struct page_list page_list_open(const char *text_path);

void page_list_append(struct block_writer *writer, const struct page_stamp *page);
/* Returns false at the end, where it closes the list. */
bool page_list_next(struct page_list *list, struct page_stamp *page);

/* Numbers the pages of all the pieces from 0, and returns the set (common/bit_set.h) of those that
 * have a newer revision elsewhere. There are at most `most_pages`. */
uint64_t *page_list_find_outdated(struct string_list text_paths, uint64_t most_pages,
                                  uint64_t memory_bytes);

#endif
