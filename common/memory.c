#include "common/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20
};

static _Noreturn void fail_out_of_memory(void)
{
    fail("out of memory; lower --memory or --workers to what this machine can give");
}

void *allocate(size_t count, size_t item_bytes)
{
    void *items = calloc(count ? count : 1, item_bytes ? item_bytes : 1);
    if (!items)
        fail_out_of_memory();
    return items;
}

void *reallocate(void *items, size_t count, size_t item_bytes)
{
    void *moved = reallocarray(items, count ? count : 1, item_bytes);
    if (!moved)
        fail_out_of_memory();
    return moved;
}

void *grow_array(void *items, size_t *capacity, size_t needed, size_t item_bytes)
{
    if (items && needed <= *capacity)
        return items;
    size_t grown = *capacity + *capacity / 2 + 16;
    *capacity = needed > grown ? needed : grown;
    return reallocate(items, *capacity, item_bytes);
}

char *format_string(const char *format, ...)
{
    char *string;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    if (length < 0)
        fail_out_of_memory();
    return string;
}

void *pages_allocate(size_t bytes)
{
    void *pages = mmap(NULL, bytes ? bytes : 1, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        fail_out_of_memory();
    /* Only advice: without huge pages the table is slower, not wrong. */
    if (bytes >= HUGE_PAGE_BYTES)
        (void)madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

void pages_free(void *pages, size_t bytes)
{
    if (pages)
        (void)munmap(pages, bytes ? bytes : 1);
}
