# shellcheck shell=bash
# Declares tasks and runs them. Declarations are records (common/job/records.h) in one file, which
# plan-tasks reads anew for each phase.

# shellcheck source=back_ends/direct.sh
source "$SHELL_DIR/back_ends/direct.sh"
# shellcheck source=back_ends/parallel.sh
source "$SHELL_DIR/back_ends/parallel.sh"
# shellcheck source=back_ends/slurm.sh
source "$SHELL_DIR/back_ends/slurm.sh"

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

# join_parts TASK STAGE FILE RECEIPT...: finishes a file that tasks with --writes-part have written.
join_parts() {
    task "$1" --stage "$2" --in "${@:4}" --out "$3" -- join-parts --output "$3" --receipts "${@:4}"
    scratch "${@:4}"
}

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

# GNU parallel keeps a queue of tasks. With one slot or two tasks there is none to keep, nor in a job
# without an --out-dir that has just a task for each slot, and one to join them.
dispatch() {
    local pending=$1 unqueued=2
    ! $DISPOSABLE || unqueued=$((ALL_SLOTS + 1))
    if $ON_SLURM; then
        run_as_steps
    elif [[ ${SPILLGRAM_PARALLEL-} == always ]] || ((ALL_SLOTS > 1 && pending > unqueued)); then
        run_in_parallel "$pending"
    else
        run_directly
    fi
}

# A task that finds an input damaged makes us plan again, trusting less each time.
# shellcheck disable=SC2120 # job.sh passes flags
run_phase() {
    local retries status pending
    for ((retries = 0; retries <= MAX_RETRIES; retries++)); do
        helper plan-tasks --retries "$retries" "$@" || exit $(($? == 2 ? 2 : 1))
        read -r pending <"$RUN_DIR/pending"
        status=0
        ((pending == 0)) || dispatch "$pending" || status=$?
        if ((status == 0)); then
            declare_record phase
            return
        fi
        ((status == STATUS_DAMAGED)) || exit "$status"
    done
    die "files in $WORK_DIR keep getting damaged; check its disk and this machine's memory"
}

run_tasks() {
    run_phase
}
