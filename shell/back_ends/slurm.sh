# shellcheck shell=bash
# The back end of --slurm: each task is a step on a node of this allocation. See docs/slurm.md.
# shellcheck disable=SC2034,SC2154 # these variables are shared with hosts.sh and job_flags.sh

# A step's limit also counts the page cache, so its task gets only this much of it.
readonly TASK_PERCENT_OF_STEP=80

check_allocation() {
    [[ -n ${SLURM_JOB_ID-} && -n ${SLURM_JOB_NODELIST-} ]] ||
        usage_error '--slurm runs inside an allocation; get one with sbatch, or put' \
            "'salloc --nodes=4 --exclusive --mem=0 --no-kill' before this command"
    type -P srun >/dev/null || die "--slurm needs Slurm's srun on the PATH"
}

# Sets host_names and host_slots. Slurm lists the cores as in 8(x3),4.
list_nodes() {
    local names group repeats
    names=$(scontrol show hostnames "$SLURM_JOB_NODELIST") || die 'cannot list the nodes'
    mapfile -t host_names <<<"$names"
    for group in ${SLURM_JOB_CPUS_PER_NODE:+${SLURM_JOB_CPUS_PER_NODE//,/ }}; do
        [[ $group =~ ^([0-9]+)(\(x([0-9]+)\))?$ ]] || break
        for ((repeats = ${BASH_REMATCH[3]:-1}; repeats > 0; repeats--)); do
            host_slots+=("${BASH_REMATCH[1]}")
        done
    done
    ((${#host_slots[@]} == ${#host_names[@]})) ||
        die "SLURM_JOB_CPUS_PER_NODE does not give the cores of each of $SLURM_JOB_NODELIST"
}

# Sets `bytes`: --memory, as far as the allocation has it on that node, or else all that it has.
memory_of_node() {
    local allocated=$(((${SLURM_MEM_PER_NODE:-${SLURM_MEM_PER_CPU:-0} * host_slots[$1]}) * MEGABYTE))
    bytes=$MEMORY
    if ((allocated > 0)) && { ! $MEMORY_IS_GIVEN || ((allocated < MEMORY)); }; then
        bytes=$allocated
    fi
}

# The node that runs this script also runs an srun for every step.
share_among_nodes() {
    local node bytes reserve all_cores=0
    for node in "${!host_slots[@]}"; do
        all_cores=$((all_cores + host_slots[node]))
    done
    ALL_SLOTS=0
    for node in "${!host_names[@]}"; do
        memory_of_node "$node"
        reserve=$((all_cores * CONNECTION_MEMORY))
        [[ ${host_names[node]} != "${SLURMD_NODENAME-}" ]] ||
            bytes=$((bytes - (reserve < bytes / 2 ? reserve : bytes / 2)))
        bytes=$((bytes * TASK_PERCENT_OF_STEP / 100))
        WORKERS=${host_slots[node]}
        ((${GIVEN_WORKERS:-$WORKERS} >= WORKERS)) || WORKERS=$GIVEN_WORKERS
        MEMORY=$((bytes > LEAST_MEMORY ? bytes : LEAST_MEMORY)) share_memory
        host_slots[node]=$WORKERS host_task_memory[node]=$TASK_MEMORY host_commands[node]=''
        ALL_SLOTS=$((ALL_SLOTS + WORKERS))
    done
    TASK_SLOTS=$ALL_SLOTS LOCAL_TAKES_REMOTE=false
}

reach_nodes() {
    list_nodes
    share_among_nodes
}

# start_steps RUN_TASK TASK_PERCENT_OF_STEP NODE...: runs in a shell of its own.
start_steps() {
    local run_task=$1 percent=$2 record node cores megabytes name complaints
    shift 2
    # srun would take the allocation's figures for each step's.
    unset "${!SLURM_MEM_@}" "${!SLURM_NTASKS@}" "${!SLURM_CPU_BIND@}" "${!SRUN_@}" \
        SLURM_CPUS_PER_TASK SLURM_TRES_PER_TASK SLURM_LABELIO SLURM_UNBUFFEREDIO SLURM_EXPORT_ENV
    while read -r record node cores megabytes name; do
        {
            complaints=$(srun --quiet --job-name="$name" --nodelist="${!node}" --nodes=1 --ntasks=1 \
                --exact --cpus-per-task="$cores" --mem="$((megabytes * 100 / percent))M" \
                --gres=none --mpi=none --export=ALL --input=none "$run_task" "$record" 2>&1 >&3)
            [[ $complaints != *'spillgram: '* ]] || complaints=${complaints#*spillgram: }
            printf '\n%s ended %.400s\n' "$record" "${complaints%%$'\n'*}"
        } 3>&1 &
    done
}

run_as_steps() {
    BASH_ENV='' helper watch-tasks -- "$BASH" -c "$(declare -f start_steps); start_steps \"\$@\"" \
        spillgram "$BIN_DIR/run-task" "$TASK_PERCENT_OF_STEP" "${host_names[@]}"
}
