/* Names are compared byte for byte. This finds two that a person would take for one, such as Oslo
 * and OSLO, among the first LOOKALIKE_NAMES. */
#ifndef JOBS_STATS_MERGE_LOOKALIKES_H
#define JOBS_STATS_MERGE_LOOKALIKES_H

#include "lib/base/bytes.h"

enum {
    LOOKALIKE_NAMES = 1 << 15
};

/* Zeroed, it is empty. */
struct lookalikes {
    uint64_t *hashes; /* of the folded names; open addressing, with 0 where vacant */
    size_t count;
    char *example; /* the first name that looks like an earlier one, or NULL */
};

void lookalikes_add(struct lookalikes *lookalikes, struct text name);
void lookalikes_free(struct lookalikes *lookalikes);

#endif
