# shellcheck shell=bash
# The user's inputs, and the stage `split` that makes chunks of them.
# shellcheck disable=SC2034,SC2154 # the jobs read these variables; job_flags.sh sets side_files

readonly PLAN_FILE=input/plan
# Small files are unpacked many to a task.
readonly UNPACK_BATCH_FILES=200 UNPACK_BATCH_BYTES=$((8 << 20))
readonly USUAL_COMPRESSION_RATIO=3

PACK_PIPES=false
unset INPUT_BYTES

# A pipe can be read only once, and /dev/stdin means another file to each task.
copy_piped_side_files() {
    local variable
    for variable in "${!side_files[@]}"; do
        [[ ! -f ${!variable} || ${!variable} == /@(dev|proc)/* ]] || continue
        cat -- "${!variable}" >"$RUN_DIR/$variable" || die "cannot read ${side_files[$variable]}"
        printf -v "$variable" %s "$RUN_DIR/$variable"
    done
}

find_inputs() {
    local base_directory=$1 options=()
    copy_piped_side_files
    ! $DISPOSABLE || options+=(--skip-hashes)
    ! $PACK_PIPES || options+=(--pack-pipes)
    printf '%s\0' "${INPUTS[@]}" 2>/dev/null >"$RUN_DIR/names" || fail_to_write
    helper list-inputs --names "$RUN_DIR/names" --base-dir "$base_directory" --out-dir "$OUT_DIR" \
        --threads "$WORKERS" --stall-seconds "$STALL_SECONDS" "${options[@]}"
}

# list_inputs [PATTERN]: only those whose line NUMBER KIND SIZE matches.
list_inputs() {
    local number kind size
    INPUT_KINDS=() INPUT_SIZES=()
    while read -r number kind size; do
        INPUT_KINDS[number]=$kind INPUT_SIZES[number]=$size
    done < <(grep -e "${1-}" "$RUN_DIR/kinds")
    INPUT_COUNT=${#INPUT_KINDS[@]}
}

# declare_unpacking ALONE INPUT...
declare_unpacking() {
    local alone=$1 input bytes=0 slices=() copies=() conversion=()
    local share=(--tune "--memory=$TASK_MEMORY")
    shift
    ! $alone || share=(--alone --tune "--memory=$ALONE_MEMORY" --tune "--threads=$WORKERS")
    [[ $ENCODING == UTF-8 ]] || conversion=("--encoding=$ENCODING")
    for input; do
        slices+=(--slice "$input" 0 "${INPUT_SIZES[input]}")
        copies+=("input/$input.txt")
        if [[ ${INPUT_KINDS[input]} == plain ]]; then
            bytes=$((bytes + INPUT_SIZES[input]))
        else
            bytes=$((bytes + INPUT_SIZES[input] * USUAL_COMPRESSION_RATIO))
        fi
    done
    task "unpack-$1" --stage split --repeatable --estimate "$bytes" "${share[@]}" "${slices[@]}" \
        --out "${copies[@]}" -- unpack "${conversion[@]}" --output "${copies[@]}"
    for input; do
        declare_record plain-copy "$input" "input/$input.txt"
    done
    plain_copies+=("${copies[@]}")
}

declare_plain_copies() {
    local input batch=() batch_bytes=0 alone=true
    # A million plain files would fill the shell's memory.
    if [[ $ENCODING == UTF-8 ]]; then list_inputs 'gzip\|bzip2\|xz\|zstd'; else list_inputs; fi
    for input in "${!INPUT_KINDS[@]}"; do
        if ((${#batch[@]} == UNPACK_BATCH_FILES || batch_bytes >= UNPACK_BATCH_BYTES)); then
            alone=false
            declare_unpacking false "${batch[@]}"
            batch=() batch_bytes=0
        fi
        batch+=("$input")
        batch_bytes=$((batch_bytes + INPUT_SIZES[input]))
    done
    ((${#batch[@]} == 0)) || declare_unpacking "$alone" "${batch[@]}"
}

read_plan() {
    local bytes
    "$BIN_DIR/show-plan" --plan "$PLAN_FILE" >"$RUN_DIR/plan-sizes" || exit 1
    { read -r SHARDS && mapfile -t CHUNK_BYTES; } <"$RUN_DIR/plan-sizes"
    CHUNK_COUNT=${#CHUNK_BYTES[@]} INPUT_BYTES=0
    for bytes in "${CHUNK_BYTES[@]}"; do
        INPUT_BYTES=$((INPUT_BYTES + bytes))
    done
    declare_record chunks "$PLAN_FILE"
    setting shards "$SHARDS"
}

# Workers, shards and the chunk size only tune the split, so a resumed job keeps its plan.
split_inputs() {
    local chunk_bytes=64M cut_at_cr=() work_file='' plain_copies=()
    while (($#)); do
        case $1 in
        --chunk-bytes) chunk_bytes=$2 && shift ;;
        --file) work_file=$2 && shift ;;
        --cut-at-cr) cut_at_cr=(--cut-at-cr) ;;
        *) die "split_inputs has no option $1" ;;
        esac
        shift
    done
    stage_wanted split || finish_job
    if [[ -n $work_file ]]; then
        declare_record text "$work_file"
    else
        declare_plain_copies
    fi
    task split --stage split --all-texts --out "$PLAN_FILE" --tune "--workers=$TASK_SLOTS" \
        --tune "--shards=$SHARDS" --tune "--chunk-bytes=${SPILLGRAM_CHUNK_BYTES:-$chunk_bytes}" \
        -- split "${cut_at_cr[@]}" --output "$PLAN_FILE"
    run_phase
    read_plan
    scratch "${plain_copies[@]}"
}
