#include "reducer/merge/run_lists.h"

#include "common/memory.h"

#include <stdlib.h>

bool run_list_take(struct run_list *list, struct run_spelling *entry)
{
    if (list->unread.length == 0) {
        if (list->page == list->end_page)
            return false;
        list->unread = array_file_get(list->file, list->page++);
    }
    *entry = run_spelling_take(&list->unread);
    return word_precedes_end(entry->word, list->end);
}

struct run_lists run_lists_open(const struct string_list *paths)
{
    struct run_lists lists = {.chunks = allocate(paths->count, sizeof *lists.chunks),
                              .findings = allocate(paths->count, sizeof *lists.findings),
                              .chunk_count = paths->count};
    size_t capacity = 0;
    for (size_t chunk = 0; chunk < paths->count; chunk++) {
        struct array_file *file = &lists.chunks[chunk];
        *file = array_file_open(paths->items[chunk], &run_words_format);
        lists.findings[chunk] = array_file_get(file, file->count - 1);
        for (size_t first = 0, page = 0; page + 1 < file->count; page++) {
            if (file->index[page].length)
                continue;
            lists.runs = grow_array(lists.runs, &capacity, lists.count + 1, sizeof *lists.runs);
            lists.runs[lists.count++] = (struct run_list){file, first, .end_page = page};
            first = page + 1;
        }
    }
    return lists;
}

static size_t entry_count(struct run_list list)
{
    size_t count = 0;
    for (struct run_spelling entry; run_list_take(&list, &entry);)
        count++;
    return count;
}

/* The first word of a part of this list, or none past its end. */
static struct text border_in(struct run_list list, size_t part, size_t part_count)
{
    struct run_spelling entry = {0};
    for (size_t left = entry_count(list) * part / part_count + 1; left > 0; left--)
        if (!run_list_take(&list, &entry))
            return (struct text){0};
    return entry.word;
}

static void skip_to(struct run_list *list, struct text first)
{
    for (size_t end = list->end_page; list->page + 1 < end;) {
        size_t middle = list->page + (end - list->page) / 2;
        struct text page = array_file_get(list->file, middle);
        if (text_compare(run_spelling_take(&page).word, first) < 0)
            list->page = middle;
        else
            end = middle;
    }
    struct run_list ahead = *list;
    ahead.end = first;
    for (struct run_spelling entry; run_list_take(&ahead, &entry);)
        *list = ahead;
}

struct word_range run_lists_keep_part(struct run_lists *lists, size_t part, size_t part_count)
{
    /* The longest list stands for them all. */
    struct run_list sample = {0};
    for (const struct run_list *run = lists->runs; run < lists->runs + lists->count; run++)
        if (run->end_page - run->page > sample.end_page - sample.page)
            sample = *run;
    struct word_range range = {0};
    if (part > 0)
        range.first = border_in(sample, part, part_count);
    if (part + 1 < part_count)
        range.end = border_in(sample, part + 1, part_count);
    /* If no run has a word, the first part has the whole range. */
    if (part > 0 && !range.first.bytes)
        range.first = range.end = text_of("");
    for (struct run_list *run = lists->runs; run < lists->runs + lists->count; run++) {
        if (range.first.bytes)
            skip_to(run, range.first);
        run->end = range.end;
    }
    return range;
}

void run_lists_close(struct run_lists *lists)
{
    for (size_t chunk = 0; chunk < lists->chunk_count; chunk++)
        array_file_close(&lists->chunks[chunk]);
    free(lists->runs);
    free(lists->findings);
    free(lists->chunks);
}
