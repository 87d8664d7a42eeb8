#include "common/input/own_files.h"

#include "common/input/compression.h"
#include "common/input/lines.h"
#include "common/input/real_path.h"
#include "common/job/checksummed_file.h"
#include "common/job/layout.h"
#include "common/memory.h"

#include <jansson.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <zlib.h>

#define MARK_NAME "user.spillgram"
/* The one result that is meant to be learnt from. */
#define PROSE_NAME "clean.txt"

enum {
    GLANCE_BYTES = 1024
};

struct own_directory {
    char *path; /* real */
    bool is_the_jobs;
    struct manifest manifest;
    json_t *ledger; /* a set of paths; NULL unless it is a work directory */
};

/* A file that is written again no longer matches its mark. */
struct mark {
    int64_t size_bytes, changed_seconds;
};

void own_files_mark(const char *path)
{
    struct stat status;
    if (strcmp(basename(path), PROSE_NAME) == 0 || stat(path, &status) != 0)
        return;
    const struct mark mark = {status.st_size, status.st_mtime};
    (void)setxattr(path, MARK_NAME, &mark, sizeof mark, 0);
}

static bool is_marked(const char *path, const struct stat *status)
{
    struct mark mark;
    return getxattr(path, MARK_NAME, &mark, sizeof mark) == sizeof mark &&
           mark.size_bytes == status->st_size && mark.changed_seconds == status->st_mtime;
}

/* Some toolkits write comments above it. */
static bool has_arpa_header(struct text rest)
{
    while (rest.length > 0)
        if (line_is(line_trimmed(lines_take(&rest, '\n')), "\\data\\"))
            return text_starts_with(line_trimmed(rest), "ngram ");
    return false;
}

/* A glance into xz, zstd or bzip2 can take as long as reading a small file, so the name decides. */
static bool is_named_as_compressed_model(const char *path)
{
    const struct text stem = compression_without_suffix(path);
    const char *dot = memrchr(stem.bytes, '.', stem.length);
    const struct text suffix = text_between(dot ? dot : text_end(stem), text_end(stem));
    return *text_end(stem) && (line_is(suffix, ".arpa") || line_is(suffix, ".sgm") ||
                               line_is(suffix, ".combined") || line_is(suffix, ".sqlite"));
}

/* An ARPA file, a keyboard's word list, a database or a pack; plain or gzipped. */
static bool starts_as_model(const char *path)
{
    char bytes[GLANCE_BYTES];
    gzFile file = gzopen(path, "rbe");
    int length = file && gzbuffer(file, GLANCE_BYTES) == 0 ? gzread(file, bytes, sizeof bytes) : 0;
    gzclose(file);
    const struct text glance = line_trimmed((struct text){bytes, length > 0 ? (size_t)length : 0});
    struct text rest = glance, first = lines_take(&rest, '\n');
    return has_arpa_header(glance) ||
           (text_starts_with(first, "dictionary=") &&
            memmem(first.bytes, first.length, ",locale=", 8)) ||
           (text_starts_with(first, "SQLite format 3") && memchr(first.bytes, 0, first.length)) ||
           text_starts_with(first, "\x89SGM");
}

static bool has_entry(const char *directory, const char *name)
{
    char *path = format_string("%s/%s", directory, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static json_t *read_ledger(const char *directory)
{
    if (!has_entry(directory, LEDGER_PATH) && !has_entry(directory, RUN_DIRECTORY))
        return NULL;
    json_t *paths = json_object();
    size_t length = 0;
    char *path = format_string("%s/" LEDGER_PATH, directory);
    char *bytes = checksummed_file_read(path, LEDGER_FORMAT, &length);
    for (size_t at = 0; bytes && at < length; at += strlen(bytes + at) + 1)
        json_object_set_new_nocheck(paths, bytes + at, json_null());
    free(bytes);
    free(path);
    return paths;
}

void own_files_add_directory(struct own_files *own, const char *path, bool is_the_jobs)
{
    const bool has_lists = has_entry(path, PRIVATE_DIRECTORY);
    char *real = has_lists || has_entry(path, REPORT_NAME) ? realpath(path, NULL) : NULL;
    if (!real)
        return;
    /* A copy of a model may have only its report. */
    char *report = format_string("%s/" REPORT_NAME, real);
    const bool is_ours =
        has_lists || manifest_covers(&(struct manifest){.directory = real}, report);
    free(report);
    if (!is_ours) {
        free(real);
        return;
    }
    own->directories =
        grow_array(own->directories, &own->capacity, own->count + 1, sizeof *own->directories);
    own->directories[own->count++] =
        (struct own_directory){real, is_the_jobs, manifest_read(real), read_ledger(real)};
}

static enum file_origin origin_by_manifest(const struct own_directory *directory, const char *real,
                                           const struct stat *status)
{
    if (!manifest_covers(&directory->manifest, real) ||
        (!directory->is_the_jobs && strcmp(basename(real), PROSE_NAME) == 0))
        return ORIGIN_USER;
    const struct result *result = manifest_find(&directory->manifest, real);
    return !result || result->content.size_bytes == (uint64_t)status->st_size ? ORIGIN_OURS
                                                                              : ORIGIN_MODEL;
}

static enum file_origin origin_by_ledger(const struct own_directory *directory, const char *real)
{
    const char *inside = manifest_short_path(&directory->manifest, real);
    if (!directory->ledger || inside == real)
        return ORIGIN_USER;
    return json_object_get(directory->ledger, inside) ||
                   text_starts_with(text_of(inside), MARKER_DIRECTORY "/")
               ? ORIGIN_OURS
               : ORIGIN_WORK_DIRECTORY;
}

enum file_origin own_files_origin(const struct own_files *own, const char *path,
                                  const struct stat *status)
{
    enum file_origin origin = ORIGIN_USER;
    char *real = own->count ? real_path(path) : NULL;
    for (size_t i = 0; real && origin == ORIGIN_USER && i < own->count; i++)
        origin = origin_by_manifest(&own->directories[i], real, status);
    for (size_t i = 0; real && origin == ORIGIN_USER && i < own->count; i++)
        origin = origin_by_ledger(&own->directories[i], real);
    free(real);
    return origin == ORIGIN_USER && (is_marked(path, status) ||
                                     is_named_as_compressed_model(path) || starts_as_model(path))
               ? ORIGIN_MODEL
               : origin;
}

void own_files_free(struct own_files *own)
{
    for (size_t i = 0; i < own->count; i++) {
        manifest_free(&own->directories[i].manifest);
        json_decref(own->directories[i].ledger);
        free(own->directories[i].path);
    }
    free(own->directories);
}
