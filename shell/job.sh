# shellcheck shell=bash
# The life of a job, from its flags to its results. docs/internals/runner.md says what a job provides.

# shellcheck source=job_flags.sh
source "$SHELL_DIR/job_flags.sh"
# shellcheck source=resources.sh
source "$SHELL_DIR/resources.sh"
# shellcheck source=tasks.sh
source "$SHELL_DIR/tasks.sh"
# shellcheck source=hosts.sh
source "$SHELL_DIR/hosts.sh"
# shellcheck source=inputs.sh
source "$SHELL_DIR/inputs.sh"

DISPOSABLE=false temporary_directory='' holds_locks=false

# cron and daemons may start us with standard descriptors closed, which files would then take.
steady_the_environment() {
    export LC_ALL=C SPILLGRAM_PID=$$
    unset CDPATH SPILLGRAM_DISPOSABLE SPILLGRAM_ATTEMPT
    { : 3>&2; } || exec 2>/dev/null
    { : 3<&0; } 2>/dev/null || exec </dev/null
    # For reading, so that a result which is sent there is still an error.
    { : 3>&1; } 2>/dev/null || exec 1</dev/null
    # A log that nobody reads any more is no reason to lose the job.
    trap '' PIPE
}

call_if_defined() {
    if declare -F "$1" >/dev/null; then "$1"; fi
}

end_job() {
    local status=$? outcome=()
    trap '' HUP INT TERM
    stop_helper
    release_hosts
    if ((status > 128)); then
        outcome=(--failure "ended by signal $((status - 128)); the same command resumes the job")
    elif ((status != 0)); then
        outcome=(--failure "exit status $status; the cause is in the job's own output")
    fi
    ! $holds_locks || "$BIN_DIR/end-job" --out-dir "$OUT_DIR" "${outcome[@]}" || true
    [[ -z $temporary_directory ]] || rm -rf -- "$temporary_directory"
    exit "$status"
}

make_temporary_directory() {
    local parent=${TMPDIR:-/tmp} remedy='set TMPDIR, or use --out-dir'
    # Each node has a /tmp of its own.
    ! $ON_SLURM || parent=$PWD remedy='use --out-dir'
    temporary_directory=$(TMPDIR=$parent mktemp -d -t spillgram.XXXXXXXX 2>/dev/null) ||
        die "cannot make a directory in $parent; $remedy"
    [[ $temporary_directory == /* ]] || temporary_directory=$PWD/$temporary_directory
    OUT_DIR=$temporary_directory
    [[ -z $WORK_DIR ]] || return 0
    DISPOSABLE=true
    export SPILLGRAM_DISPOSABLE=1
}

# Leaves the shell in the work directory, and both variables free of symbolic links.
make_directories() {
    local complaint directories
    : "${WORK_DIR:=$OUT_DIR/work}"
    directories=("$OUT_DIR" "$OUT_DIR/.spillgram" "$WORK_DIR/.spillgram")
    ! $DISPOSABLE || directories=("$WORK_DIR/$RUN_DIR")
    complaint=$(mkdir -p -- "${directories[@]}" 2>&1) || {
        complaint=${complaint%%$'\n'*}
        die "${complaint#mkdir: }"
    }
    if [[ $WORK_DIR -ef $OUT_DIR ]]; then
        WORK_DIR=$OUT_DIR/work
        mkdir -p -- "$WORK_DIR/.spillgram"
    fi
    cd -P -- "$OUT_DIR" && OUT_DIR=$PWD
    cd -P -- "$WORK_DIR" && WORK_DIR=$PWD
}

lock_directories() {
    local out_lock work_lock
    { exec {out_lock}<>"$OUT_DIR/.spillgram/lock"; } 2>/dev/null || die "cannot write in $OUT_DIR"
    : >>"$OUT_DIR/.spillgram/results-lock"
    { exec {work_lock}<>.spillgram/lock; } 2>/dev/null || die "cannot write in $WORK_DIR"
    helper begin-job --job "$JOB" --out-dir "$OUT_DIR" --out-lock "$out_lock" \
        --work-dir "$WORK_DIR" --work-lock "$work_lock" --stall-seconds "$STALL_SECONDS"
    holds_locks=true
}

declare_job() {
    local started=$1 last_stage=$STOP_STAGE variable
    [[ $last_stage != all ]] || last_stage=${STAGES[-1]}
    declare_record job "$JOB" "$OUT_DIR" "$BIN_DIR" "$started" "$WORKERS" "$STALL_SECONDS" \
        "$FORCE" "$KEEP_RUNS" "$QUIET" "$CHECK_DISK" "$DISPOSABLE" "$LOCAL_TAKES_REMOTE" \
        "$ON_SLURM"
    for variable in "${!side_files[@]}"; do
        declare_record side-file "${!variable}"
    done
    declare_hosts
    declare_record stages "$last_stage" "${STAGES[@]}"
    results_depend_on "$JOB" "$ENCODING"
    setting workers "$WORKERS"
    setting memory "$MEMORY"
    setting stage "$STOP_STAGE"
    setting encoding "$ENCODING"
}

# With --whole-job, every task is declared, so whatever else the work directory has of ours is old.
finish_job() {
    run_phase "$@"
    helper publish-results
    trap - PIPE
    call_if_defined "${JOB}_finish"
    exit 0
}

run_job() {
    local started=${EPOCHREALTIME//[^0-9]/} base_directory=$PWD
    JOB=$1
    shift
    steady_the_environment
    parse_flags "$@"
    call_if_defined "${JOB}_check"
    check_common_flags
    ! $CHECK_USAGE || exit 0
    ! $ON_SLURM || check_allocation
    read_hosts_file
    need_program plan-tasks
    share_memory
    check_files_are_readable

    trap end_job EXIT
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 143' TERM
    [[ -n $OUT_DIR ]] || make_temporary_directory
    make_directories
    $DISPOSABLE || lock_directories
    if $ON_SLURM; then reach_nodes; else reach_hosts "$base_directory"; fi
    declare_job "$started"
    find_inputs "$base_directory"
    "${JOB}_tasks"
    if stage_wanted "${STAGES[-1]}"; then finish_job --whole-job; else finish_job; fi
}
