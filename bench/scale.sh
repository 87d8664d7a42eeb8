#!/usr/bin/env bash
# Little memory, one long line, and ten times the text, also in parts.
# Needs about 100 times the size of $TEXT on disk.
# shellcheck disable=SC2317 # compare() calls the contenders
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

build() {
    spillgram --quiet --out-dir "$SCRATCH/${FUNCNAME[1]}" --input "$@"
}

default() { build "$text"; }
in_256m() { build "$text" --memory 256M; }
long_line() { build "$SCRATCH/line.txt"; }
long_line_in_256m() { build "$SCRATCH/line.txt" --memory 256M; }
tenfold() { build "$SCRATCH/tenfold.txt"; }

# check_peak TITLE MEGABYTES INPUT
check_peak() {
    local peak
    peak=$(peak_megabytes "$ROOT/orchestrate.sh" --quiet --out-dir "$SCRATCH/peak" --input "$3" \
        --memory "$2M")
    target "$1, peak memory, MB" "$peak" '<=' "$2"
    rm -rf "$SCRATCH/peak"
}

little_memory() {
    heading "--memory 256M"
    head -c 100000000 "$text" | tr '\r\n' '  ' >"$SCRATCH/line.txt"
    compare default in_256m long_line long_line_in_256m
    cmp "$SCRATCH"/{default,in_256m}/trigrams.json
    cmp "$SCRATCH"/{long_line,long_line_in_256m}/trigrams.json
    target "time over the default's" "${WALL[in_256m]} / ${WALL[default]}" '<=' 1.5
    target "one line of 100 MB, time over its default's" \
        "${WALL[long_line_in_256m]} / ${WALL[long_line]}" '<=' 1.5
    check_peak "the text" 256 "$text"
    check_peak "the line" 256 "$SCRATCH/line.txt"
}

ten_times_the_text() {
    heading "ten times the text, with ten times the vocabulary"
    python3 "$ROOT/bench/growing_text.py" "$text" 10 >"$SCRATCH/tenfold.txt"
    ROUNDS=$((ROUNDS < 3 ? ROUNDS : 3)) compare default tenfold
    target "time per byte over the default's" "${WALL[tenfold]} / 10 / ${WALL[default]}" '<=' 1.3
    jq -c '{peak_disk_bytes, totals}' "$SCRATCH"/{default,tenfold}/report.json
    rm -rf "$SCRATCH/tenfold"
    check_peak "tenfold" 1024 "$SCRATCH/tenfold.txt"
}

# The plan is kept from the split stage, so the cores at hand run the tasks of 64 workers.
planned_for_many_workers() {
    local out=$SCRATCH/planned workers
    local -a job=(spillgram --quiet --input "$SCRATCH/tenfold.txt" --out-dir "$out" --no-sqlite --arpa "$out/model.arpa")
    for workers in "$(nproc)" 64; do
        heading "that text with --no-sqlite --arpa, planned for $workers workers"
        rm -rf "$out"
        "${job[@]}" --stage split --workers "$workers" --memory $((workers * 512))M
        "${job[@]}"
        jq -c '{peak_disk_bytes, tasks: (.tasks | length)} + (.totals | {task_seconds, critical_path_seconds})' "$out/report.json"
    done
    target "task seconds over the critical path" \
        "$(jq -r '.totals | "\(.task_seconds) / \(.critical_path_seconds)"' "$out/report.json")" '>=' 20
}

main() {
    local text
    text=$(unpacked "${TEXT:?name a text file in TEXT}")
    little_memory
    ten_times_the_text
    planned_for_many_workers
}

main "$@"
