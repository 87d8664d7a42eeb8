/* Keeps a reader of an output directory from seeing a job's results half replaced. The job holds
 * the lock while it swaps the files, and a reader while it opens them; open files stay whole. */
#ifndef COMMON_JOB_RESULTS_LOCK_H
#define COMMON_JOB_RESULTS_LOCK_H

/* Both return a descriptor to close(), or -1 where the directory has no lock. They go on without
 * the lock after some seconds, so that a suspended process holds nobody up for good. */
int results_lock_for_reading(const char *out_directory);
int results_lock_for_replacing(const char *out_directory);

#endif
