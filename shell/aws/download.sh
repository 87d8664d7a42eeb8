# shellcheck shell=bash
# Brings the results of RUN into OUT_DIR, and the job's standard output to ours. Nothing gets a
# final name before everything has matched the checksums that the instance took.

# What a model consists of. Such a file of another run's must not stay beside this run's.
readonly MODEL_FILES=(
    trigrams.json {4,5}grams.json bigrams.json bigrams_support.json {1..10}grams.tsv
    counts.sqlite normalized.sqlite model.json
)

nearest_directory() {
    local path=$1
    while [[ ! -e $path ]]; do
        path=$(parent_of "$path")
    done
    printf '%s' "$path"
}

check_out_dir() {
    local nearest
    nearest=$(nearest_directory "$OUT_DIR")
    [[ -d $nearest && -w $nearest ]] ||
        die "cannot write to $OUT_DIR: $nearest is no writable directory; give another --out-dir"
}

# Sets RESULTS to the names in the list of checksums, report.json last, and CHECKSUM_OF.
read_checksums() {
    local line
    RESULTS=()
    declare -gA CHECKSUM_OF=()
    while IFS= read -r line; do
        [[ $line =~ ^([0-9a-f]{64})\ \ ([^/]+)$ ]] ||
            die "$RUN/out/$CHECKSUMS is damaged; nothing was downloaded"
        CHECKSUM_OF[${BASH_REMATCH[2]}]=${BASH_REMATCH[1]}
        [[ ${BASH_REMATCH[2]} == @("$JOB_STDOUT"|report.json) ]] || RESULTS+=("${BASH_REMATCH[2]}")
    done <"$SCRATCH/$CHECKSUMS"
    [[ -z ${CHECKSUM_OF['report.json']-} ]] || RESULTS+=(report.json)
}

fetch_verified() {
    local directory=$1 name
    s3_copy --recursive "$RUN/out/" "$directory/" || die_of_aws
    for name in "${!CHECKSUM_OF[@]}"; do
        [[ -f $directory/$name && $(sha256 <"$directory/$name") == "${CHECKSUM_OF[$name]}" ]] ||
            die "the results in $RUN/out/ do not match their checksums, and none was kept: $name"
    done
}

refuse_to_overwrite() {
    local input
    [[ ! -d $1 ]] || die "the output $1 is a directory; give another path"
    for input in "${LOCAL_INPUTS[@]}"; do
        [[ ! -f $1 || ! $1 -ef $input ]] || die "the output $1 is also an input; give another path"
    done
}

# place_file FILE DESTINATION: moves it, through any link. A device or pipe is written to.
place_file() {
    local destination=$2
    if [[ -e $destination && ! -f $destination ]]; then
        cat "$1" >"$destination"
        return
    fi
    destination=$(physical_path "$destination")
    [[ ! -f $destination ]] || copy_mode "$destination" "$1"
    # SQLite would apply an old database's journal to the new one.
    [[ $2 != *.@(sqlite|db) ]] || rm -f "$destination"-{wal,shm,journal}
    mv -f "$1" "$destination.spillgram-tmp"
    mv -f "$destination.spillgram-tmp" "$destination"
}

# A new directory appears at once. In an old one, report.json goes first and comes last.
place_results() {
    local directory=$1 name
    for name in "${RESULTS[@]}"; do
        refuse_to_overwrite "$OUT_DIR/$name"
    done
    sync
    if [[ ! -e $OUT_DIR ]]; then
        rm -f "$directory/$CHECKSUMS"
        mkdir -p "$(parent_of "$OUT_DIR")"
        mv "$directory" "$OUT_DIR"
        return
    fi
    (
        trap '' INT TERM HUP
        rm -f "$OUT_DIR"/report.{json,html}
        for name in "${MODEL_FILES[@]}"; do
            [[ ! -e $directory/model.json || -e $directory/$name ]] || rm -f "$OUT_DIR/$name"
        done
        for name in "${RESULTS[@]}"; do
            place_file "$directory/$name" "$OUT_DIR/$name"
        done
    )
}

# The paths of --arpa and its like are known to `run` alone: what S3 holds never says where we write.
check_wanted_paths() {
    local path directory
    for path in "${WANTED_PATH_OF[@]}"; do
        refuse_to_overwrite "$path"
        directory=$(physical_path "$(parent_of "$path")")
        [[ $directory == "$(physical_path "$OUT_DIR")" || -d $directory && -w $directory || -w $path ]] ||
            die "cannot write $path: $directory is no writable directory"
    done
}

copy_to_wanted_paths() {
    local name path
    for name in "${!WANTED_PATH_OF[@]}"; do
        path=${WANTED_PATH_OF[$name]}
        [[ -f $OUT_DIR/$name && ! $OUT_DIR/$name -ef $path ]] || continue
        cp "$OUT_DIR/$name" "$STAGING/copy"
        place_file "$STAGING/copy" "$path"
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
    mv "$STAGING/fetched/$JOB_STDOUT" "$STAGING/"
    if [[ -n $OUT_DIR ]]; then
        place_results "$STAGING/fetched"
        copy_to_wanted_paths
        say "the results are verified and in $OUT_DIR"
    fi
    cat "$STAGING/$JOB_STDOUT"
}

download_main() {
    need_run
    [[ -n $OUT_DIR || $(record_text "$DESCRIPTION" job) == stats ]] || OUT_DIR=$PWD/${RUN##*/}
    [[ -z $OUT_DIR ]] || check_out_dir
    download_results
}
