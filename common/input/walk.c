#include "common/input/walk.h"

#include "common/input/own_files.h"
#include "common/job/layout.h"
#include "common/memory.h"
#include "common/output_file.h"
#include "lib/base/bytes.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>

enum omission {
    OMITTED_HIDDEN,
    OMITTED_MODEL,
    OMITTED_IN_WORK_DIRECTORY,
    OMISSION_COUNT,
};

struct walker {
    const struct input_walk *walk;
    struct own_files own;
    size_t visited;
    struct {
        size_t count;
        char *first;
    } omitted[OMISSION_COUNT];
};

static void visit(struct walker *walker, const char *path, const char *name)
{
    walker->visited++;
    walker->walk->visit(walker->walk->context, path, name);
}

static void omit(struct walker *walker, enum omission omission, const char *name)
{
    if (walker->omitted[omission].count++ == 0)
        walker->omitted[omission].first = format_string("%s", name);
}

static void warn_of_omissions(const struct walker *walker)
{
    static const struct {
        const char *before, *after, *remedy;
    } wordings[] = {
        [OMITTED_HIDDEN] = {"hidden or special ", "", "to read one, name it"},
        [OMITTED_MODEL] = {"", " of a model or an earlier run", "to read one, name it"},
        [OMITTED_IN_WORK_DIRECTORY] = {"", " inside a work directory",
                                       "to read one, name it or move it out"},
    };
    for (enum omission omission = 0; omission < OMISSION_COUNT; omission++) {
        size_t count = walker->omitted[omission].count;
        if (count)
            (walker->walk->warn ? walker->walk->warn : warning)(
                "left out %zu %sfile%s%s, first %s; %s", count, wordings[omission].before,
                count == 1 ? "" : "s", wordings[omission].after, walker->omitted[omission].first,
                wordings[omission].remedy);
        free(walker->omitted[omission].first);
    }
}

static void take_file(struct walker *walker, const FTSENT *entry, const char *name)
{
    enum file_origin origin = own_files_origin(&walker->own, entry->fts_path, entry->fts_statp);
    if (origin == ORIGIN_USER)
        visit(walker, entry->fts_path, name);
    else if (origin != ORIGIN_OURS)
        omit(walker, origin == ORIGIN_MODEL ? OMITTED_MODEL : OMITTED_IN_WORK_DIRECTORY, name);
}

/* Returns whether to look inside it. */
static bool take_entry(struct walker *walker, const FTSENT *entry, const char *name)
{
    const bool is_below = entry->fts_level > FTS_ROOTLEVEL;
    if (is_below && (strcmp(entry->fts_name, PRIVATE_DIRECTORY) == 0 ||
                     strstr(entry->fts_name, TEMPORARY_SUFFIX)))
        return false;
    if ((is_below && entry->fts_name[0] == '.') || entry->fts_info == FTS_DEFAULT) {
        omit(walker, OMITTED_HIDDEN, name);
        return false;
    }
    if (entry->fts_info == FTS_D)
        own_files_add_directory(&walker->own, entry->fts_path, false);
    else if (entry->fts_info == FTS_F)
        take_file(walker, entry, name);
    else if (entry->fts_info == FTS_DC)
        fail("%s is a link back to a directory that holds it; remove it", name);
    else
        fail("cannot read %s: %s", name, strerror(entry->fts_errno ? entry->fts_errno : ENOENT));
    return true;
}

static int by_bytes(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A name is its path without the first `base_length` bytes. */
static void walk_directory(struct walker *walker, char *path, size_t base_length)
{
    FTS *tree = fts_open((char *[]){path, NULL}, FTS_LOGICAL, by_bytes);
    for (FTSENT *entry; tree && (entry = fts_read(tree));)
        if (entry->fts_info != FTS_DP && !take_entry(walker, entry, entry->fts_path + base_length))
            fts_set(tree, entry, FTS_SKIP);
    if (!tree || errno != 0)
        fail_errno("cannot read %s", path + base_length);
    fts_close(tree);
}

static void take_argument(struct walker *walker, const char *name)
{
    const char *base = name[0] == '/' ? NULL : walker->walk->base_directory;
    char *path = base ? format_string("%s/%s", base, name) : format_string("%s", name);
    struct stat status;
    if (stat(path, &status) != 0)
        fail_errno("cannot read %s", name);
    if (S_ISDIR(status.st_mode))
        walk_directory(walker, path, strlen(path) - strlen(name));
    else
        visit(walker, path, name);
    free(path);
}

void input_walk(const struct input_walk *walk, const struct string_list *arguments)
{
    struct walker walker = {.walk = walk};
    if (walk->out_directory)
        own_files_add_directory(&walker.own, walk->out_directory, true);
    for (size_t i = 0; i < arguments->count; i++) {
        if (strcmp(arguments->items[i], "-") == 0)
            visit(&walker, "-", "standard input");
        else
            take_argument(&walker, arguments->items[i]);
    }
    warn_of_omissions(&walker);
    if (walker.visited == 0 && arguments->count > 0)
        fail("the directory %s holds no files to read", arguments->items[0]);
    own_files_free(&walker.own);
}
