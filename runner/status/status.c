#include "runner/status/status.h"

#include "common/files.h"
#include "common/job/layout.h"
#include "common/memory.h"
#include "common/task_report.h"
#include "runner/execute/system.h"
#include "runner/status/lock.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>

static const double HEARTBEAT_SECONDS = 0.5;

static char *status_path;
static json_t *status;
static double last_save;

static void save(void)
{
    char *text = json_dumps(status, JSON_COMPACT);
    if (text)
        (void)replace_file_unsynced(status_path, text_of(text));
    free(text);
    last_save = steady_seconds();
}

static void set_text(const char *name, const char *text)
{
    json_object_set_new(status, name, json_string_lossy(text, strlen(text)));
}

static double number(const char *name)
{
    return json_number_value(json_object_get(status, name));
}

/* The file has no checksum, so a time in it may be any number. */
static double time_in(const char *name)
{
    return fmin(fmax(number(name), 0), wall_seconds());
}

static bool is_running(void)
{
    const char *state = json_string_value(json_object_get(status, "state"));
    return state && strcmp(state, "running") == 0;
}

void status_open(const char *out_directory)
{
    free(status_path);
    json_decref(status);
    status_path = format_string("%s/" STATUS_NAME, out_directory);
    status = json_load_file(status_path, 0, NULL);
    last_save = steady_seconds();
}

void status_begin(const char *out_directory, const char *job, int pid, uint64_t stall_seconds)
{
    status_path = format_string("%s/" STATUS_NAME, out_directory);
    status =
        json_pack("{si ss ss si sf sI}", "version", 1, "state", "running", "job", job, "pid", pid,
                  "started", wall_seconds(), "stall_timeout_seconds", (json_int_t)stall_seconds);
    /* If the disk is too full for the new status, the old "done" must not stand. */
    remove_file(status_path);
    status_report("input", 0, 0);
}

void status_report(const char *stage, double progress, double idle_seconds)
{
    set_text("stage", stage);
    json_object_set_new(status, "progress", json_real(round(progress * 1000) / 1000));
    json_object_set_new(status, "last_output", json_real(wall_seconds() - idle_seconds));
    save();
}

void status_heartbeat(void)
{
    if (steady_seconds() - last_save < HEARTBEAT_SECONDS)
        return;
    json_object_set_new(status, "last_output", json_real(wall_seconds()));
    save();
}

void status_end(const char *state, const char *message)
{
    if (!is_running())
        return;
    set_text("state", state);
    set_text("message", message);
    save();
}

void status_fail(const char *state, const char *format, ...)
{
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    status_end(state, message);
    fail("%s", message);
}

static void spell_out_time(const char *name)
{
    char text[32] = "";
    struct tm fields;
    time_t seconds = (time_t)time_in(name);
    if (gmtime_r(&seconds, &fields))
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &fields);
    set_text(name, text);
}

json_t *status_inspect(const char *out_directory)
{
    char *lock_path = format_string("%s/" LOCK_NAME, out_directory);
    /* Before and after, since a run may begin or end while we look. */
    bool alive = lock_is_held(lock_path);
    status_open(out_directory);
    alive = alive || lock_is_held(lock_path);
    free(lock_path);
    if (!json_is_string(json_object_get(status, "state")))
        return NULL;
    double idle_seconds = fmax(wall_seconds() - time_in("last_output"), 0);
    if (is_running() && !alive) {
        set_text("state", "failed");
        set_text("message", "the run was killed; the same command resumes it");
    } else if (is_running() && idle_seconds > number("stall_timeout_seconds") + HEARTBEAT_SECONDS) {
        set_text("state", "stalled");
    }
    json_object_set_new(status, "idle_seconds", json_integer((json_int_t)idle_seconds));
    spell_out_time("started");
    spell_out_time("last_output");
    return status;
}
