/* Made-up place names, with the spread of lengths and scripts that real ones have. */
#ifndef JOBS_STATS_GENERATE_PLACE_NAME_H
#define JOBS_STATS_GENERATE_PLACE_NAME_H

#include "lib/base/bytes.h"

enum {
    PLACE_NAME_MAX_BYTES = 100
};

/* The name is valid UTF-8, and lies in `buffer`. */
struct text place_name_invent(char buffer[PLACE_NAME_MAX_BYTES], uint64_t *random);

#endif
