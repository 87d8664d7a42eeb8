#include "runner/inputs/input_finder.h"

#include "common/files.h"
#include "common/memory.h"
#include "common/output_file.h"
#include "runner/graph/layout.h"
#include "runner/inputs/input_list.h"
#include "runner/inputs/stream_copy.h"
#include "runner/plan/sealed_file.h"
#include "runner/publish/manifest.h"
#include "runner/status/journal.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

struct finder {
    const struct input_search *search;
    struct buffer list, kinds;
    size_t count;
    struct manifest results;
    struct stat work_directory;
    size_t passed_over;
    char *first_passed_over;
};

/* The directories above the one being walked, to notice a link that leads back up. */
struct ancestor {
    const struct stat *status;
    const struct ancestor *parent;
};

static void add_file(struct finder *finder, const char *path, const char *name)
{
    struct stat status;
    char head[ARCHIVE_HEAD_BYTES];
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t head_length = fd >= 0 && fstat(fd, &status) == 0 ? read(fd, head, sizeof head) : -1;
    if (head_length < 0)
        fail_errno("cannot read %s", name);
    close(fd);
    compression_refuse_archive((struct text){head, (size_t)head_length}, name);
    struct input input = {path,
                          name,
                          compression_of((struct text){head, (size_t)head_length}),
                          {(uint64_t)status.st_size, 0},
                          file_stamp(&status)};
    if (input.compression == COMPRESSION_PLAIN &&
        compression_is_cut_short(name, input.content.size_bytes))
        fail("%s is cut short: it is too small to be a compressed file; get it again", name);
    if (!finder->search->skip_hashes &&
        !content_of_file(path, (unsigned)finder->search->threads, &input.content))
        fail_errno("cannot read %s", name);
    input_list_put(&finder->list, &input);
    char *line = format_string("%zu %s %" PRIu64 "\n", finder->count++,
                               compression_name(input.compression), input.content.size_bytes);
    buffer_put(&finder->kinds, text_of(line));
    free(line);
}

static void add_stream(struct finder *finder, int fd, const char *name)
{
    char *path = format_string(RUN_DIRECTORY "/pipe-%zu", finder->count);
    const struct stream stream = {fd, name, finder->search->stall_seconds};
    stream_copy(&stream, path, finder->search->pack_pipes);
    add_file(finder, path, name);
    free(path);
}

/* The name under which every process finds this file, which /dev/stdin is not; or NULL. Files that
 * claim to be empty, as those in /proc do, have to be read to be believed. */
static char *lasting_path(const char *path, const struct stat *status)
{
    struct stat found;
    char *resolved = S_ISREG(status->st_mode) && status->st_size ? realpath(path, NULL) : NULL;
    if (resolved && stat(resolved, &found) == 0 && same_file(status, &found))
        return resolved;
    free(resolved);
    return NULL;
}

static void add_standard_input(struct finder *finder)
{
    struct stat status;
    bool at_start = fstat(STDIN_FILENO, &status) == 0 && lseek(STDIN_FILENO, 0, SEEK_CUR) == 0;
    char *path = at_start ? lasting_path("/proc/self/fd/0", &status) : NULL;
    if (path && access(path, R_OK) == 0)
        add_file(finder, path, "standard input");
    else
        add_stream(finder, STDIN_FILENO, "standard input");
    free(path);
}

static void pass_over(struct finder *finder, const char *name)
{
    if (finder->passed_over++ == 0)
        finder->first_passed_over = format_string("%s", name);
}

static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int is_candidate(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
           strcmp(name, PRIVATE_DIRECTORY) != 0 && !strstr(name, TEMPORARY_SUFFIX);
}

static void add_directory(struct finder *finder, const char *path, const char *name,
                          const struct ancestor *directory);

static void add_entry(struct finder *finder, const char *path, const char *name,
                      const struct ancestor *parent)
{
    struct stat status;
    char resolved[PATH_MAX];
    if (stat(path, &status) != 0 || !realpath(path, resolved))
        fail_errno("cannot read %s", name);
    if (same_file(&status, &finder->work_directory) || manifest_covers(&finder->results, resolved))
        return;
    if (S_ISDIR(status.st_mode))
        add_directory(finder, resolved, name, &(struct ancestor){&status, parent});
    else if (S_ISREG(status.st_mode))
        add_file(finder, resolved, name);
    else
        pass_over(finder, name);
}

static void add_directory(struct finder *finder, const char *path, const char *name,
                          const struct ancestor *directory)
{
    for (const struct ancestor *above = directory->parent; above; above = above->parent)
        if (same_file(above->status, directory->status))
            fail("%s is a link back to a directory that holds it; remove it", name);
    struct dirent **entries;
    int count = scandir(path, &entries, is_candidate, by_bytes);
    if (count < 0)
        fail_errno("cannot read %s", name);
    const char *separator = name[strlen(name) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        char *entry_path = format_string("%s/%s", path, entries[i]->d_name);
        char *entry_name = format_string("%s%s%s", name, separator, entries[i]->d_name);
        if (entries[i]->d_name[0] == '.')
            pass_over(finder, entry_name);
        else
            add_entry(finder, entry_path, entry_name, directory);
        free(entry_name);
        free(entry_path);
        free(entries[i]);
    }
    free(entries);
}

static void add_argument(struct finder *finder, const char *name)
{
    char *path = name[0] == '/' ? format_string("%s", name)
                                : format_string("%s/%s", finder->search->base_directory, name);
    struct stat status;
    /* Without O_NONBLOCK, a named pipe that nobody writes to would escape --stall-timeout. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || fstat(fd, &status) != 0)
        fail_errno("cannot read %s", name);
    char *lasting = lasting_path(path, &status);
    if (same_file(&status, &finder->work_directory))
        fail_usage("the input %s is the work directory; name another --work-dir", name);
    if (S_ISDIR(status.st_mode))
        add_directory(finder, path, name, &(struct ancestor){&status, NULL});
    else if (lasting)
        add_file(finder, lasting, name);
    else
        add_stream(finder, fd, name);
    close(fd);
    free(lasting);
    free(path);
}

void input_finder_run(const struct input_search *search, const struct string_list *arguments)
{
    struct finder finder = {.search = search, .results = manifest_read(search->out_directory)};
    if (stat(".", &finder.work_directory) != 0)
        fail_errno("cannot read the work directory");
    for (size_t i = 0; i < arguments->count; i++) {
        if (strcmp(arguments->items[i], "-") == 0)
            add_standard_input(&finder);
        else
            add_argument(&finder, arguments->items[i]);
    }
    if (finder.passed_over)
        journal_warning("left out %zu hidden or special file%s, first %s; to read one, name it",
                        finder.passed_over, finder.passed_over == 1 ? "" : "s",
                        finder.first_passed_over);
    if (finder.count == 0)
        fail("the directory %s holds no files to read", arguments->items[0]);
    if (!replace_file_unsynced(INPUTS_PATH, buffer_text(&finder.list)) ||
        !replace_file_unsynced(INPUT_KINDS_PATH, buffer_text(&finder.kinds)))
        fail_errno("cannot write %s", INPUTS_PATH);
    free(finder.first_passed_over);
    free(finder.list.bytes);
    free(finder.kinds.bytes);
    manifest_free(&finder.results);
}
