# shellcheck shell=bash
# The job `stats`: the min, mean and max of each name, from rows of name;value.
# shellcheck disable=SC2034 # the runner reads the upper-case variables

STAGES=(split count merge)
format=1brc
decimals=1
delimiter=
skip_bad=false

# A task costs a table and its warm-up, so chunks are large; this one takes under a second.
readonly STATS_CHUNK_BYTES=$((1 << 30))

stats_usage() {
    cat <<'EOF'
usage: spillgram stats --input FILE... [--out-dir DIR] [OPTION...]

Prints the min, mean and max of each name, from rows of name;value. With --out-dir the
result is also kept there, and an interrupted run resumes.

  --format 1brc|json|csv   {A=min/mean/max, ...} (the default); json and csv add the count
  --decimals N             places to print, from 0 to 18 (1); halves are rounded up
  --delimiter CHAR|tab     the separator (semicolon, tab or comma, as in each file's first row)
  --skip-bad               skip and count bad rows, instead of failing at the first

example: spillgram stats --input measurements.txt --format csv --decimals 2
EOF
}

stats_flag() {
    case $1 in
    --format) take_choice format 1brc json csv ;;
    --decimals) take_number decimals 0 18 ;;
    --delimiter) take_delimiter ;;
    --skip-bad) skip_bad=true ;;
    *) unknown_flag ;;
    esac
}

take_delimiter() {
    take_text delimiter
    case $delimiter in
    tab | '\t' | $'\t') delimiter=tab ;;
    [\"+.-] | [![:punct:]\ ] | ??* | '')
        usage_error "--delimiter takes 'tab' or one ASCII character that is no letter, digit," \
            "sign, point or quote, not '$delimiter'"
        ;;
    esac
}

stats_check() {
    OUT_DIR_OPTIONAL=true
}

result_file() {
    echo "stats.${format/1brc/txt}"
}

stats_tasks() {
    local chunk result parts=() policy=() reading=() tuning=(--tune "--memory=$TASK_MEMORY")
    result=$(result_file)
    ! $skip_bad || policy=(--skip-bad)
    [[ -z $delimiter ]] || reading=("--delimiter=$delimiter")
    ! $QUIET || tuning+=(--tune --quiet)
    setting format "$format"
    setting decimals "$decimals"
    setting delimiter "${delimiter:-auto}"
    setting skip_bad "$skip_bad"
    edition "$format" "$decimals" "$delimiter" "$skip_bad"

    split_inputs --chunk-bytes "$STATS_CHUNK_BYTES" --cut-at-cr
    for ((chunk = 0; chunk < CHUNK_COUNT; chunk++)); do
        parts+=("parts/$chunk")
        task "count-$chunk" --stage count --remote --chunk "$chunk" --out "parts/$chunk" \
            "${tuning[@]}" -- stats-count --output "parts/$chunk" "${reading[@]}" "${policy[@]}"
    done
    # The parts are no scratch: another --format or --decimals needs only a new merge.
    task merge --stage merge --in "${parts[@]}" --out "$result" --tune "--memory=$TASK_MEMORY" \
        -- stats-merge --output "$result" --format "$format" --decimals "$decimals" \
        "${policy[@]}" --parts "${parts[@]}"
    publish "$result" "$OUT_DIR/$result"
}

stats_finish() {
    ! stage_wanted merge || cat -- "$OUT_DIR/$(result_file)"
}
