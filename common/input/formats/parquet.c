#include "common/input/formats/parquet.h"

#include "common/child.h"
#include "common/files.h"
#include "common/input/formats/format.h"
#include "common/utf8.h"

#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* The file is duckdb's stdin, so that no name of the user's is read as SQL, a glob or a URL. */
#define ROWS "read_parquet('/dev/stdin', binary_as_string = true)"

enum {
    PROGRAM_BYTES = 48 << 20, /* what duckdb takes beside the memory that it limits */
    PIPE_BYTES = 1 << 20,
};

static void start_query(struct parquet *parquet, int file, const char *query, const char *format,
                        uint64_t threads)
{
    uint64_t bytes = max_u64(parquet->memory_bytes, 2 * PROGRAM_BYTES) - PROGRAM_BYTES;
    char *limit = parquet->memory_bytes ? format_string("SET memory_limit = '%" PRIu64 "B';", bytes)
                                        : format_string("%s", "");
    char *sql = format_string("SET autoinstall_known_extensions = false; SET temp_directory = '';"
                              "SET threads = %" PRIu64 "; %s"
                              "COPY (%s) TO '/dev/stdout' (FORMAT %s, USE_TMP_FILE false)",
                              max_u64(threads, 1), limit, query, format);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail_errno("cannot read %s", parquet->name);
    (void)fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    const char *const argv[] = {"duckdb", "-batch", "-bail", "-init", "/dev/null", "-c", sql, NULL};
    parquet->rows = ends[0];
    parquet->messages = memory_file_create();
    parquet->child = child_start(argv, file, ends[1], parquet->messages);
    close(ends[1]);
    free(sql);
    free(limit);
}

void parquet_check_end(struct parquet *parquet)
{
    int status = child_wait(parquet->child);
    parquet->child = 0;
    close(parquet->rows);
    char *messages = memory_file_take(parquet->messages, NULL);
    const char *error = strstr(messages, "Error: ");
    error = error ? error + strlen("Error: ") : messages;
    int length = (int)strcspn(error, "\n");
    if (status == CHILD_CANNOT_RUN)
        fail("%s is Parquet, which needs the duckdb program on the PATH; install it from "
             "duckdb.org, or as conda-forge's duckdb-cli",
             parquet->name);
    if (strstr(messages, "Out of Memory"))
        fail_needs_memory(0, "cannot read %s: duckdb needs more memory for it; raise --memory",
                          parquet->name);
    if (status != 0)
        fail("cannot read %s as Parquet (duckdb, status %d: %.*s); if the file is cut short or "
             "corrupt, get it again",
             parquet->name, status, length, error);
    free(messages);
}

/* An array of objects with a column_name and a column_type. */
static json_t *read_columns(struct parquet *parquet, int file)
{
    start_query(parquet, file, "SELECT * FROM (DESCRIBE SELECT * FROM " ROWS ")", "json", 1);
    size_t length;
    char *bytes = read_to_end(parquet->rows, &length);
    parquet_check_end(parquet);
    json_t *columns = json_array();
    for (struct text rest = {bytes, length}; rest.length > 0;) {
        struct text line = lines_take(&rest, '\n');
        json_array_append_new(columns, json_loadb(line.bytes, line.length, 0, NULL));
    }
    free(bytes);
    return columns;
}

static const char *column_string(const json_t *columns, size_t column, const char *key)
{
    const char *string = json_string_value(json_object_get(json_array_get(columns, column), key));
    return string ? string : "";
}

static size_t choose_column(const json_t *columns, const char *field, const char *name)
{
    size_t count = json_array_size(columns), chosen = column_number(field) - 1;
    struct buffer list = {0};
    int best_fit = 0;
    for (size_t column = 0; column < count; column++) {
        struct text title = text_of(column_string(columns, column, "column_name"));
        if (!column_number(field) && column_fit(title, field) > best_fit) {
            best_fit = column_fit(title, field);
            chosen = column;
        }
        column_list_add(&list, title);
    }
    if (chosen >= count)
        fail("%s has no column '%s'; it has %s; choose one with --field", name,
             field ? field : "text", buffer_text(&list).bytes);
    const char *type = column_string(columns, chosen, "column_type");
    if (strcmp(type, "VARCHAR") != 0)
        fail("%s: the column '%s' holds %s, not text; it has %s; choose one with --field", name,
             column_string(columns, chosen, "column_name"), type, buffer_text(&list).bytes);
    free(list.bytes);
    return chosen;
}

struct parquet parquet_start(int file, const char *name, const struct input_settings *settings)
{
    struct parquet parquet = {.name = name, .memory_bytes = settings->memory_bytes};
    json_t *columns = read_columns(&parquet, file);
    size_t column = choose_column(columns, settings->field, name);
    char *query = format_string("SELECT coalesce(#%zu, '') FROM " ROWS, column + 1);
    if (settings->whole_rows) {
        parquet.key = format_string("%s", column_string(columns, column, "column_name"));
        start_query(&parquet, file, "SELECT * FROM " ROWS, "json", settings->threads);
    } else {
        start_query(&parquet, file, query, "csv, HEADER false, FORCE_QUOTE *", settings->threads);
    }
    close(file);
    free(query);
    json_decref(columns);
    return parquet;
}

void parquet_free(struct parquet *parquet)
{
    if (parquet->child) {
        kill(parquet->child, SIGKILL);
        child_wait(parquet->child);
        close(parquet->rows);
        close(parquet->messages);
    }
    free(parquet->key);
}
