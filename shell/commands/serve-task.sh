# shellcheck shell=bash
# What a job with --hosts starts on each host.

# shellcheck source=../resources.sh
source "$SHELL_DIR/resources.sh"

serve-task_main() {
    need_program serve-task
    count_cores
    exec "$BIN_DIR/serve-task" --cores "$WORKERS" "$@"
}
