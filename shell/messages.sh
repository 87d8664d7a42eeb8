# shellcheck shell=bash
# What the scripts tell the user, on stderr. Each function joins its arguments with spaces.

QUIET=false

# A log that cannot be written must not change how the command ends.
print_message() {
    local IFS=' '
    printf 'spillgram: %s\n' "$*" >&2 || true
}

say() {
    $QUIET || print_message "$@"
}

warn() {
    print_message warning: "$@"
}

die() {
    print_message "$@"
    exit 1
}

usage_error() {
    print_message "$*; see --help"
    exit 2
}
