#include "common/job/manifest.h"

#include "common/job/checksummed_file.h"
#include "common/job/layout.h"
#include "common/job/records.h"
#include "common/memory.h"
#include "common/output_file.h"

#include <jansson.h>
#include <stdlib.h>

#define MANIFEST_FORMAT "manifest 1"

enum {
    FIELD_PATH,
    FIELD_SIZE,
    FIELD_HASH,
    FIELD_FINGERPRINT,
    FIELD_STANDARD,
    FIELD_JOB,
    FIELD_LEFT_OVER,
    FIELD_COUNT,
};

static void add_stored(struct manifest *manifest, const char *stored_path, struct result result)
{
    result.path = *stored_path == '/' ? format_string("%s", stored_path)
                                      : format_string("%s/%s", manifest->directory, stored_path);
    manifest_add(manifest, result);
    free(result.path);
}

static void add_record(struct manifest *manifest, const char **fields)
{
    const struct result result = {
        .content = {record_number(fields[FIELD_SIZE]), record_number(fields[FIELD_HASH])},
        .fingerprint = record_number(fields[FIELD_FINGERPRINT]),
        .standard = record_number(fields[FIELD_STANDARD]),
        .job = record_number(fields[FIELD_JOB]),
        .left_over = fields[FIELD_LEFT_OVER] && record_number(fields[FIELD_LEFT_OVER]),
    };
    add_stored(manifest, fields[FIELD_PATH], result);
}

static void add_reported_outputs(struct manifest *manifest)
{
    char *path = format_string("%s/" REPORT_NAME, manifest->directory);
    json_t *report = json_load_file(path, 0, NULL);
    const json_t *outputs = json_object_get(report, "outputs");
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        const json_t *output = json_array_get(outputs, i);
        const char *stored_path = json_string_value(json_object_get(output, "path"));
        json_int_t bytes = json_integer_value(json_object_get(output, "bytes"));
        if (stored_path)
            add_stored(manifest, stored_path,
                       (struct result){.content.size_bytes = (uint64_t)bytes});
    }
    json_decref(report);
    free(path);
}

struct manifest manifest_read(const char *out_directory)
{
    struct manifest manifest = {.directory = out_directory};
    size_t length;
    char *path = format_string("%s/" MANIFEST_NAME, out_directory);
    char *bytes = checksummed_file_read(path, MANIFEST_FORMAT, &length);
    free(path);
    if (!bytes) {
        add_reported_outputs(&manifest);
        return manifest;
    }
    struct record_reader reader = record_reader_open(bytes, length);
    while (record_reader_next(&reader))
        if (reader.word_count > FIELD_JOB)
            add_record(&manifest, reader.words);
    free(bytes);
    return manifest;
}

void manifest_write(const struct manifest *manifest)
{
    struct buffer writer = {0};
    for (size_t i = 0; i < manifest->count; i++) {
        const struct result *result = &manifest->results[i];
        record_begin(&writer, FIELD_COUNT);
        records_put(&writer, manifest_short_path(manifest, result->path));
        record_put_number(&writer, result->content.size_bytes);
        record_put_number(&writer, result->content.hash);
        record_put_number(&writer, result->fingerprint);
        record_put_number(&writer, result->standard);
        record_put_number(&writer, result->job);
        record_put_number(&writer, result->left_over);
    }
    char *path = format_string("%s/" MANIFEST_NAME, manifest->directory);
    checksummed_file_write(path, MANIFEST_FORMAT, (struct text){writer.bytes, writer.length});
    sync_directory_of(path);
    free(path);
    free(writer.bytes);
}

void manifest_add(struct manifest *manifest, struct result result)
{
    manifest->results =
        grow_array(manifest->results, &manifest->capacity, manifest->count + 1, sizeof result);
    result.path = format_string("%s", result.path);
    manifest->results[manifest->count++] = result;
}

const struct result *manifest_find(const struct manifest *manifest, const char *path)
{
    for (size_t i = 0; i < manifest->count; i++)
        if (strcmp(manifest->results[i].path, path) == 0)
            return &manifest->results[i];
    return NULL;
}

static bool is_our_report(const char *path)
{
    json_t *report = json_load_file(path, JSON_ALLOW_NUL, NULL);
    bool ours = json_object_get(report, "spillgram");
    json_decref(report);
    return ours;
}

bool manifest_covers(const struct manifest *manifest, const char *path)
{
    const char *name = manifest_short_path(manifest, path);
    return manifest_find(manifest, path) || strcmp(name, "report.html") == 0 ||
           (strcmp(name, REPORT_NAME) == 0 && is_our_report(path));
}

const char *manifest_short_path(const struct manifest *manifest, const char *path)
{
    size_t length = strlen(manifest->directory);
    bool inside = strncmp(path, manifest->directory, length) == 0 && path[length] == '/';
    return inside ? path + length + 1 : path;
}

void manifest_free(struct manifest *manifest)
{
    for (size_t i = 0; i < manifest->count; i++)
        free(manifest->results[i].path);
    free(manifest->results);
}
