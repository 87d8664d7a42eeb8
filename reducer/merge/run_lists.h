/* Reads the runs' sorted lists of spellings, or of each the stretch that lies in one range of
 * words.
 */
#ifndef REDUCER_MERGE_RUN_LISTS_H
#define REDUCER_MERGE_RUN_LISTS_H

#include "common/model/run_files.h"
#include "common/string_list.h"

struct word_range {
    struct text first, end; /* with no bytes, the range is open on that side */
};

static inline bool word_precedes_end(struct text word, struct text end)
{
    return !end.bytes || text_compare(word, end) < 0;
}

/* A copy reads on by itself. */
struct run_list {
    const struct array_file *file;
    size_t page, end_page;
    struct text unread, end;
};

/* Returns false at the list's end. */
bool run_list_take(struct run_list *list, struct run_spelling *entry);

struct run_lists {
    struct run_list *runs;
    size_t count;
    struct array_file *chunks;
    struct text *findings; /* by chunk */
    size_t chunk_count;
};

struct run_lists run_lists_open(const struct string_list *paths);
/* Narrows every list to one of so many ranges, which follow each other and hold all words. */
struct word_range run_lists_keep_part(struct run_lists *lists, size_t part, size_t part_count);
void run_lists_close(struct run_lists *lists);

#endif
