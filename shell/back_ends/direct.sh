# shellcheck shell=bash
# The back end for a phase that is not worth GNU parallel's start: it starts each task at once.

run_directly() {
    # shellcheck disable=SC2016 # that shell expands them
    helper watch-tasks -- /bin/sh -c 'while read -r record _; do "$0" "$record" 2>&1 & done' \
        "$BIN_DIR/run-task"
}
