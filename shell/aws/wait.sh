# shellcheck shell=bash
# Follows RUN to its end: relays its log, and replaces an instance that AWS took back.

readonly OUTAGE_LIMIT_SECONDS=1800 CONSOLE_TRIES=12
# By then an instance that has not obeyed --max-runtime never ran its user data.
readonly OVERRUN_SECONDS=900

declare -A SHOWN_LINES=()

# Of a log that was there before we came, only the end is news.
skip_old_log() {
    local log=$RECORDS/$ATTEMPT.log lines=0
    [[ ! -f $log ]] || lines=$(wc -l <"$log")
    SHOWN_LINES[$ATTEMPT]=$((lines > 20 ? lines - 20 : 0))
}

relay_log() {
    local log=$RECORDS/$ATTEMPT.log shown=${SHOWN_LINES[$ATTEMPT]:-0} lines
    [[ -f $log ]] || return 0
    lines=$(wc -l <"$log")
    ((lines > shown)) || return 0
    sed -n "$((shown + 1)),$((lines))s/^/  | /p" "$log" >&2
    SHOWN_LINES[$ATTEMPT]=$lines
}

# A laptop that wakes up has no network for a while.
load_state_patiently() {
    local waited=0
    until load_state; do
        if ! error_is_transient || ((waited >= OUTAGE_LIMIT_SECONDS)); then
            warn "the run goes on; to follow it again: $PROGRAM wait $RUN"
            die_of_aws
        fi
        ((waited)) || warn "$ERROR_TEXT; trying again"
        sleep "$POLL_SECONDS"
        waited=$((waited + POLL_SECONDS))
    done
}

relaunch() {
    local relaunches
    take_lock "${RUN##*/}"
    # Another waiter may have been faster.
    load_state_patiently
    if [[ $STATE == reclaimed ]]; then
        relaunches=$(record_number "$RECORDS/$ATTEMPT.launch" relaunches)
        ((relaunches < MAX_RELAUNCHES)) ||
            die "$REASON; giving up after $relaunches relaunches. Finished tasks are kept;" \
                "to go on: $PROGRAM launch $RUN [--instance-type TYPE,...] [--on-demand]"
        inherit_settings
        inherit_market
        make_plan
        launch_attempt $((relaunches + 1))
    fi
    release_lock
}

end_if_overdue() {
    local limit
    limit=$(record_number "$RECORDS/$ATTEMPT.launch" max_runtime)
    ((limit > 0 && $(seconds_since_launch) > limit + OVERRUN_SECONDS)) || return 0
    stop_instances timeout "the instance outlived --max-runtime" "${ACTIVE[@]}" || die_of_aws
}

die_of_state() {
    local tries=1
    ! $QUIET || relay_log
    [[ ${END_CODES[$ATTEMPT]-} != *InstanceInitiated* ]] || tries=$CONSOLE_TRIES
    [[ $STATE != terminated ]] || print_console "${ENDED_INSTANCE[$ATTEMPT]}" "$tries" >&2
    die "$STATE: $REASON"$'\n'"The log: $PROGRAM logs $RUN"$'\n'"To go on from the finished" \
        "tasks: $PROGRAM launch $RUN"
}

wait_for_run() {
    local reported=''
    leave_on_signals
    load_state_patiently
    skip_old_log
    while :; do
        $QUIET || relay_log
        case $STATE in
        done) break ;;
        uploaded) die "$REASON; to start one: $PROGRAM launch $RUN" ;;
        starting | running | ending | reclaimed)
            [[ $reported == "$STATE$ATTEMPT" ]] || say "$STATE: $REASON"
            reported=$STATE$ATTEMPT
            ;;&
        running)
            end_duplicates
            end_if_overdue
            ;;
        reclaimed) relaunch ;;
        starting | ending) ;;
        *) die_of_state ;;
        esac
        sleep "$POLL_SECONDS"
        load_state_patiently
    done
    trap - INT TERM
    say "done: $RUN"
}

leave_run() {
    warn "the run goes on. To follow it, repeat this command, or: $PROGRAM wait $RUN; to end it:" \
        "$PROGRAM cancel $RUN"
    exit "$1"
}

leave_on_signals() {
    trap 'leave_run 130' INT
    trap 'leave_run 143' TERM
}

wait_main() {
    need_run
    [[ -z $OUT_DIR ]] || check_out_dir
    wait_for_run
    [[ -z $OUT_DIR ]] || download_results
}
