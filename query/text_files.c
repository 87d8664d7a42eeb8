#include "query/text_files.h"

#include "common/fail.h"
#include "common/input/compression.h"
#include "common/input/unpack.h"
#include "common/memory.h"
#include "common/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    COPY_BYTES = 64 << 10
};

/* eval has no --memory, so the decompressors take what their formats ask for. */
static const uint64_t UNPACK_MEMORY_BYTES = (uint64_t)4 << 30;

/* These exist only until the plain text is mapped. */
static struct {
    char *directory, *stream, *plain, *unfinished;
} scratch;

static void remove_scratch(void)
{
    unlink(scratch.stream);
    unlink(scratch.plain);
    unlink(scratch.unfinished);
    rmdir(scratch.directory);
}

static void remove_scratch_and_end(int signal_number)
{
    remove_scratch();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void prepare_scratch(void)
{
    if (scratch.directory)
        return;
    const char *chosen = getenv("TMPDIR"), *parent = chosen && *chosen ? chosen : "/tmp";
    scratch.directory = format_string("%s/spillgram.XXXXXX", parent);
    if (!mkdtemp(scratch.directory))
        fail("cannot make a directory in %s: %s; set TMPDIR", parent, strerror(errno));
    scratch.stream = format_string("%s/stream", scratch.directory);
    scratch.plain = format_string("%s/plain", scratch.directory);
    scratch.unfinished = format_string("%s" TEMPORARY_SUFFIX, scratch.plain);
    atexit(remove_scratch);
    const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < LENGTH_OF(endings); i++)
        if (signal(endings[i], remove_scratch_and_end) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}

static void visit_file(const struct text_files *files, const char *path, const char *name)
{
    struct mapped_file text = mapped_file_open(path);
    compression_refuse_archive((struct text){text.bytes, text.length}, name);
    bool is_plain = compression_of((struct text){text.bytes, text.length}) == COMPRESSION_PLAIN;
    if (is_plain && compression_is_cut_short(name, text.length))
        fail("%s is cut short: it is too small to be a compressed file; get it again", name);
    if (!is_plain || files->encoding) {
        prepare_scratch();
        unpack_file(&(struct slice){path, name, 0, text.length}, scratch.plain,
                    &(struct unpack_settings){files->encoding, {UNPACK_MEMORY_BYTES, 1}});
        mapped_file_close(&text);
        text = mapped_file_open(scratch.plain);
    }
    if (scratch.directory) {
        unlink(scratch.stream);
        unlink(scratch.plain);
    }
    files->visit(files->context, &text, name);
    mapped_file_close(&text);
}

static void visit_stream(const struct text_files *files, FILE *stream, const char *name)
{
    prepare_scratch();
    FILE *copy = fopen(scratch.stream, "wbe");
    char bytes[COPY_BYTES];
    size_t length = 0;
    while (copy && (length = fread(bytes, 1, sizeof bytes, stream)) > 0 &&
           fwrite(bytes, 1, length, copy) == length)
        continue;
    if (ferror(stream))
        fail_errno("cannot read %s", name);
    if (!copy || length > 0 || fclose(copy) != 0)
        fail("cannot copy %s into %s: %s; set TMPDIR", name, scratch.directory, strerror(errno));
    visit_file(files, scratch.stream, name);
}

static int by_bytes(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void visit_directory(const struct text_files *files, const char *path)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_bytes);
    if (!walk)
        fail_errno("cannot read %s", path);
    size_t left_out = 0;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        const bool is_hidden = entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.';
        if (entry->fts_info == FTS_DP)
            continue;
        if (is_hidden || entry->fts_info == FTS_DEFAULT) {
            if (left_out++ == 0)
                warning("left out hidden or special files, first %s; to read one, name it",
                        entry->fts_path);
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DC) {
            fail("%s is a link back to a directory that holds it; remove it", entry->fts_path);
        } else if (entry->fts_info == FTS_F) {
            visit_file(files, entry->fts_path, entry->fts_path);
        } else if (entry->fts_info != FTS_D) {
            fail("cannot read %s: %s", entry->fts_path,
                 strerror(entry->fts_errno ? entry->fts_errno : ENOENT));
        }
    }
    if (errno != 0)
        fail_errno("cannot read %s", path);
    fts_close(walk);
}

void text_files_visit(const struct text_files *files, const char *argument)
{
    if (strcmp(argument, "-") == 0) {
        visit_stream(files, stdin, "standard input");
        return;
    }
    struct stat status;
    FILE *stream = fopen(argument, "rbe");
    if (!stream || fstat(fileno(stream), &status) != 0)
        fail_errno("cannot read %s", argument);
    if (S_ISDIR(status.st_mode))
        visit_directory(files, argument);
    else if (S_ISREG(status.st_mode))
        visit_file(files, argument, argument);
    else
        visit_stream(files, stream, argument);
    fclose(stream);
}
