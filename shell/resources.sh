# shellcheck shell=bash
# Shares --memory among the workers.
# shellcheck disable=SC2034 # the jobs read these variables

readonly MEGABYTE=$((1 << 20))
readonly LEAST_TASK_MEMORY=$((24 * MEGABYTE))
# What is not a task's to use: this shell and the watcher; GNU parallel; each task's worker.
readonly RUNNER_MEMORY=$((6 * MEGABYTE)) PARALLEL_MEMORY=$((16 * MEGABYTE)) WORKER_MEMORY=$MEGABYTE

# The cores that we may run on, and that a container's quota lets us keep busy.
count_cores() {
    local quota period
    WORKERS=$(OMP_NUM_THREADS='' OMP_THREAD_LIMIT='' nproc)
    if [[ -r /sys/fs/cgroup/cpu.max ]] && read -r quota period </sys/fs/cgroup/cpu.max &&
        [[ $quota != max ]] && ((quota < WORKERS * period)); then
        WORKERS=$(((quota + period - 1) / period))
    fi
}

# Fewer workers do better than workers with too little memory. One worker needs no GNU parallel.
share_memory() {
    local per_worker=$((LEAST_TASK_MEMORY + WORKER_MEMORY)) shared=$((MEMORY - RUNNER_MEMORY))
    local affordable=$(((shared - PARALLEL_MEMORY) / per_worker))
    ((shared >= per_worker)) || usage_error '--memory is too small: a job needs at least 32M'
    [[ -n $WORKERS ]] || count_cores
    ((WORKERS <= affordable)) || WORKERS=$((affordable > 1 ? affordable : 1))
    ((WORKERS == 1)) || shared=$((shared - PARALLEL_MEMORY))
    TASK_MEMORY=$((shared / WORKERS - WORKER_MEMORY))
    ALONE_MEMORY=$((shared - WORKERS * WORKER_MEMORY))
}
