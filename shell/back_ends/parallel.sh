# shellcheck shell=bash
# The usual back end: one GNU parallel for a phase starts its tasks, and keeps them to --workers at
# once. Only the names of records pass through it, never a name of the user's.

# run_in_parallel PENDING_TASKS
run_in_parallel() {
    type -P parallel >/dev/null || die 'GNU parallel is not installed; run make deps'
    # --plain ignores the user's profiles, but not such variables as PARALLEL_ENV.
    unset PARALLEL "${!PARALLEL_@}"
    # shellcheck disable=SC2016 # parallel's shell expands it
    SPILLGRAM_BIN=$BIN_DIR PARALLEL_SHELL=/bin/sh TMPDIR=$RUN_DIR HOME=${HOME:-$RUN_DIR} \
        helper watch-tasks --queues -- parallel --plain --will-cite --ungroup --halt now,fail=1 \
        --jobs "$(($1 < ALL_SLOTS ? $1 : ALL_SLOTS))" --colsep ' ' \
        '[ {1} = none ] || exec "$SPILLGRAM_BIN/run-task" {1} 2>&1'
}
