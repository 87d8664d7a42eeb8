#include "runner/schedule/watcher.h"

#include "common/child.h"
#include "common/files.h"
#include "common/units.h"
#include "runner/execute/system.h"
#include "runner/plan/disk_space.h"
#include "runner/plan/housekeeping.h"
#include "runner/schedule/scheduler.h"
#include "runner/status/journal.h"
#include "runner/status/progress_view.h"
#include "runner/status/status.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#define MESSAGE_PREFIX "spillgram: "
#define JOB_FAILED "parallel: This job failed"

enum {
    POLL_MILLISECONDS = 100,
    READ_BYTES = 64 << 10,
};

static const double LOOK_SECONDS = 0.05, ROLL_CALL_SECONDS = 1;

struct watcher {
    const struct graph *graph;
    struct scheduler scheduler;
    struct progress_view view;
    struct pollfd events; /* the back end's stdout; -1 once it has ended */
    struct buffer unread;
    char *cause; /* of the failure, once there is one */
    bool stalled;
    uint64_t activity;
    double idle_seconds, last_look, next_roll_call;
};

static volatile sig_atomic_t ending_signal;

static void note_signal(int number)
{
    ending_signal = number;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void relay_line(struct watcher *watcher, const char *line)
{
    bool ours = starts_with(line, MESSAGE_PREFIX);
    const char *text = line + (ours ? strlen(MESSAGE_PREFIX) : 0);
    bool is_cause = ours && !starts_with(text, "warning: ") && !starts_with(text, "note: ");
    if (!*line || ending_signal || (is_cause && watcher->cause))
        return;
    progress_view_clear(&watcher->view);
    if (is_cause)
        watcher->cause = format_string("%s", text);
    if (is_cause && watcher->scheduler.failure == STATUS_DAMAGED)
        journal_warning("%s; it is made again", text);
    else
        fprintf(stderr, "%s\n", line);
}

static void stop_because(struct watcher *watcher, char *cause)
{
    char *line = format_string(MESSAGE_PREFIX "%s", cause);
    relay_line(watcher, line);
    free(line);
    free(cause);
}

static bool goes_on(const struct watcher *watcher)
{
    return watcher->events.fd >= 0 && !watcher->cause && !watcher->scheduler.failure &&
           !ending_signal;
}

static void read_events(struct watcher *watcher)
{
    struct buffer *unread = &watcher->unread;
    ssize_t count = read(watcher->events.fd, buffer_reserve(unread, READ_BYTES), READ_BYTES);
    if (count <= 0) {
        close(watcher->events.fd);
        watcher->events.fd = -1;
        return;
    }
    char *line = unread->bytes, *limit = line + unread->length + count;
    for (char *end; goes_on(watcher) && (end = memchr(line, '\n', (size_t)(limit - line)));
         line = end + 1) {
        *end = '\0';
        /* The end of a task may bring a message. */
        if (strstr(line, " ended"))
            progress_view_clear(&watcher->view);
        if (!scheduler_take_event(&watcher->scheduler, line))
            relay_line(watcher, line);
    }
    unread->length = (size_t)(limit - line);
    memmove(unread->bytes, line, unread->length);
}

/* GNU parallel does not notice a dead task while it waits for the next line. */
static void call_roll(struct watcher *watcher)
{
    const struct task *vanished = scheduler_find_vanished(&watcher->scheduler);
    if (vanished && poll(&watcher->events, 1, 0) == 0)
        stop_because(watcher, format_string("the worker of the task %s was ended; the same command "
                                            "resumes the job",
                                            graph_string(watcher->graph, vanished->name)));
    watcher->next_roll_call = watcher->last_look + ROLL_CALL_SECONDS;
}

static void look(struct watcher *watcher)
{
    const struct graph *graph = watcher->graph;
    uint64_t activity = 0;
    for (uint32_t i = 0; i < graph->count.tasks; i++)
        activity += graph->tasks[i].progress.ticks + graph->tasks[i].state;
    double gap = waking_seconds_since(&watcher->last_look);
    watcher->idle_seconds = activity == watcher->activity ? watcher->idle_seconds + gap : 0;
    watcher->activity = activity;
    scheduler_check_nodes(&watcher->scheduler, gap);
    if (progress_view_update(&watcher->view, watcher->idle_seconds)) {
        char *refusal = disk_space_check(graph);
        if (refusal)
            stop_because(watcher, refusal);
    } else if (watcher->idle_seconds > (double)graph->job->stall_seconds &&
               watcher->scheduler.unfinished) {
        watcher->stalled = true;
        stop_because(watcher,
                     format_string("stalled: no progress in stage %s for %s; the same command "
                                   "resumes the job, and --stall-timeout allows longer",
                                   graph_stage_name(graph, watcher->view.stage),
                                   duration_text(watcher->idle_seconds).text));
    } else if (watcher->last_look >= watcher->next_roll_call) {
        call_roll(watcher);
    }
}

static void watch(struct watcher *watcher)
{
    struct scheduler *scheduler = &watcher->scheduler;
    for (uint32_t seen = 0; goes_on(watcher);) {
        if (seen != scheduler->unfinished || steady_seconds() >= watcher->last_look + LOOK_SECONDS)
            look(watcher);
        seen = scheduler->unfinished;
        if (seen == 0 || !goes_on(watcher))
            break;
        scheduler_hand_out(scheduler);
        if (poll(&watcher->events, 1, POLL_MILLISECONDS) > 0)
            read_events(watcher);
    }
    for (char *rest = scheduler->messages, *line; (line = strsep(&rest, "\n"));)
        relay_line(watcher, line);
    progress_view_clear(&watcher->view);
}

static int conclude(struct watcher *watcher, const char *complaints)
{
    int failure = watcher->scheduler.failure;
    if (watcher->scheduler.unfinished == 0 && !watcher->cause)
        return EXIT_SUCCESS;
    if (ending_signal)
        return 128 + ending_signal;
    if (failure == STATUS_DAMAGED)
        return failure;
    /* That line of GNU parallel's adds nothing. */
    if (starts_with(complaints, JOB_FAILED))
        complaints = "";
    if (!watcher->cause)
        stop_because(watcher, format_string("a worker ended before its task did%s%.*s; the same "
                                            "command resumes the job",
                                            *complaints ? ": " : "", (int)strcspn(complaints, "\n"),
                                            complaints));
    status_end(watcher->stalled ? "stalled" : "failed", watcher->cause);
    return failure ? failure : STATUS_FAILED;
}

int watcher_run(const struct graph *graph, const char *const back_end[], bool back_end_queues)
{
    int tasks[2], events[2], complaints = memory_file_create();
    if (pipe2(tasks, O_CLOEXEC) != 0 || pipe2(events, O_CLOEXEC) != 0)
        fail_errno("cannot start the workers");
    /* Emulators such as qemu-user refuse this. Orphans then still die, but we cannot await them. */
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGTERM, note_signal);
    signal(SIGPIPE, SIG_IGN);
    /* Even if the shell is killed, we end the back end's processes, and hold the locks till then.
     */
    (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
    pid_t child = child_start(back_end, tasks[0], events[1], complaints);
    close(tasks[0]);
    close(events[1]);

    struct watcher watcher = {graph,
                              scheduler_create(graph, tasks[1], back_end_queues),
                              progress_view_create(graph),
                              {.fd = events[0], .events = POLLIN},
                              .last_look = steady_seconds()};
    if (back_end_queues) {
        scheduler_hand_out(&watcher.scheduler);
        scheduler_fill_queue(&watcher.scheduler);
    }
    watch(&watcher);
    kill(child, SIGKILL);
    close(tasks[1]);
    if (watcher.events.fd >= 0)
        close(watcher.events.fd);
    end_child_processes();
    if (watcher.scheduler.unfinished || graph->job->on_nodes)
        housekeeping_remove_temporaries(graph);
    char *complaint_text = memory_file_take(complaints, NULL);
    int status = conclude(&watcher, complaint_text);
    scheduler_free(&watcher.scheduler);
    free(complaint_text);
    free(watcher.unread.bytes);
    free(watcher.cause);
    return status;
}
