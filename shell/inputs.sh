# shellcheck shell=bash
# The user's inputs, and the stage `split` that makes chunks of them.
# shellcheck disable=SC2034,SC2154 # the jobs read these variables; job_flags.sh sets side_files

readonly PLAN_FILE=input/plan COPIES_FILE=input/copies
# Small files are copied many to a task.
readonly COPY_BATCH_FILES=200 COPY_BATCH_BYTES=$((24 << 20))

COMPRESS_PIPES=false PACK_PIPES=false # the latter is the former's earlier name
INPUT_FORMAT='' INPUT_FIELD='' SKIP_BAD_RECORDS=false
# The options for a program that reads slices through common/input/reader.h, and for its task.
READING=() READING_TASK=()
unset INPUT_BYTES

corpus_flags_usage() {
    cat <<'END'
The corpus:
  --input-format NAME        text, jsonl, csv, tsv, parquet, wet or srt (by each file's name)
  --field NAME|N             the JSON key, or the column, that holds the text (text)
  --skip-bad                 leave out malformed records, and say how many

END
}

# Returns 1 for a flag that is none of these.
corpus_flag() {
    case $1 in
    --input-format) take_choice INPUT_FORMAT text jsonl csv tsv parquet wet srt ;;
    --field)
        take_text INPUT_FIELD
        [[ -n $INPUT_FIELD ]] || usage_error '--field takes a name, or a number from 1'
        ;;
    --skip-bad) SKIP_BAD_RECORDS=true ;;
    *) return 1 ;;
    esac
}

