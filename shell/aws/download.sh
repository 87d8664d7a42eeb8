# shellcheck shell=bash
# Brings the results of RUN into OUT_DIR, and the job's standard output to ours. Nothing gets a
# final name before everything has matched the checksums that the instance took.

# What a model consists of. Such a file of another run's must not stay beside this run's.
readonly MODEL_FILES=(
    trigrams.json {4,5}grams.json bigrams.json bigrams_support.json {1..5}grams.tsv
    counts.sqlite normalized.sqlite model.json
)

nearest_directory() {
    local path=$1
    while [[ ! -e $path ]]; do
        path=$(dirname -- "$path")
    done
    printf '%s' "$path"
}

check_out_dir() {
    local nearest
    nearest=$(nearest_directory "$OUT_DIR")
    [[ -d $nearest && -w $nearest ]] ||
        die "cannot write to $OUT_DIR: $nearest is no writable directory; give another --out-dir"
}

# Sets RESULTS to the names in the list of checksums.
read_checksums() {
    local line
    RESULTS=()
    while IFS= read -r line; do
        [[ $line =~ ^[0-9a-f]{64}\ \ ([^/]+)$ ]] ||
            die "$RUN/out/$CHECKSUMS is damaged; nothing was downloaded"
        RESULTS+=("${BASH_REMATCH[1]}")
    done <"$SCRATCH/$CHECKSUMS"
}

fetch_verified() {
    local directory=$1 report
    s3_copy --recursive "$RUN/out/" "$directory/" || die_of_aws
    report=$(cd "$directory" && sha256sum --check --strict --quiet "$SCRATCH/$CHECKSUMS" 2>&1) ||
        die "the results in $RUN/out/ do not match their checksums, and none was kept:"$'\n'"$report"
}

# A new directory appears at once. In an old one, all old results go before the first new one
# comes, and report.json comes last.
place_results() {
    local directory=$1 name
    local -a names=() old=()
    for name in "${RESULTS[@]}"; do
        [[ $name == @("$JOB_STDOUT"|report.json) ]] || names+=("$name")
    done
    [[ " ${RESULTS[*]} " != *" report.json "* ]] || names+=(report.json)
    mkdir "$STAGING/results"
    for name in "${names[@]}"; do
        [[ ! -d $OUT_DIR/$name ]] || die "$OUT_DIR/$name is a directory; give another --out-dir"
        mv -- "$directory/$name" "$STAGING/results/"
    done
    sync -f "$STAGING"
    if [[ ! -e $OUT_DIR ]]; then
        mkdir -p -- "$(dirname -- "$OUT_DIR")"
        mv -T -- "$STAGING/results" "$OUT_DIR"
        return
    fi
    [[ ! -e $STAGING/results/model.json ]] || old=("${MODEL_FILES[@]}")
    (
        trap '' INT TERM HUP
        cd "$OUT_DIR" || exit
        rm -f -- report.json report.html "${old[@]}" "${names[@]}"
        ((${#names[@]} == 0)) || mv -t . -- "${names[@]/#/$STAGING/results/}"
    )
}

# The paths of --arpa and its like are known to `run` alone: what S3 holds never says where we write.
check_wanted_paths() {
    local path directory
    for path in "${WANTED_PATH_OF[@]}"; do
        directory=$(realpath -m -- "$(dirname -- "$path")")
        [[ ! -d $path ]] || usage_error "the output $path is a directory; name a file"
        [[ $directory == "$(realpath -m -- "$OUT_DIR")" || -d $directory && -w $directory ]] ||
            die "cannot write $path: $directory is no writable directory"
    done
}

copy_to_wanted_paths() {
    local name path
    for name in "${!WANTED_PATH_OF[@]}"; do
        path=${WANTED_PATH_OF[$name]}
        if [[ ! -e $OUT_DIR/$name || $OUT_DIR/$name -ef $path ]]; then
            continue
        elif [[ -e $path && ! -f $path ]]; then
            cat -- "$OUT_DIR/$name" >"$path"
        else
            cp --reflink=auto -- "$OUT_DIR/$name" "$path.partial"
            mv -T -- "$path.partial" "$path"
        fi
    done
}

download_results() {
    if ! s3_copy "$RUN/out/$CHECKSUMS" "$SCRATCH/$CHECKSUMS"; then
        [[ $ERROR_CODE == 404 ]] || die_of_aws
        die "the run has no results yet; see '$PROGRAM status $RUN'"
    fi
    read_checksums
    # On the destination's file system, so that moving is renaming.
    STAGING=$(mktemp -d "$(nearest_directory "${OUT_DIR:-$SCRATCH}")/.spillgram-download.XXXXXX")
    fetch_verified "$STAGING/fetched"
    if [[ -n $OUT_DIR ]]; then
        place_results "$STAGING/fetched"
        copy_to_wanted_paths
        say "the results are verified and in $OUT_DIR"
    fi
    cat "$STAGING/fetched/$JOB_STDOUT"
}

download_main() {
    need_run
    [[ -n $OUT_DIR || $(record_text "$DESCRIPTION" job) == stats ]] || OUT_DIR=$PWD/${RUN##*/}
    [[ -z $OUT_DIR ]] || check_out_dir
    download_results
}
