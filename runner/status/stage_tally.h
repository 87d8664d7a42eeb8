/* Adds up the figures of a stage's tasks, for its line in the log and its entry in the report. */
#ifndef RUNNER_STATUS_STAGE_TALLY_H
#define RUNNER_STATUS_STAGE_TALLY_H

#include <stddef.h>
#include <stdint.h>

struct task_period {
    double started, ended;
    uint64_t memory_bytes;
};

struct stage_tally {
    struct task_period *periods; /* for the caller to free() */
    size_t count, capacity;
};

void stage_tally_add(struct stage_tally *tally, struct task_period period);
/* The time in which at least one task ran, so a pause before a resume does not count. */
double stage_tally_seconds(struct stage_tally *tally);
/* The most that tasks which ran together may have held. */
uint64_t stage_tally_peak_memory(const struct stage_tally *tally);

#endif
