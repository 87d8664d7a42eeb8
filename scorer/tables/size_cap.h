/* --max-size: which contexts to keep, decided without holding or sorting them.
 *
 * A context's priority is its gain per byte of JSON, cut to 16 bits. Each score task adds up the
 * bytes at each priority. From the sums, every assemble task finds the same lowest priority that
 * fits; the contexts at that priority share what is left, first come first served.
 *
 * The sums are a block file of varints: order, priority, bytes, for each sum that is not 0. */
#ifndef SCORER_TABLES_SIZE_CAP_H
#define SCORER_TABLES_SIZE_CAP_H

#include "common/grams/gram.h"
#include "common/options.h"

enum {
    PRIORITIES = 1 << 16
};

struct priority_sizes {
    uint64_t bytes[MAX_TABLE_ORDER + 1][PRIORITIES]; /* by order; an entry's comma included */
};

uint16_t size_cap_priority(double gain, uint64_t bytes);
void priority_sizes_write(const char *path, const struct priority_sizes *sizes);

struct size_cap {
    int border;                    /* higher priorities are kept, and lower ones dropped */
    uint64_t bytes_left_at_border; /* for this order's table */
};

#define SIZE_CAP_NONE ((struct size_cap){-1, 0})

/* `max_bytes` is for the tables of all `model_order - 1` orders together. */
struct size_cap size_cap_for_table(const struct string_list *size_files, uint64_t max_bytes,
                                   unsigned order, unsigned model_order);

#endif
