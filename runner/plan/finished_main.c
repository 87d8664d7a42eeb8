#include "common/fail.h"
#include "common/job/layout.h"
#include "common/options.h"
#include "common/output_file.h"
#include "runner/plan/marker.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void print_task(const char *name)
{
    struct marker marker;
    if (strstr(name, TEMPORARY_SUFFIX) || !marker_read(name, &marker))
        return;
    printf("%016" PRIx64 " " MARKER_DIRECTORY "/%s", marker.checksum, name);
    for (size_t i = 0; i < marker_output_count(&marker); i++)
        if (access(marker_output_path(&marker, i), F_OK) == 0)
            printf(" %s", marker_output_path(&marker, i));
    putchar('\n');
    marker_free(&marker);
}

int main(int argc, char **argv)
{
    static struct string_list directories;
    const struct command_spec command = {
        .usage = "spillgram finished WORK_DIR",
        .summary =
            "Prints a line for each finished task: a checksum, its marker, and those of its\n"
            "outputs that still exist. A copy of these files resumes the job anywhere.",
        .example = "spillgram finished model/work",
        .operands = &directories,
    };
    options_parse(&command, argc, argv);
    if (directories.count != 1)
        fail_usage("finished takes one directory");
    if (chdir(directories.items[0]) != 0)
        fail_errno("cannot read %s", directories.items[0]);
    struct dirent **entries = NULL;
    int count = scandir(MARKER_DIRECTORY, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        print_task(entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    finish_stdout();
}
