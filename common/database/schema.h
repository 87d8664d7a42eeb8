/* What identifies the two databases. Their tables are declared in counts_schema.c and
 * normalized.c, and described in docs/databases.md. */
#ifndef COMMON_DATABASE_SCHEMA_H
#define COMMON_DATABASE_SCHEMA_H

#include "common/database/page_file.h"
#include "common/model/shard.h"

enum {
    SCHEMA_VERSION = 1,                     /* PRAGMA user_version */
    COUNTS_APPLICATION_ID = 0x53504763,     /* "SPGc" */
    NORMALIZED_APPLICATION_ID = 0x5350476e, /* "SPGn" */
};

/* Starts a database with `tables`, the format's marks, and the table `model(model_id)`. */
struct page_file *schema_create_database(const char *path, uint32_t application_id,
                                         const char *tables, const char *model_id);

#endif
