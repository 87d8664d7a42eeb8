# shellcheck shell=bash
# What a job with --hosts starts on each host.

serve-task_main() {
    need_program serve-task
    exec "$BIN_DIR/serve-task" "$@"
}
