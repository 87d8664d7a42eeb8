/* One of a model's SQLite files, open for reading. Any failure ends the program with a message. */
#ifndef COMMON_DATABASE_CONNECTION_H
#define COMMON_DATABASE_CONNECTION_H

#include "common/fail.h"
#include "lib/base/bytes.h"

#include <sqlite3.h>

struct database {
    sqlite3 *connection;
    char *path;
};

/* Checks that the file is of this kind, of a known version, and part of the model `model_id`. */
struct database database_open(const char *directory, const char *name, uint32_t application_id,
                              const char *model_id);
/* Also finalizes the statements. */
void database_close(struct database *database);
sqlite3_stmt *database_prepare(const struct database *database, const char *sql);
/* Steps to the next row. After the last, it resets the statement and returns false. */
bool database_next_row(const struct database *database, sqlite3_stmt *statement);
/* Steps to a row that a whole file must hold. The caller resets the statement. */
void database_need_row(const struct database *database, sqlite3_stmt *statement);
_Noreturn void database_fail_damaged(const struct database *database, const char *cause);

static inline uint64_t column_number(sqlite3_stmt *statement, int column)
{
    return (uint64_t)sqlite3_column_int64(statement, column);
}

/* A text or a blob, valid until the statement moves on. */
static inline struct text column_bytes(sqlite3_stmt *statement, int column)
{
    const char *bytes = sqlite3_column_blob(statement, column);
    return (struct text){bytes ? bytes : "", (size_t)sqlite3_column_bytes(statement, column)};
}

#endif
