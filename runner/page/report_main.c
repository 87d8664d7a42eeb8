#include "common/files.h"
#include "common/memory.h"
#include "common/output_file.h"
#include "lib/base/bytes.h"
#include "runner/page/page.h"

#include <stdlib.h>

#define PAGE_NAME "report.html"
#define PAGE_START "<!DOCTYPE html"

static char *render(const struct string_list *directories, size_t *length)
{
    struct runs runs = runs_load(directories);
    char *text;
    FILE *page = open_memstream(&text, length);
    if (!page)
        fail_errno("cannot make the page");
    page_write(page, &runs);
    if (ferror(page) || fclose(page) != 0)
        fail_errno("cannot make the page");
    runs_free(&runs);
    return text;
}

/* A slip of the hand must not replace a model's file. */
static void check_is_no_other_file(const char *path)
{
    char start[sizeof PAGE_START] = "";
    FILE *file = is_stream(path) ? NULL : fopen(path, "re");
    if (!file)
        return;
    if (fread(start, 1, strlen(PAGE_START), file) > 0 && strcasecmp(start, PAGE_START) != 0)
        fail_usage("%s exists and is no web page; name another --output", path);
    fclose(file);
}

static void publish(const char *path, const char *text, size_t length)
{
    struct output_file *file = output_file_create(path);
    output_file_write(file, text, length);
    output_file_commit(file);
    puts(path);
}

int main(int argc, char **argv)
{
    static struct string_list directories;
    const char *output = NULL;
    const struct option_spec options[] = {
        {"--output FILE", OPTION_TEXT, &output, OPTIONAL, "write the page here, and into no DIR"},
    };
    const struct command_spec command = {
        .usage = "spillgram report DIR... [--output FILE]",
        .summary =
            "Charts a finished job as one web page, DIR/" PAGE_NAME ", and prints its path.\n"
            "Several runs are overlaid and compared with the first; each DIR gets the page.",
        .example = "spillgram report before after",
        COMMAND_OPTIONS(options),
        .operands = &directories,
    };
    options_parse(&command, argc, argv);
    if (directories.count == 0)
        fail_usage("report needs the --out-dir of a job");
    if (output)
        check_is_no_other_file(output);
    size_t length;
    char *text = render(&directories, &length);
    if (output)
        publish(output, text, length);
    for (size_t i = 0; !output && i < directories.count; i++) {
        char *path = format_string("%s/" PAGE_NAME, directories.items[i]);
        publish(path, text, length);
        free(path);
    }
    free(text);
    finish_stdout();
}
