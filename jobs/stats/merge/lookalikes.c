#include "jobs/stats/merge/lookalikes.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "jobs/stats/fields.h"

#include <stdlib.h>
#include <utf8proc.h>

enum {
    SLOTS = 2 * LOOKALIKE_NAMES
};

/* Leaves out letter case, the width and composition of characters, and a last full stop. Returns 0
 * for a name that is not UTF-8. */
static uint64_t folded_hash(struct text name)
{
    utf8proc_uint8_t *folded = NULL;
    utf8proc_ssize_t length =
        utf8proc_map((const utf8proc_uint8_t *)name.bytes, (utf8proc_ssize_t)name.length, &folded,
                     UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    uint64_t hash =
        length > 0 ? checksum_bytes(folded, (size_t)length - (folded[length - 1] == '.'), 0) : 0;
    free(folded);
    return hash;
}

void lookalikes_add(struct lookalikes *lookalikes, struct text name)
{
    if (lookalikes->example || lookalikes->count == LOOKALIKE_NAMES)
        return;
    if (!lookalikes->count++)
        lookalikes->hashes = allocate(SLOTS, sizeof *lookalikes->hashes);
    uint64_t hash = folded_hash(name);
    size_t slot = hash % SLOTS;
    while (lookalikes->hashes[slot] && lookalikes->hashes[slot] != hash)
        slot = (slot + 1) % SLOTS;
    if (lookalikes->hashes[slot])
        lookalikes->example = line_excerpt(name);
    lookalikes->hashes[slot] = hash;
}

void lookalikes_free(struct lookalikes *lookalikes)
{
    free(lookalikes->hashes);
    free(lookalikes->example);
}
