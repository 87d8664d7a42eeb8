#!/usr/bin/env bash
# Prints a command's man page, made from its --help and that of each of its commands.
# usage: manual.sh PATH/spillgram|PATH/spillgram-aws
set -euo pipefail

HERE=$(dirname "${BASH_SOURCE[0]}")

# Each command's help follows a line "@ COMMAND".
all_help() {
    local program=$1 overview command
    overview=$("$program" --help)
    echo "$overview"
    while read -r command; do
        printf '@ %s\n' "$command"
        "$program" "$command" --help
    done < <(sed -nE 's/^  ([a-z][a-z-]*)  .*/\1/p' <<<"$overview")
}

main() {
    local program=$1 name=${1##*/} purpose
    unset SPILLGRAM_BIN SPILLGRAM_JOBS
    case $name in
    spillgram) purpose='turn text far bigger than memory into n-gram language models' ;;
    *) purpose='run a spillgram job on an EC2 spot instance' ;;
    esac
    printf '.TH %s 1 %s "%s" "User Commands"\n' "${name^^}" \
        "$(date -u -d "@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}" +%F)" "$("$program" --version)"
    printf '.nh\n.ad l\n.SH NAME\n%s \\- %s\n' "${name//-/\\-}" "$purpose"
    all_help "$program" | awk -f "$HERE/manual.awk"
    cat "$HERE/manual_end.roff"
}

main "$@"
