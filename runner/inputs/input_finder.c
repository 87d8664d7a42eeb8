#include "runner/inputs/input_finder.h"

#include "common/files.h"
#include "common/input/formats/layout.h"
#include "common/input/real_path.h"
#include "common/input/walk.h"
#include "common/job/layout.h"
#include "runner/inputs/input_list.h"
#include "runner/inputs/stream_copy.h"
#include "runner/status/journal.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct finder {
    const struct input_search *search;
    FILE *list, *kinds;
    struct buffer record;
    size_t count;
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
    if (input.compression == COMPRESSION_PLAIN)
        compression_refuse_stub(name, input.content.size_bytes);
    if (!finder->search->skip_hashes &&
        !content_of_file(path, (unsigned)finder->search->threads, &input.content))
        fail_errno("cannot read %s", name);
    finder->record.length = 0;
    input_list_put(&finder->record, &input);
    enum input_format format = input_format_by_name(name);
    const char *remark = format == FORMAT_PARQUET ? " parquet"
                         : format != FORMAT_TEXT  ? " records"
                                                  : "";
    if (fwrite(finder->record.bytes, finder->record.length, 1, finder->list) != 1 ||
        fprintf(finder->kinds, "%zu %s %" PRIu64 "%s\n", finder->count++,
                compression_name(input.compression), input.content.size_bytes, remark) < 0)
        fail_errno("cannot write %s", INPUTS_PATH);
}

/* The name under which every process finds this file, which /dev/stdin is not; or NULL. Files that
 * claim to be empty, as those in /proc do, have to be read to be believed. */
static char *lasting_path(const char *path)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    if (is_stdin && lseek(STDIN_FILENO, 0, SEEK_CUR) != 0)
        return NULL;
    path = is_stdin ? "/proc/self/fd/0" : path;
    struct stat status, found;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    char *resolved = is_file ? real_path(path) : NULL;
    if (resolved &&
        (strcmp(resolved, path) == 0 ||
         (stat(resolved, &found) == 0 && same_file(&status, &found))) &&
        (!is_stdin || access(resolved, R_OK) == 0))
        return resolved;
    free(resolved);
    return NULL;
}

static void add_input(void *context, const char *path, const char *name)
{
    struct finder *finder = context;
    char *lasting = lasting_path(path);
    if (!lasting) {
        lasting = format_string(RUN_DIRECTORY "/pipe-%zu", finder->count);
        stream_copy(&(struct stream){path, name, finder->search->stall_seconds}, lasting,
                    finder->search->compress_pipes);
    }
    add_file(finder, lasting, name);
    free(lasting);
}

static void refuse_work_directory(const char *base_directory, const char *name)
{
    char *path = format_string("%s/%s", name[0] == '/' ? "" : base_directory, name);
    struct stat input, work;
    if (stat(path, &input) == 0 && stat(".", &work) == 0 && same_file(&input, &work))
        fail_usage("the input %s is the work directory; name another --work-dir", name);
    free(path);
}

void input_finder_run(const struct input_search *search, const struct string_list *arguments)
{
    struct finder finder = {.search = search};
    if (!(finder.list = fopen(INPUTS_PATH, "wbe")) ||
        !(finder.kinds = fopen(INPUT_KINDS_PATH, "wbe")))
        fail_errno("cannot write %s", INPUTS_PATH);
    for (size_t i = 0; i < arguments->count; i++)
        refuse_work_directory(search->base_directory, arguments->items[i]);
    input_walk(&(struct input_walk){add_input, &finder, search->base_directory,
                                    search->out_directory, journal_warning},
               arguments);
    if (fclose(finder.list) != 0 || fclose(finder.kinds) != 0)
        fail_errno("cannot write %s", INPUTS_PATH);
    free(finder.record.bytes);
}
