/* counts.sqlite: the vocabulary, and a row of integers for each n-gram, in the shards' own order.
 * Views put the words back. One pass over each order, in memory that does not grow. */
#ifndef REDUCER_DATABASE_COUNTS_H
#define REDUCER_DATABASE_COUNTS_H

#include "common/model/shard.h"

void counts_load(struct shard_set shards, const char *path);

#endif
