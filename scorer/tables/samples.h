/* A few of a table's commonest contexts with their suggestions, for the report. */
#ifndef SCORER_TABLES_SAMPLES_H
#define SCORER_TABLES_SAMPLES_H

#include "scorer/tables/json_table.h"

#include <jansson.h>

/* Starts zeroed. */
struct samples {
    json_t *list; /* of {"context", "support", "followers"}, commonest first */
    uint64_t support_to_beat;
};

void samples_offer(struct samples *samples, const struct json_table_style *style,
                   const struct table_entry *entry, unsigned order);

#endif
