# shellcheck shell=bash
# Declares tasks and runs them. Declarations are records (runner/graph/records.h) in one file, which
# plan-tasks reads anew for each phase.

readonly RUN_DIR=.spillgram/run
readonly STATUS_DAMAGED=3 MAX_RETRIES=2

helper_pid=''

fail_to_write() {
    die "cannot write in $WORK_DIR: the disk is full; make room, then run the same command again"
}

declare_record() {
    printf '%s\0' "$#" "$@" 2>/dev/null >>"$RUN_DIR/declarations" || fail_to_write
}

task() { declare_record task "$@"; }
scratch() { declare_record scratch "$@"; }
publish() { declare_record publish "$1" "$2"; }
publish_model() { declare_record publish "$1" "$2" model; }
setting() { declare_record setting "$1" "$2"; }
results_depend_on() { declare_record fingerprint "$@"; }
edition() { results_depend_on "$@"; } # its name in the first release

stage_wanted() {
    local stage
    for stage in "${STAGES[@]}"; do
        [[ $stage != "$1" ]] || return 0
        [[ $stage != "$STOP_STAGE" ]] || return 1
    done
    return 1
}

# Runs one of our programs in the background and waits for it, since bash acts on a signal at once
# only while it is in `wait`. Each of them dies with this shell.
helper() {
    local status=0
    "$BIN_DIR/$1" "${@:2}" <&0 &
    helper_pid=$!
    wait "$helper_pid" 2>/dev/null || status=$?
    helper_pid=''
    ((status <= 128)) ||
        die "$1 was ended by signal $((status - 128)); the same command resumes the job"
    return "$status"
}

stop_helper() {
    [[ -n $helper_pid ]] || return 0
    kill -TERM "$helper_pid" 2>/dev/null || true
    kill -CONT "$helper_pid" 2>/dev/null || true
    wait "$helper_pid" 2>/dev/null || true
}

# In a new home, parallel spends half of its start-up on finding the longest command line that the
# system takes. Ours are short, so its cache gets a modest answer.
prime_parallel_cache() {
    local cache=$WORK_DIR/.spillgram/tmp/sshlogin/$HOSTNAME
    { mkdir -p -- "$cache" && echo 32768 >"$cache/linelen"; } 2>/dev/null || fail_to_write
}

# One call serves a whole phase: a task waits in run-task for its inputs and a slot. With one job to
# spare, the next task starts while the last still deletes its spent files. Only task numbers pass
# through parallel, never a name of the user's.
dispatch_with_parallel() {
    local path=$PATH
    type -P parallel >/dev/null || die 'GNU parallel is not installed; run make deps'
    prime_parallel_cache
    # shellcheck disable=SC2016 # parallel's shell expands it
    SPILLGRAM_BIN=$BIN_DIR PARALLEL_SHELL=/bin/sh PARALLEL_HOME=$WORK_DIR/.spillgram \
        TMPDIR=$RUN_DIR HOME=${HOME:-$WORK_DIR/.spillgram} \
        SPILLGRAM_PATH=$path PATH=$SHELL_DIR/for_parallel:$path \
        helper watch-tasks -- parallel --plain --will-cite --ungroup --halt now,fail=1 \
        --jobs "$((ALL_SLOTS + 1))" 'PATH=$SPILLGRAM_PATH; exec "$SPILLGRAM_BIN/run-task" --number {}'
}

# Parallel keeps a queue of tasks. With one slot or two tasks there is none to keep.
dispatch() {
    local pending_count=$1
    if [[ ${SPILLGRAM_PARALLEL-} == always ]] || ((ALL_SLOTS > 1 && pending_count > 2)); then
        dispatch_with_parallel
    else
        helper watch-tasks -- "$BIN_DIR/run-task"
    fi
}

# A task that finds an input damaged makes us plan again, trusting less each time.
# shellcheck disable=SC2120 # job.sh passes flags
run_phase() {
    local retries status pending
    for ((retries = 0; retries <= MAX_RETRIES; retries++)); do
        helper plan-tasks --retries "$retries" "$@" || exit $(($? == 2 ? 2 : 1))
        mapfile -t pending <"$RUN_DIR/pending"
        status=0
        ((${#pending[@]} == 0)) || dispatch "${#pending[@]}" || status=$?
        ((status != 0)) || return 0
        ((status == STATUS_DAMAGED)) || exit "$status"
    done
    die "files in $WORK_DIR keep getting damaged; check its disk and this machine's memory"
}

run_tasks() {
    run_phase
}