find_inputs() {
    local base_directory=$1 variable options=() pipes=()
    # A pipe can be read only once, and /dev/stdin means another file to each task.
    for variable in "${!side_files[@]}"; do
        [[ ! -f ${!variable} || ${!variable} == /@(dev/std*|dev/fd/*|proc/*) ]] || continue
        pipes+=("${!variable}")
        printf -v "$variable" %s "$RUN_DIR/side-$((${#pipes[@]} - 1))"
    done
    ((${#pipes[@]} == 0)) || options+=(--side-files "${pipes[@]}")
    ! $DISPOSABLE || options+=(--skip-hashes)
    ! { $COMPRESS_PIPES || $PACK_PIPES; } || options+=(--compress-pipes)
    { ((${#INPUTS[@]} == 0)) || printf '%s\0' "${INPUTS[@]}"; } 2>/dev/null >"$RUN_DIR/names" ||
        fail_to_write
    helper list-inputs --names "$RUN_DIR/names" --base-dir "$base_directory" --out-dir "$OUT_DIR" \
        --threads "$WORKERS" --stall-seconds "$STALL_SECONDS" "${options[@]}"
}

list_inputs() {
    local number kind size
    INPUT_KINDS=() INPUT_SIZES=()
    while read -r number kind size _; do
        INPUT_KINDS[number]=$kind INPUT_SIZES[number]=$size
    done <"$RUN_DIR/kinds"
    INPUT_COUNT=${#INPUT_KINDS[@]}
}

# Without a format, a job reads lines whatever a file is called.
choose_reading() {
    local is_corpus=$1
    $is_corpus || INPUT_FORMAT=text
    [[ $ENCODING == UTF-8 ]] || READING+=("--encoding=$ENCODING")
    [[ -z $INPUT_FORMAT ]] || READING+=("--input-format=$INPUT_FORMAT")
    $is_corpus || return 0
    [[ -z $INPUT_FIELD ]] || READING+=("--field=$INPUT_FIELD")
    ! $SKIP_BAD_RECORDS || READING+=(--skip-bad)
    # A format's header and line ends are found at the start of a file.
    if [[ $INPUT_FORMAT != text ]] && { [[ -n $INPUT_FORMAT ]] || grep -q 'parquet\|records' "$RUN_DIR/kinds"; }; then
        READING_TASK=(--reads-heads)
    fi
    setting input_format "${INPUT_FORMAT:-auto}"
    [[ -z $INPUT_FIELD ]] || setting field "$INPUT_FIELD"
    setting skip_bad "$SKIP_BAD_RECORDS"
    [[ -z $INPUT_FORMAT$INPUT_FIELD ]] || results_depend_on "$INPUT_FORMAT" "$INPUT_FIELD"
}

# declare_copying ALONE "INPUT BYTES PLAIN_BYTES"...
declare_copying() {
    local alone=$1 line estimate=0 fields slices=() copies=()
    local share=(--tune "--memory=$TASK_MEMORY")
    shift
    ! $alone || share=(--alone --tune "--memory=$ALONE_MEMORY" --tune "--threads=$WORKERS")
    for line; do
        read -ra fields <<<"$line"
        slices+=(--slice "${fields[0]}" 0 "${fields[1]}")
        copies+=("input/${fields[0]}.txt")
        estimate=$((estimate + fields[2]))
    done
    task "decompress-${1%% *}" --stage split --repeatable --estimate "$estimate" "${share[@]}" \
        "${slices[@]}" --out "${copies[@]}" -- decompress "${READING[@]}" --output "${copies[@]}"
    for line; do
        declare_record plain-copy "${line%% *}" "input/${line%% *}.txt"
    done
    plain_copies+=("${copies[@]}")
}

declare_plain_copies() {
    local is_corpus=$1 line batch=() batch_bytes=0 alone=true all=()
    [[ $ENCODING != UTF-8 || $INPUT_FORMAT == parquet ]] ||
        grep -q 'gzip\|bzip2\|xz\|zstd\|parquet' "$RUN_DIR/kinds" || return 0
    $is_corpus || all=(--all)
    task choose-copies --stage split --all-named-texts --out "$COPIES_FILE" \
        --tune "--workers=$TASK_SLOTS" --tune "--memory=$TASK_MEMORY" \
        -- choose-copies "${READING[@]}" "${all[@]}" --output "$COPIES_FILE"
    run_phase
    while read -r line; do
        if ((${#batch[@]} == COPY_BATCH_FILES || batch_bytes >= COPY_BATCH_BYTES)); then
            alone=false
            declare_copying false "${batch[@]}"
            batch=() batch_bytes=0
        fi
        batch+=("$line")
        batch_bytes=$((batch_bytes + ${line##* }))
    done <"$COPIES_FILE"
    ((${#batch[@]} == 0)) || declare_copying "$alone" "${batch[@]}"
}

read_plan() {
    local bytes
    "$BIN_DIR/show-plan" --parts --plan "$PLAN_FILE" >"$RUN_DIR/plan-sizes" || exit 1
    { read -r PARTS && read -r SHARDS && mapfile -t CHUNK_BYTES; } <"$RUN_DIR/plan-sizes"
    CHUNK_COUNT=${#CHUNK_BYTES[@]} INPUT_BYTES=0
    for bytes in "${CHUNK_BYTES[@]}"; do
        INPUT_BYTES=$((INPUT_BYTES + bytes))
    done
    declare_record chunks "$PLAN_FILE"
    setting shards "$SHARDS"
}

# Workers, shards and the chunk size only tune the split, so a resumed job keeps its plan.
split_inputs() {
    local chunk_bytes=64M options=() is_corpus=false work_file='' plain_copies=()
    while (($#)); do
        case $1 in
        --chunk-bytes) chunk_bytes=$2 && shift ;;
        --file) work_file=$2 && shift ;;
        --cut-at-cr) options+=(--cut-at-cr) ;;
        --corpus) is_corpus=true ;;
        *) die "split_inputs has no option $1" ;;
        esac
        shift
    done
    stage_wanted split || finish_job
    if [[ -n $work_file ]]; then
        declare_record text "$work_file"
        READING=(--input-format=text)
    else
        choose_reading "$is_corpus"
        declare_plain_copies "$is_corpus"
    fi
    READING+=(--copies=input/)
    ! $is_corpus || options+=(--corpus "${READING[@]}")
    task split --stage split --all-named-texts --out "$PLAN_FILE" --tune "--workers=$TASK_SLOTS" \
        --tune "--shards=$SHARDS" --tune "--chunk-bytes=${SPILLGRAM_CHUNK_BYTES:-$chunk_bytes}" \
        -- split "${options[@]}" --output "$PLAN_FILE"
    run_phase
    read_plan
    scratch "${plain_copies[@]}"
}
