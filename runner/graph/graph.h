/* A job's tasks and files, and the state of each.
 *
 * The graph is a few flat arrays that refer to each other by index. The planner builds it from the
 * job's declarations and saves it (graph_file.h) for the scheduler and the publisher.
 * Tasks are in declaration order, and a task's inputs come from
 * earlier tasks. The user's inputs are the first files. */
#ifndef RUNNER_GRAPH_GRAPH_H
#define RUNNER_GRAPH_GRAPH_H

#include "common/job/content_hash.h"
#include "common/progress.h"

#include <stddef.h>

#define NO_TASK UINT32_MAX

/* An offset into the graph's strings; 0 is the empty string. */
typedef uint32_t string_id;

struct span {
    uint32_t first, count;
};

enum presence {
    FILE_UNCHECKED,
    FILE_ABSENT,
    FILE_DAMAGED,
    FILE_INTACT,
    FILE_PUBLISHED, /* intact at its destination, and not in the work directory */
};

struct file {
    string_id path, name, destination;
    uint32_t producer; /* NO_TASK for a file of the user's */
    uint32_t reader_count, remote_reader_count, unfinished_readers;
    struct content content; /* once its producer is done */
    uint64_t stamp;         /* of a user's file, when it was hashed */
    enum presence presence;
    bool scratch, in_ledger;
    bool streamed; /* its destination is written to, not replaced */
    bool is_model; /* a query can read it alone, so it is never missing from its destination */
};

/* Part of a file that a task reads. It becomes --slice, or `flag` and the path if that is set. */
struct file_range {
    uint32_t file;
    string_id flag;
    uint64_t offset, length;
};

enum task_state {
    TASK_REUSED,
    TASK_DEFERRED, /* not done, and past --stage */
    TASK_PENDING,
    TASK_QUEUED, /* handed to the back end */
    TASK_RUNNING,
    TASK_FINISHED,
};

struct task {
    string_id name;
    uint32_t stage;
    struct span inputs;    /* links to files; includes those of the ranges */
    struct span outputs;   /* files */
    struct span arguments; /* links to strings; the first is the program */
    struct span tuning;    /* links to strings */
    struct span ranges;
    uint32_t phase_start; /* the tasks before this index were done when it was declared */
    uint64_t estimate_bytes, needed_memory_bytes;
    bool remote, alone, repeatable, reads_heads;
    bool writes_part;  /* its outputs are receipts; see common/job/shared_file.h */
    bool lists_inputs; /* gets the path and the name of each input on stdin */

    bool remade; /* runs only to bring back outputs whose content is known */
    bool ran_in_earlier_phase;
    bool stays_here; /* it has failed on a host */
    enum task_state state;
    uint32_t made_inputs;             /* so many of the first are known to be made */
    uint32_t host, slots, connection; /* where it was last placed */
    uint32_t suspect_host;            /* is at fault if the task succeeds here; 0 for none */
    struct progress progress;
    uint64_t input_bytes, memory_bytes;
    double started, ended; /* by the wall clock */
};

/* A machine that runs tasks. The first is this one. */
struct host {
    string_id name;
    string_id login; /* for --hosts: a line for sh that starts serve-task there */
    uint32_t slots;
    uint64_t slot_memory_bytes;
    uint32_t busy_slots, task_count, logins;
    bool dead;
    uint64_t sent_bytes, received_bytes;
};

struct job {
    string_id name, out_directory, bin_directory;
    struct span stages, settings; /* links to strings; settings are pairs of name and value */
    struct span side_files;       /* links to the paths of the files that flags name */
    uint32_t stop_stage, workers, input_count;
    uint32_t first_planned_task; /* tasks from here on were declared from the plan of chunks */
    uint64_t fingerprint, stall_seconds;
    uint64_t run_id; /* when this invocation began, in microseconds */
    bool force, keep_runs, quiet, check_disk;
    bool local_takes_remote; /* tasks marked --remote may also run here */
    bool on_nodes;           /* the other hosts see the work directory, and run every task */
    bool disposable;         /* the work directory ends with the run, so nothing is hashed */

    uint32_t logged_stages; /* how many have had their line */
};

struct graph_counts {
    uint32_t tasks, files, ranges, hosts, links, string_bytes;
};

struct graph {
    struct job *job;
    struct task *tasks;
    struct file *files;
    struct file_range *ranges;
    struct host *hosts;
    uint32_t *links;
    char *strings;
    struct graph_counts count;
    uint32_t
        *path_table;   /* only while planning: each output's index plus 1, by a hash of its path */
    size_t path_slots; /* a power of two */
};

static inline const char *graph_string(const struct graph *graph, string_id id)
{
    return graph->strings + id;
}

static inline const char *graph_word(const struct graph *graph, struct span span, uint32_t index)
{
    return graph_string(graph, graph->links[span.first + index]);
}

static inline const char *graph_stage_name(const struct graph *graph, uint32_t stage)
{
    return graph_word(graph, graph->job->stages, stage);
}

static inline struct file *task_input(const struct graph *graph, const struct task *task,
                                      uint32_t index)
{
    return &graph->files[graph->links[task->inputs.first + index]];
}

static inline struct file *task_output(const struct graph *graph, const struct task *task,
                                       uint32_t index)
{
    return &graph->files[task->outputs.first + index];
}

static inline bool task_is_done(const struct task *task)
{
    return task->state == TASK_REUSED || task->state == TASK_FINISHED;
}

/* Whether the current phase runs it, or has. */
static inline bool task_is_scheduled(const struct task *task)
{
    return task->state >= TASK_PENDING;
}

/* What the slots in which it was placed give it. */
static inline uint64_t task_memory_share(const struct graph *graph, const struct task *task)
{
    return task->slots * graph->hosts[task->host].slot_memory_bytes;
}

/* The slot of the path table that holds this output, or would. */
uint32_t *graph_path_slot(const struct graph *graph, const char *path);
/* NULL if no task makes it. */
struct file *graph_output_at(const struct graph *graph, const char *path);

/* A hash of all that a task's outputs depend on: its command and the content of its inputs. */
uint64_t task_key(const struct graph *graph, const struct task *task);
uint64_t task_input_bytes(const struct graph *graph, const struct task *task);
/* Fails if a file of the user's no longer holds what was hashed. */
void graph_check_source(const struct graph *graph, struct file *file);

#endif
