# shellcheck shell=bash
# Shares --memory among the workers.
# shellcheck disable=SC2034 # the jobs read these variables

readonly MEGABYTE=$((1 << 20))
readonly LEAST_TASK_MEMORY=$((24 * MEGABYTE))
# What is not a task's to use: this shell and the watcher; GNU parallel; each task's worker.
readonly RUNNER_MEMORY=$((6 * MEGABYTE)) BACK_END_MEMORY=$((16 * MEGABYTE)) WORKER_MEMORY=$MEGABYTE
readonly LEAST_MEMORY=$((RUNNER_MEMORY + LEAST_TASK_MEMORY + WORKER_MEMORY))

# limit_cores QUOTA PERIOD: a cgroup's share of CPU time; 'max' or -1 is no limit.
limit_cores() {
    [[ $1 != [1-9]* ]] || (($1 >= WORKERS * $2)) || WORKERS=$((($1 + $2 - 1) / $2))
}

# The cores that we may run on, and that our cgroup and those above it let us keep busy.
count_cores() {
    local root=${SPILLGRAM_CGROUP_ROOT:-/sys/fs/cgroup} controllers path directory quota period
    WORKERS=$(OMP_NUM_THREADS='' OMP_THREAD_LIMIT='' nproc)
    [[ -r /proc/self/cgroup ]] || return 0
    while IFS=: read -r _ controllers path; do
        [[ -z $controllers || ,$controllers, == *,cpu,* ]] || continue
        path=${path%/}/
        while [[ $path == */* ]]; do
            path=${path%/*} directory=$root${controllers:+/$controllers}$path
            if [[ -r $directory/cpu.max ]] && read -r quota period <"$directory/cpu.max"; then
                limit_cores "$quota" "$period"
            elif [[ -r $directory/cpu.cfs_quota_us ]]; then
                limit_cores "$(<"$directory/cpu.cfs_quota_us")" "$(<"$directory/cpu.cfs_period_us")"
            fi
        done
    done </proc/self/cgroup
}

# Fewer workers do better than workers with too little memory. One worker needs no GNU parallel.
share_memory() {
    local per_worker=$((LEAST_TASK_MEMORY + WORKER_MEMORY)) shared=$((MEMORY - RUNNER_MEMORY))
    local affordable=$(((shared - BACK_END_MEMORY) / per_worker))
    [[ -n $WORKERS ]] || count_cores
    ((WORKERS <= affordable)) || WORKERS=$((affordable > 1 ? affordable : 1))
    ((WORKERS == 1)) || shared=$((shared - BACK_END_MEMORY))
    TASK_MEMORY=$((shared / WORKERS - WORKER_MEMORY))
    ALONE_MEMORY=$((shared - WORKERS * WORKER_MEMORY))
}
