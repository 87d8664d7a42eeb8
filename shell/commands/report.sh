# shellcheck shell=bash

report_main() {
    need_program report
    exec "$BIN_DIR/report" "$@"
}
