/* Sizes and durations for people to read. */
#ifndef COMMON_UNITS_H
#define COMMON_UNITS_H

#include <stdint.h>

struct short_text {
    char text[32];
};

/* As in "1.5 GB" and "3m07s". */
struct short_text size_text(uint64_t bytes);
struct short_text duration_text(double seconds);

#endif
