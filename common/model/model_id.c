#include "common/model/model_id.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "common/model/shard_totals.h"

#include <inttypes.h>

char *model_id_of(struct shard_set shards, const char *settings)
{
    uint64_t digest = 0;
    for (size_t shard = 0; shard < shards.count; shard++)
        digest += shard_totals_read_digest(shards.prefixes[shard]);
    const uint64_t parts[] = {shards.vocabulary->file.index[0].checksum, digest, shards.model_order,
                              checksum_bytes(settings, strlen(settings), 0)};
    return format_string("%016" PRIx64, checksum_bytes(parts, sizeof parts, 0));
}
