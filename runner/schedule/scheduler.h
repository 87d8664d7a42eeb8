/* Hands each task to the back end once its inputs are made, and acts on what comes back
 * (runner/execute/task_events.h): it writes the marker, or tries elsewhere or with more memory.
 *
 * The back end reads a line for each task, "RECORD HOST CORES MEGABYTES NAME", where HOST counts
 * from 0 for this machine. It must start `run-task RECORD` in the work directory. */
#ifndef RUNNER_SCHEDULE_SCHEDULER_H
#define RUNNER_SCHEDULE_SCHEDULER_H

#include "common/buffer.h"
#include "runner/graph/graph.h"

/* One try at a task, from its line to the back end until it has ended. */
struct attempt {
    uint32_t number;
    int pid; /* of run-task, once it has started on this machine */
    bool logging_in;
    double silent_seconds;
    struct buffer result;
    char *suspicion; /* how an earlier attempt failed on the task's suspect_host */
};

struct scheduler {
    const struct graph *graph;
    int back_end;         /* its stdin */
    bool back_end_queues; /* it keeps to this machine's slots by itself */
    struct attempt *attempts;
    uint32_t unfinished;
    int failure;    /* the phase's exit status, once a task has failed for good */
    char *messages; /* that task's */
};

struct scheduler scheduler_create(const struct graph *graph, int back_end, bool back_end_queues);
void scheduler_hand_out(struct scheduler *scheduler);
/* After the first tasks: adds lines "none" until a back end has had one for each slot that the
 * phase can use. Older versions of GNU parallel start nothing before that. */
void scheduler_fill_queue(const struct scheduler *scheduler);
/* Returns false if the line is no event. */
bool scheduler_take_event(struct scheduler *scheduler, char *line);
/* Gives up the nodes that have been silent too long, `seconds` after the last call. */
void scheduler_check_nodes(struct scheduler *scheduler, double seconds);
/* A running task whose process on this machine is gone, or NULL. Its last events may be unread. */
const struct task *scheduler_find_vanished(const struct scheduler *scheduler);
/* Takes back the tasks that have not ended. */
void scheduler_free(struct scheduler *scheduler);

#endif
