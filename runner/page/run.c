#include "runner/page/run.h"

#include "common/job/layout.h"
#include "common/memory.h"
#include "common/task_report.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NEWEST_VERSION = 1
};

static const char *const colours[MAX_RUNS] = {"#2f7ed8", "#e8710a", "#1a9e77", "#c8509b",
                                              "#8a6fdf", "#b59a00", "#17a9c4", "#d64545",
                                              "#7a9a2e", "#a5714f", "#77869b", "#f08fa3"};

/* HTML has no way to write most control characters, so each becomes its picture, from U+2400. */
static void picture_controls(json_t *string)
{
    const char *bytes = json_string_value(string);
    size_t length = json_string_length(string);
    char *shown = allocate(length + 1, 3), *end = shown;
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)bytes[i] < ' ') {
            end = stpcpy(end, "\xe2\x90");
            *end++ = (char)(0x80 + bytes[i]);
        } else {
            *end++ = bytes[i];
        }
    }
    json_string_set(string, shown);
    free(shown);
}

static void picture_all_controls(json_t *value)
{
    const char *key;
    size_t index;
    json_t *member;
    if (json_is_string(value))
        picture_controls(value);
    json_object_foreach(value, key, member) picture_all_controls(member);
    json_array_foreach(value, index, member) picture_all_controls(member);
}

static json_t *load_report(const char *directory)
{
    char *path = format_string("%s/" REPORT_NAME, directory);
    FILE *file = fopen(path, "re");
    if (!file && (errno == ENOENT || errno == ENOTDIR))
        fail("there is no %s; name the --out-dir of a job that has finished", path);
    if (!file)
        fail_errno("cannot read %s", path);
    json_error_t error;
    json_t *report = json_loadf(file, JSON_ALLOW_NUL, &error);
    fclose(file);
    if (!report)
        fail("%s, line %d: %s; run the job again to rewrite it", path, error.line, error.text);
    if (figure_in(report, "version") > NEWEST_VERSION)
        fail("%s is from a newer spillgram; upgrade this one", path);
    if (!json_is_array(json_object_get(report, "stages")))
        fail("%s lists no stages, so it is not a job's report", path);
    picture_all_controls(report);
    free(path);
    return report;
}

static char *last_name_in(const char *directory)
{
    char *path = realpath(directory, NULL);
    if (!path)
        fail_errno("cannot find %s", directory);
    char *name = format_string("%s", basename(path));
    free(path);
    return name;
}

/* The directory's own name, or its path as it was typed where two runs share that name. */
static json_t *name_run(const struct string_list *directories, size_t index)
{
    char *own = last_name_in(directories->items[index]);
    const char *chosen = own;
    for (size_t i = 0; i < directories->count; i++) {
        char *other = last_name_in(directories->items[i]);
        if (i != index && strcmp(own, other) == 0)
            chosen = directories->items[index];
        free(other);
    }
    json_t *name = json_string_lossy(chosen, strlen(chosen));
    picture_controls(name);
    free(own);
    return name;
}

struct runs runs_load(const struct string_list *directories)
{
    if (directories->count > MAX_RUNS)
        fail_usage("a page compares at most %d runs, not %zu", MAX_RUNS, directories->count);
    struct runs runs = {.count = directories->count};
    for (size_t i = 0; i < runs.count; i++)
        runs.items[i] = (struct run){load_report(directories->items[i]), NULL, colours[i]};
    for (size_t i = 0; i < runs.count; i++)
        runs.items[i].name = name_run(directories, i);
    return runs;
}

void runs_free(struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++) {
        json_decref(runs->items[i].report);
        json_decref(runs->items[i].name);
    }
}

json_t *runs_names_in(const struct runs *runs, const char *list)
{
    json_t *names = json_object(), *entry;
    for (size_t i = 0; i < runs->count; i++) {
        json_t *entries = run_part(&runs->items[i], list);
        size_t index;
        json_object_update(names, entries);
        json_array_foreach(entries, index, entry)
            json_object_set(names, string_in(entry, "name"), entry);
    }
    return names;
}

const char *run_name(const struct run *run)
{
    return json_string_value(run->name);
}

json_t *run_part(const struct run *run, const char *key)
{
    return json_object_get(run->report, key);
}

json_t *run_entry(const struct run *run, const char *list, const char *name)
{
    json_t *entries = run_part(run, list), *entry;
    size_t index;
    json_array_foreach(entries, index,
                       entry) if (strcmp(string_in(entry, "name"), name) == 0) return entry;
    return json_object_get(entries, name);
}

double run_stage_seconds(const struct run *run)
{
    double seconds = 0;
    size_t index;
    const json_t *stage;
    json_array_foreach(run_part(run, "stages"), index, stage) seconds +=
        figure_in(stage, "seconds");
    return seconds;
}

bool run_reused_work(const struct run *run)
{
    size_t index;
    const json_t *stage;
    json_array_foreach(run_part(run, "stages"), index,
                       stage) if (json_is_true(json_object_get(stage, "reused")) ||
                                  figure_in(stage, "reused_tasks") > 0) return true;
    return false;
}

double figure_of(const json_t *number)
{
    return fmin(fmax(json_number_value(number), 0), 0x1p53);
}

double figure_in(const json_t *object, const char *key)
{
    return figure_of(json_object_get(object, key));
}

const char *string_of(const json_t *string)
{
    return json_is_string(string) ? json_string_value(string) : "";
}

const char *string_in(const json_t *object, const char *key)
{
    return string_of(json_object_get(object, key));
}
