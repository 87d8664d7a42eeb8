# shellcheck shell=bash
# Shares --memory among the workers.
# shellcheck disable=SC2034 # the jobs read these variables

readonly MEGABYTE=$((1 << 20))
readonly LEAST_TASK_MEMORY=$((24 * MEGABYTE))
# What is not a task's to use: this shell and the watcher; GNU parallel; each task's worker.
readonly RUNNER_MEMORY=$((6 * MEGABYTE)) BACK_END_MEMORY=$((16 * MEGABYTE)) WORKER_MEMORY=$MEGABYTE
readonly LEAST_MEMORY=$((RUNNER_MEMORY + LEAST_TASK_MEMORY + WORKER_MEMORY))

# Fewer workers do better than workers with too little memory. One worker needs no GNU parallel.
share_memory() {
    local per_worker=$((LEAST_TASK_MEMORY + WORKER_MEMORY)) shared=$((MEMORY - RUNNER_MEMORY))
    local affordable=$(((shared - BACK_END_MEMORY) / per_worker))
    [[ -n $WORKERS ]] || WORKERS=$("$BIN_DIR/count-cores")
    ((WORKERS <= affordable)) || WORKERS=$((affordable > 1 ? affordable : 1))
    ((WORKERS == 1)) || shared=$((shared - BACK_END_MEMORY))
    TASK_MEMORY=$((shared / WORKERS - WORKER_MEMORY))
    ALONE_MEMORY=$((shared - WORKERS * WORKER_MEMORY))
}
