/* Logarithms as the ARPA file prints them. */
#ifndef SCORER_EXPORT_LOG10_TEXT_H
#define SCORER_EXPORT_LOG10_TEXT_H

#include "common/logarithm.h"

enum {
    LOG10_BATCH = 128
};

struct log10_text {
    char bytes[23];
    uint8_t length;
};

/* Formats log10 of probabilities or back-off weights, with at least seven significant digits, and
 * -99 for 0. One number is a long chain of dependent steps, so each step takes a whole batch. */
void log10_format(const double probabilities[LOG10_BATCH], struct log10_text texts[LOG10_BATCH]);

/* Returns the end of the copy, and may touch sizeof *text bytes. */
static inline char *put_log10(char *to, const struct log10_text *text)
{
    return (char *)memcpy(to, text, sizeof *text) + text->length;
}

#endif
