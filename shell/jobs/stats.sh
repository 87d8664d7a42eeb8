# shellcheck shell=bash
# The job `stats`: the min, mean and max of each name, from rows of name;value.
# shellcheck disable=SC2034 # the runner reads the upper-case variables

STAGES=(split count merge)
format=1brc
decimals=1
delimiter=
name_column=
value_column=
decimal_mark=
has_header=false
skip_bad=false
chunk_bytes=$((256 << 20))

stats_usage() {
    cat <<'EOF'
usage: spillgram stats --input FILE... [--out-dir DIR] [OPTION...]

Prints the min, mean and max of each name, from rows of name;value. With --out-dir the
result is also kept there, and an interrupted run resumes.

  --format 1brc|json|csv   {A=min/mean/max, ...} (the default); json and csv add the count
  --decimals N             places to print, from 0 to 18 (1); halves are rounded up
  --delimiter CHAR|tab     the separator (semicolon, tab or comma, as in each file's first row)
  --name-column C          in a wider table: a column's name in the header, or its number from 1
  --value-column C         likewise
  --header                 the first line is a header, whatever it looks like
  --decimal-mark .|,       settles values such as 1,234 and 1.234
  --skip-bad               skip and count bad rows, instead of failing at the first

example: spillgram stats --input measurements.txt --format csv --decimals 2
EOF
}

stats_flag() {
    case $1 in
    --format) take_choice format 1brc json csv ;;
    --decimals) take_number decimals 0 18 ;;
    --delimiter) take_delimiter ;;
    --name-column) take_column name_column ;;
    --value-column) take_column value_column ;;
    --header) has_header=true ;;
    --decimal-mark) take_choice decimal_mark . , ;;
    --skip-bad) skip_bad=true ;;
    *) unknown_flag ;;
    esac
}

take_column() {
    take_text "$1"
    [[ -n ${!1} ]] || usage_error "$FLAG takes a column's name, or its number from 1"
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
    # Each task has to start and fill its tables. Where nothing can resume, one a worker is best.
    [[ -n $OUT_DIR$WORK_DIR$HOSTS_FILE ]] || $ON_SLURM || chunk_bytes=$((64 << 30))
}

result_file() {
    echo "stats.${format/1brc/txt}"
}

stats_tasks() {
    local chunk result parts=() policy=() reading=() remote=(--remote)
    # In a wide table a task may have to read past its slices; see dialect.h.
    [[ -z $HOSTS_FILE || -z $name_column || -z $value_column ]] || remote=()
    result=$(result_file)
    ! $skip_bad || policy=(--skip-bad)
    [[ -z $delimiter ]] || reading=("--delimiter=$delimiter")
    [[ -z $name_column ]] || reading+=("--name-column=$name_column")
    [[ -z $value_column ]] || reading+=("--value-column=$value_column")
    [[ -z $decimal_mark ]] || reading+=("--decimal-mark=$decimal_mark")
    ! $has_header || reading+=(--header)
    [[ -z $name_column ]] || setting name_column "$name_column"
    [[ -z $value_column ]] || setting value_column "$value_column"
    [[ -z $decimal_mark ]] || setting decimal_mark "$decimal_mark"
    setting header "$has_header"
    setting format "$format"
    setting decimals "$decimals"
    setting delimiter "${delimiter:-auto}"
    setting skip_bad "$skip_bad"
    results_depend_on "$format" "$decimals" "$skip_bad" "${reading[@]}"

    split_inputs --chunk-bytes "$chunk_bytes" --cut-at-cr
    for ((chunk = 0; chunk < CHUNK_COUNT; chunk++)); do
        parts+=("parts/$chunk")
        task "count-$chunk" --stage count "${remote[@]}" --chunk "$chunk" --reads-heads \
            --out "parts/$chunk" --tune "--memory=$TASK_MEMORY" \
            -- stats-count --output "parts/$chunk" "${reading[@]}" "${policy[@]}"
    done
    # The parts are no scratch: another --format or --decimals needs only a new merge.
    task merge --stage merge --in "${parts[@]}" --out "$result" --tune "--memory=$TASK_MEMORY" \
        -- stats-merge --output "$result" --format "$format" --decimals "$decimals" \
        "${policy[@]}" --parts "${parts[@]}"
    publish "$result" "$OUT_DIR/$result"
}

stats_finish() {
    ! stage_wanted merge || cat -- "$OUT_DIR/$(result_file)" 2>/dev/null ||
        (($? > 128)) || die 'cannot write the result to standard output'
}
