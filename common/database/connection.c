#include "common/database/connection.h"

#include "common/database/schema.h"
#include "common/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/* One transaction for the program's life saves locking the file for every look-up. Pages are read,
 * not mapped, so that the resident set does not grow with the model; and into a small cache, as
 * reading a page again costs less than touching fresh memory. */
static const char SET_UP[] = "PRAGMA cache_size = -800; PRAGMA mmap_size = 0; BEGIN";

void database_fail_damaged(const struct database *database, const char *cause)
{
    fail("%s is damaged (%s); copy it again, or build the model again with --force", database->path,
         cause);
}

static _Noreturn void fail_to_read(const struct database *database)
{
    int code = sqlite3_errcode(database->connection);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR)
        database_fail_damaged(database, sqlite3_errmsg(database->connection));
    errno = sqlite3_system_errno(database->connection);
    fail("cannot read %s: %s", database->path,
         errno ? strerror(errno) : sqlite3_errmsg(database->connection));
}

sqlite3_stmt *database_prepare(const struct database *database, const char *sql)
{
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL) != SQLITE_OK)
        fail_to_read(database);
    return statement;
}

bool database_next_row(const struct database *database, sqlite3_stmt *statement)
{
    int result = sqlite3_step(statement);
    if (result == SQLITE_ROW)
        return true;
    if (result != SQLITE_DONE)
        fail_to_read(database);
    sqlite3_reset(statement);
    return false;
}

void database_need_row(const struct database *database, sqlite3_stmt *statement)
{
    if (!database_next_row(database, statement))
        database_fail_damaged(database, "a row is missing");
}

static uint64_t read_pragma(const struct database *database, const char *sql)
{
    sqlite3_stmt *pragma = database_prepare(database, sql);
    database_need_row(database, pragma);
    uint64_t value = column_number(pragma, 0);
    sqlite3_finalize(pragma);
    return value;
}

static void check_format(const struct database *database, uint32_t application_id)
{
    if (read_pragma(database, "PRAGMA application_id") != application_id)
        fail("%s is not the database that spillgram writes under that name; build the model again "
             "with --force",
             database->path);
    uint64_t version = read_pragma(database, "PRAGMA user_version");
    if (version > SCHEMA_VERSION)
        fail("%s has format version %" PRIu64
             ", and this spillgram reads up to %d; use a newer one",
             database->path, version, SCHEMA_VERSION);
}

static void check_model_id(const struct database *database, const char *model_id)
{
    sqlite3_stmt *query = database_prepare(database, "SELECT model_id FROM model");
    database_need_row(database, query);
    if (!text_equal(column_bytes(query, 0), text_of(model_id)))
        fail("%s and model.json come from different runs; run the command that builds the model "
             "again, without --no-sqlite or --stage",
             database->path);
    sqlite3_finalize(query);
}

struct database database_open(const char *directory, const char *name, uint32_t application_id,
                              const char *model_id)
{
    struct database database = {.path = format_string("%s/%s", directory, name)};
    /* SQLite would take a path that starts with "file:" for a URI. */
    char *plain_path = format_string("%s%s", *directory == '/' ? "" : "./", database.path);
    if (sqlite3_open_v2(plain_path, &database.connection,
                        SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK ||
        sqlite3_exec(database.connection, SET_UP, NULL, NULL, NULL) != SQLITE_OK)
        fail_to_read(&database);
    free(plain_path);
    check_format(&database, application_id);
    check_model_id(&database, model_id);
    return database;
}

void database_close(struct database *database)
{
    for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(database->connection, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(database->connection);
    free(database->path);
}
