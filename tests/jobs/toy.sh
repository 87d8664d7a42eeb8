# shellcheck shell=bash
# A job whose tasks the test declares, in the file that TOY_TASKS names.
# shellcheck disable=SC2034 # the runner reads it

STAGES=(only)

toy_tasks() {
    # shellcheck disable=SC1090
    source "$TOY_TASKS"
}
