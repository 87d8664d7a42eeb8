/* The runner's own files. Its programs run in the work directory, so these paths are relative. */
#ifndef COMMON_JOB_LAYOUT_H
#define COMMON_JOB_LAYOUT_H

#define MARKER_DIRECTORY "markers"

/* Both the work directory and the output directory have one. */
#define PRIVATE_DIRECTORY ".spillgram"

#define LEDGER_PATH PRIVATE_DIRECTORY "/ledger"
#define LEDGER_FORMAT "ledger 1" /* a checksummed file of paths, each ended by a NUL */

/* What follows belongs to one invocation. */
#define RUN_DIRECTORY PRIVATE_DIRECTORY "/run"
#define DECLARATIONS_PATH RUN_DIRECTORY "/declarations"
#define INPUTS_PATH RUN_DIRECTORY "/inputs"
#define INPUT_KINDS_PATH RUN_DIRECTORY "/kinds" /* for the shell: lines of NUMBER KIND SIZE */
#define GRAPH_PATH RUN_DIRECTORY "/graph"
#define JOURNAL_PATH RUN_DIRECTORY "/journal"
#define PENDING_PATH RUN_DIRECTORY "/pending"
#define REPORT_COPY_PATH RUN_DIRECTORY "/report"
#define TASK_RECORD_PREFIX RUN_DIRECTORY "/task-"

/* Relative to the output directory. */
#define LOCK_NAME PRIVATE_DIRECTORY "/lock"
#define RESULTS_LOCK_NAME PRIVATE_DIRECTORY "/results-lock"
#define STATUS_NAME PRIVATE_DIRECTORY "/status"
#define MANIFEST_NAME PRIVATE_DIRECTORY "/manifest"
#define REPORT_NAME "report.json"

#endif
