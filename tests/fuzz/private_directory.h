/* For targets whose readers find their files by name. */
#ifndef TESTS_FUZZ_PRIVATE_DIRECTORY_H
#define TESTS_FUZZ_PRIVATE_DIRECTORY_H

#include "common/files.h"
#include "common/job/checksummed_file.h"
#include "common/job/layout.h"
#include "common/memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static char *private_directory;
static int previous_directory;

static inline void remove_private_directory(void)
{
    remove_tree(private_directory);
}

static inline void create_private_directory(void)
{
    const char *parent = getenv("TMPDIR");
    private_directory = format_string("%s/spillgram-fuzz.XXXXXX", parent ? parent : "/tmp");
    previous_directory = open(".", O_RDONLY | O_DIRECTORY);
    if (!mkdtemp(private_directory) || atexit(remove_private_directory) != 0 ||
        chdir(private_directory) != 0)
        fail_errno("cannot make %s", private_directory);
    make_parent_directories(MARKER_DIRECTORY "/");
    make_parent_directories(PRIVATE_DIRECTORY "/");
    setenv("SPILLGRAM_DISPOSABLE", "1", true);
}

static inline void enter_private_directory(void)
{
    if (!private_directory)
        create_private_directory();
    else if (chdir(private_directory) != 0)
        fail_errno("cannot enter %s", private_directory);
}

/* The fuzzer's own paths are relative. */
static inline void leave_private_directory(void)
{
    if (fchdir(previous_directory) != 0)
        fail_errno("cannot leave %s", private_directory);
}

static inline void put_file(const char *path, struct text content)
{
    if (!replace_file_unsynced(path, content))
        fail_errno("cannot write %s", path);
}

#endif
