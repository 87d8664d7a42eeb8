/* Rounds one order's probabilities, or its back-off weights, to a few bits. Note every number, then
 * fit, then ask for codes. Codes rise with the numbers, and the same numbers give the same codes on
 * every machine. Memory: 8 KB for each power of two that occurs. */
#ifndef COMMON_PACK_QUANTIZER_H
#define COMMON_PACK_QUANTIZER_H

#include "common/memory.h"
#include "common/pack/bit_spool.h"
#include "lib/model/format.h"

/* Numbers that agree in their first 11 binary places are one cell, and are not told apart. That
 * moves a log10 by at most 0.0001. */
enum {
    CELL_PLACES = 11,
    CELLS_OF_A_POWER = 1 << CELL_PLACES,
    FLOAT_POWERS = 256,
};

struct quantizer {
    unsigned bits;
    uint32_t *cells[FLOAT_POWERS]; /* counts, and codes once it is fitted */
};

enum quantizer_purpose {
    FOR_PROBABILITIES,
    FOR_WEIGHTS,
    FOR_WEIGHTS_FROM_CODE_1, /* the code 0 is kept free */
};

float log10_of(float number);

ALWAYS_INLINE uint32_t *quantizer_cell(struct quantizer *quantizer, float number)
{
    const unsigned dropped = 23 - CELL_PLACES;
    uint32_t cell = (load_u32(&number) + (1u << dropped) / 2) >> dropped;
    uint32_t **power = &quantizer->cells[cell / CELLS_OF_A_POWER % FLOAT_POWERS];
    if (UNLIKELY(!*power))
        *power = allocate(CELLS_OF_A_POWER, sizeof **power);
    return *power + cell % CELLS_OF_A_POWER;
}

ALWAYS_INLINE void quantizer_note(struct quantizer *quantizer, float number)
{
    ++*quantizer_cell(quantizer, number);
}

/* Writes the log10 of each code. */
void quantizer_fit(struct quantizer *quantizer, enum quantizer_purpose purpose,
                   struct bit_spool *scale);

ALWAYS_INLINE uint32_t quantizer_code(struct quantizer *quantizer, float number)
{
    return quantizer->bits == PACK_EXACT_BITS ? exact_code_of(log10_of(number))
                                              : *quantizer_cell(quantizer, number);
}

void quantizer_free(struct quantizer *quantizer);

#endif
