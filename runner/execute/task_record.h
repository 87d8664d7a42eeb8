/* All that run-task needs to know of a task, as one file of records (common/job/records.h). Paths
 * are relative to the work directory, or absolute. The scheduler removes the file to take the task
 * back, and run-task then gives it up. */
#ifndef RUNNER_EXECUTE_TASK_RECORD_H
#define RUNNER_EXECUTE_TASK_RECORD_H

#include "common/buffer.h"
#include "common/string_list.h"

/* An input that goes to a host over ssh. */
struct shipment {
    const char *path, *remote_path;
    uint64_t shared_id;      /* not 0 if the host should keep it for other tasks */
    uint64_t offset, length; /* the part that the task reads */
    uint64_t head_bytes;     /* it also reads this much from the start */
};

struct task_record {
    const char *bin_directory;
    const char *standard_input; /* a path, or "" */
    const char *login;          /* a line for sh that starts serve-task on a host; or "" */
    uint64_t hash_threads;      /* 0 if the outputs need no hashes */
    uint64_t stall_seconds;     /* the job's */
    bool on_node;               /* other machines write the work directory too */
    struct string_list command, inputs, outputs;
    struct shipment *shipments;
    size_t shipment_count, shipment_capacity;
    char *bytes; /* of a record that was read; its strings point here */
};

void task_record_write(const struct task_record *record, const char *path);
struct task_record task_record_read(int fd, const char *path);
void task_record_add_shipment(struct task_record *record, struct shipment shipment);
/* Frees the lists, and the strings only if they were read. */
void task_record_free(struct task_record *record);

#endif
