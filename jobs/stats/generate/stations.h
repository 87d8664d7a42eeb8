/* The stations that `generate` draws its rows from. */
#ifndef JOBS_STATS_GENERATE_STATIONS_H
#define JOBS_STATS_GENERATE_STATIONS_H

#include "lib/base/bytes.h"

enum {
    MOST_INVENTED_STATIONS = 100000000,
    MOST_TENTHS = 1000,        /* values stay within [-100, 100] */
    STATION_PADDING_BYTES = 32 /* may be read past any prefix */
};

struct station {
    size_t prefix_offset; /* of what its rows start with: the name, quoted if need be, and ';' */
    uint32_t prefix_length;
    int32_t mean_tenths;
};

struct station_list {
    struct station *items;
    size_t count, capacity;
    char *prefixes;
    size_t prefix_bytes, prefix_capacity;
};

/* `count` different names. */
struct station_list stations_invent(size_t count, uint64_t *random);
/* The file holds rows of a name and its mean, as `stats` reads them, or else one name a line. */
struct station_list stations_read(const char *path, uint64_t *random);
void stations_free(struct station_list *list);

#endif
