#include "runner/execute/watcher.h"

#include "common/child.h"
#include "common/files.h"
#include "common/job/layout.h"
#include "common/memory.h"
#include "common/units.h"
#include "runner/execute/system.h"
#include "runner/plan/disk_space.h"
#include "runner/plan/housekeeping.h"
#include "runner/status/journal.h"
#include "runner/status/progress_view.h"
#include "runner/status/status.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MESSAGE_PREFIX "spillgram: "
#define JOB_FAILED "parallel: This job failed"

enum {
    POLL_MILLISECONDS = 100,
    MESSAGE_BYTES = 16 << 10,
};

/* A longer gap between two looks means that the whole job was suspended, which is no stall. */
static const double LONGEST_GAP_SECONDS = 1;

struct watcher {
    const struct graph *graph;
    struct progress_view view;
    int messages; /* the pipe from the workers; -1 once it has ended */
    char unfinished_line[MESSAGE_BYTES];
    size_t unfinished_length;
    char *cause; /* of the failure, once there is one */
    bool stalled;
    uint64_t activity;
    double idle_seconds, last_look;
};

static volatile sig_atomic_t ending_signal;

static void note_signal(int number)
{
    ending_signal = number;
}

static void relay_line(struct watcher *watcher, const char *line)
{
    bool ours = strncmp(line, MESSAGE_PREFIX, strlen(MESSAGE_PREFIX)) == 0;
    const char *text = line + (ours ? strlen(MESSAGE_PREFIX) : 0);
    bool is_cause = ours && strncmp(text, "warning: ", strlen("warning: ")) != 0 &&
                    strncmp(text, "note: ", strlen("note: ")) != 0;
    if (!*line || ending_signal || (is_cause && watcher->cause))
        return;
    progress_view_clear(&watcher->view);
    if (is_cause)
        watcher->cause = format_string("%s", text);
    if (is_cause && watcher->graph->job->failure == STATUS_DAMAGED)
        journal_warning("%s; it is made again", text);
    else
        fprintf(stderr, "%s\n", line);
}

static void relay_messages(struct watcher *watcher)
{
    char *buffer = watcher->unfinished_line;
    size_t held = watcher->unfinished_length;
    ssize_t count = read(watcher->messages, buffer + held, MESSAGE_BYTES - 1 - held);
    if (count <= 0) {
        close(watcher->messages);
        watcher->messages = -1;
        return;
    }
    buffer[held + (size_t)count] = '\0';
    char *line = buffer;
    for (char *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        relay_line(watcher, line);
    }
    watcher->unfinished_length = strlen(line) % (MESSAGE_BYTES - 1);
    memmove(buffer, line, watcher->unfinished_length);
}

static void measure_idleness(struct watcher *watcher)
{
    const struct graph *graph = watcher->graph;
    uint64_t activity = 0;
    for (uint32_t i = 0; i < graph->count.tasks; i++)
        activity += graph->tasks[i].progress.ticks + graph->tasks[i].state;
    double now = steady_seconds(), gap = fmin(now - watcher->last_look, LONGEST_GAP_SECONDS);
    watcher->idle_seconds = activity == watcher->activity ? watcher->idle_seconds + gap : 0;
    watcher->activity = activity;
    watcher->last_look = now;
}

static bool all_done(const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->count.tasks; i++)
        if (task_is_scheduled(&graph->tasks[i]) && !task_is_done(&graph->tasks[i]))
            return false;
    return true;
}

static void stop_because(struct watcher *watcher, char *cause)
{
    progress_view_clear(&watcher->view);
    fprintf(stderr, MESSAGE_PREFIX "%s\n", cause);
    watcher->cause = cause;
}

static void look(struct watcher *watcher)
{
    const struct graph *graph = watcher->graph;
    measure_idleness(watcher);
    if (progress_view_update(&watcher->view, watcher->idle_seconds)) {
        char *refusal = disk_space_check(graph);
        if (refusal)
            stop_because(watcher, refusal);
    } else if (watcher->idle_seconds > (double)graph->job->stall_seconds) {
        watcher->stalled = true;
        stop_because(watcher,
                     format_string("stalled: no progress in stage %s for %s; the same command "
                                   "resumes the job, and --stall-timeout allows longer",
                                   graph_stage_name(graph, watcher->view.stage),
                                   duration_text(watcher->idle_seconds).text));
    }
}

/* Each process dies with its parent, and comes to us to be reaped. */
static void end_processes(struct watcher *watcher, pid_t dispatcher)
{
    if (watcher->messages >= 0)
        close(watcher->messages);
    kill(dispatcher, SIGKILL);
    while (TEMP_FAILURE_RETRY(wait(NULL)) > 0)
        continue;
}

static int conclude(struct watcher *watcher, const char *complaints)
{
    const struct graph *graph = watcher->graph;
    if (all_done(graph) && !watcher->cause)
        return EXIT_SUCCESS;
    housekeeping_remove_temporaries(graph);
    if (ending_signal)
        return 128 + ending_signal;
    int failure = graph->job->failure;
    if (failure == STATUS_DAMAGED)
        return failure;
    /* That line of GNU parallel's adds nothing. */
    if (strncmp(complaints, JOB_FAILED, strlen(JOB_FAILED)) == 0)
        complaints = "";
    if (!watcher->cause)
        stop_because(watcher, format_string("a worker ended before its task did%s%.*s; the same "
                                            "command resumes the job",
                                            *complaints ? ": " : "", (int)strcspn(complaints, "\n"),
                                            complaints));
    status_end(watcher->stalled ? "stalled" : "failed", watcher->cause);
    return failure ? failure : STATUS_FAILED;
}

int watcher_run(const struct graph *graph, const char *const dispatcher[])
{
    int ends[2], complaints = memory_file_create();
    int pending = open(PENDING_PATH, O_RDONLY | O_CLOEXEC);
    if (pending < 0 || pipe2(ends, O_CLOEXEC) != 0)
        fail_errno("cannot start the workers");
    /* Emulators such as qemu-user refuse this. Orphans then still die, but we cannot await them. */
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGTERM, note_signal);
    pid_t child = child_start(dispatcher, pending, ends[1], complaints);
    close(ends[1]);
    close(pending);

    struct watcher watcher = {graph, progress_view_create(graph), .messages = ends[0],
                              .last_look = steady_seconds()};
    while (watcher.messages >= 0 && !watcher.cause && !ending_signal) {
        look(&watcher);
        struct pollfd messages = {.fd = watcher.messages, .events = POLLIN};
        if (!watcher.cause && poll(&messages, 1, POLL_MILLISECONDS) > 0)
            relay_messages(&watcher);
    }
    end_processes(&watcher, child);
    if (!watcher.cause && !ending_signal)
        look(&watcher);
    progress_view_clear(&watcher.view);
    char *complaint_text = memory_file_take(complaints, NULL);
    int status = conclude(&watcher, complaint_text);
    free(complaint_text);
    free(watcher.cause);
    return status;
}
