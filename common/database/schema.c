#include "common/database/schema.h"

#include "common/database/btree.h"
#include "common/memory.h"

#include <stdlib.h>

struct page_file *schema_create_database(const char *path, uint32_t application_id,
                                         const char *tables, const char *model_id)
{
    char *script = format_string("PRAGMA application_id = %u; PRAGMA user_version = %d;"
                                 "CREATE TABLE model(model_id TEXT); %s",
                                 application_id, SCHEMA_VERSION, tables);
    struct page_file *file = page_file_create(path, script);
    free(script);

    struct btree *model = btree_create(file, "model", BTREE_TABLE);
    btree_add_row(model, (struct sql_value[]){sql_text(text_of(model_id))}, 1);
    btree_finish(model);
    return file;
}
