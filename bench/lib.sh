# shellcheck shell=bash
# What every bench/NAME.sh sources. Inputs and peers are named by environment variables, which
# bench/run lists. Times are compared only within one run: the contenders take turns, and each gets
# the median of $ROUNDS rounds.

set -euo pipefail
export LC_ALL=C

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
: "${ROUNDS:=5}"
SCRATCH=$(mktemp -d "${TMPDIR:-/tmp}/spillgram-bench.XXXXXX")
trap 'rm -rf "$SCRATCH"' EXIT

# By contender: median wall seconds and CPU seconds.
declare -A WALL=() CPU=()

spillgram() {
    "$ROOT/orchestrate.sh" "$@"
}

die() {
    printf 'bench: %s\n' "$*" >&2
    exit 1
}

heading() {
    printf '\n== %s\n' "$*"
}

# calculate EXPRESSION: to three decimals.
calculate() {
    awk "BEGIN { printf \"%.3f\", $1 }"
}

median() {
    printf '%s\n' "$@" | sort -g | sed -n "$((($# + 1) / 2))p"
}

# Prints the wall and CPU seconds of a function, which may write to a fresh $SCRATCH/NAME. Its
# stdout is kept in $SCRATCH/NAME.out.
time_once() {
    local name=$1 TIMEFORMAT='%R %U %S' wall user system
    rm -rf "${SCRATCH:?}/$name"
    sync -f "$SCRATCH"
    { time "$name" >"$SCRATCH/$name.out" 2>"$SCRATCH/$name.err"; } 2>"$SCRATCH/time" ||
        die "$name failed: $(tail -n 5 "$SCRATCH/$name.err")"
    read -r wall user system <"$SCRATCH/time"
    echo "$wall $(calculate "$user + $system")"
}

# compare YARDSTICK FUNCTION...: times the functions, and prints each beside the first.
compare() {
    local name round times
    local -A walls=() cpus=()
    for ((round = 0; round < ROUNDS; round++)); do
        for name; do
            times=$(time_once "$name")
            walls[$name]+=" ${times% *}"
            cpus[$name]+=" ${times#* }"
        done
    done
    printf '%-28s %9s %9s %7s  (to %s; rounds: %d)\n' '' 'wall s' 'CPU s' ratio "$1" "$ROUNDS"
    for name; do
        # shellcheck disable=SC2086 # lists of numbers
        WALL[$name]=$(median ${walls[$name]}) CPU[$name]=$(median ${cpus[$name]})
        printf '%-28s %9.2f %9.2f %7.2f\n' "$name" "${WALL[$name]}" "${CPU[$name]}" \
            "$(calculate "${WALL[$name]} / ${WALL[$1]}")"
    done
}

# target TITLE EXPRESSION '<='|'>=' LIMIT: prints a figure beside its target.
target() {
    local value verdict=MISSED
    value=$(calculate "$2")
    if awk "BEGIN { exit !($value $3 $4) }"; then
        verdict=met
    fi
    printf '%-58s %10s  target %s %s: %s\n' "$1" "$value" "$3" "$4" "$verdict"
}

# peak_megabytes COMMAND...: prints the peak anonymous memory of a program and its descendants.
peak_megabytes() {
    python3 "$ROOT/bench/peak_memory.py" "$@"
}

# unpacked FILE: prints the path of the file's plain bytes, unpacking it into $SCRATCH if need be.
unpacked() {
    local copy=$SCRATCH/unpacked-${1##*/}
    case $1 in
    *.xz) xz -dc -- "$1" >"$copy" ;;
    *.gz) gzip -dc -- "$1" >"$copy" ;;
    *.bz2) bzip2 -dc -- "$1" >"$copy" ;;
    *.zst) zstd -qdc -- "$1" >"$copy" ;;
    *) copy=$1 ;;
    esac
    realpath -e -- "$copy"
}
