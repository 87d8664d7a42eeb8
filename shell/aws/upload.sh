# shellcheck shell=bash
# Makes a run: in/ gets the source, the inputs and, last, the description. Input number N lies
# under in/files/N/ with its own name, so that equal names cannot collide.

readonly ASSUMED_COMPRESSION_RATIO=5 LINKS_PER_CALL=500

# Links to all that is ours to upload, so that one call does it.
UPLOAD_TREE=$SCRATCH/in
INPUT_NUMBER=0 INPUT_BYTES=0 TEXT_BYTES=0
# Pairs of an address and a path, both with a final slash for a prefix.
COPIED_INPUTS=() BORROWED_INPUTS=()
S3_INPUT_VERSIONS=() LOCAL_INPUTS=()

# Reads lines "SIZE NAME", and fails if there is none.
add_sizes() {
    local size name found=false
    while read -r size name; do
        [[ $size =~ ^(0|[1-9][0-9]*)$ ]] || continue
        found=true
        INPUT_BYTES=$((INPUT_BYTES + size))
        [[ $name != *.@(gz|bz2|xz|zst) ]] || size=$((size * ASSUMED_COMPRESSION_RATIO))
        TEXT_BYTES=$((TEXT_BYTES + size))
    done
    $found
}

# What an earlier job wrote: its directories, and where this one's results go.
is_our_output() {
    local path
    [[ -d $1/.spillgram || $1 -ef $OUT_DIR ]] && return
    for path in "${WANTED_PATH_OF[@]}"; do
        [[ ! $1 -ef $path ]] || return 0
    done
    return 1
}

# link_tree DIRECTORY COPY ANCESTOR...: the job skips hidden files, so they stay on this machine.
link_tree() {
    local entry ancestor first
    local -a files=()
    [[ -r $1 && -x $1 ]] || die "cannot read $1: Permission denied"
    for ancestor in "${@:3}"; do
        [[ ! $1 -ef $ancestor ]] || return 0
    done
    mkdir "$2"
    for entry in "$1"/*; do
        if is_our_output "$entry"; then
            warn "leaving out $entry, where spillgram's results go; to upload it, name it after --input"
        elif [[ -d $entry ]]; then
            link_tree "$entry" "$2/${entry##*/}" "$1" "${@:3}"
        elif [[ -f $entry ]]; then
            files+=("$entry")
        elif [[ -L $entry && ! -e $entry ]]; then
            die "cannot read $entry: it is a link to nothing"
        fi
    done
    for ((first = 0; first < ${#files[@]}; first += LINKS_PER_CALL)); do
        ln -s "${files[@]:first:LINKS_PER_CALL}" "$2/"
    done
}

stage_local_input() {
    local input=$1 staged=$SCRATCH/$STAGED_PATH sizes
    mkdir -p "${staged%/*}"
    LOCAL_INPUTS+=("$input")
    if [[ $input == - ]]; then
        cat >"$staged"
    elif [[ ! -e $input ]]; then
        die "cannot read $input: No such file or directory"
    elif [[ -d $input ]]; then
        link_tree "$(physical_path "$input")" "$staged"
    elif [[ -f $input ]]; then
        ln -s "$(physical_path "$input")" "$staged"
    else
        cat <"$input" >"$staged"
    fi
    sizes=$(find -L "$staged" -type f -exec wc -c {} + 2>/dev/null) ||
        die "cannot read all of $input: Permission denied"
    # Not the lines of totals.
    add_sizes < <(grep '^ *[0-9]* /' <<<"$sizes") || die "$input holds no file"
}

# The role reaches only our prefix. What lies elsewhere is copied there, within S3.
stage_s3_input() {
    local address=$1 path=$STAGED_PATH
    split_address "$address"
    if [[ /$ADDRESS_KEY != */ ]] && aws_try s3api head-object --bucket "$ADDRESS_BUCKET" \
        --key="$ADDRESS_KEY" --query '[ContentLength, ETag]'; then
        add_sizes <<<"$ANSWER $ADDRESS_KEY"
    else
        if [[ /$ADDRESS_KEY != */ && $ERROR_CODE != 404 ]]; then
            clarify_head_error "$address"
            die "$address: $(explain_aws_error)"
        fi
        address=${address%/}/ path+=/
        s3_list "$address" 'Contents[].[Size, ETag, Key]' || die "$address: $(explain_aws_error)"
        add_sizes <<<"$ANSWER" || die "there is no object at or under $1"
    fi
    S3_INPUT_VERSIONS+=("$address" "$ANSWER")
    if [[ $address == "s3://$BUCKET/spillgram/"* ]]; then
        BORROWED_INPUTS+=("$address" "$path")
    else
        COPIED_INPUTS+=("$address" "$path")
    fi
}

# stage_input FILE|DIRECTORY|ADDRESS|-: sets STAGED_PATH to its path on the instance.
stage_input() {
    local name=${1%/}
    name=${name##*/}
    [[ $name != @(|.|..|-) ]] || name=input
    # S3 takes these in a key, but not every tool does.
    name=${name//[[:cntrl:]]/_}
    INPUT_NUMBER=$((INPUT_NUMBER + 1))
    STAGED_PATH=in/files/$INPUT_NUMBER/$name
    if [[ $1 == s3://* ]]; then
        stage_s3_input "$1"
    else
        stage_local_input "$1"
    fi
}

write_description() {
    record_add "$DESCRIPTION" format "$RUN_FORMAT"
    record_add "$DESCRIPTION" version "$(<"$ROOT_DIR/VERSION")"
    record_add "$DESCRIPTION" region "$REGION"
    record_add "$DESCRIPTION" input_bytes "$INPUT_BYTES"
    record_add "$DESCRIPTION" disk_bytes $((INPUT_BYTES + TEXT_BYTES * $(disk_factor)))
    record_add "$DESCRIPTION" job "$JOB"
    record_add "$DESCRIPTION" argument "${JOB_ARGUMENTS[@]}"
    record_add "$DESCRIPTION" borrow "${BORROWED_INPUTS[@]}"
}

# Sets RUN and writes its description, but changes nothing in AWS.
describe_run() {
    local input
    ((${#INPUTS[@]})) || usage_error "--input is missing"
    map_job_arguments "${JOB_WORDS[@]}"
    need_region
    check_bucket_region
    for input in "${INPUTS[@]}"; do
        stage_input "$input"
        JOB_ARGUMENTS+=(--input "$STAGED_PATH")
    done
    printf -v RUN 's3://%s/spillgram/%s-%08x' "$BUCKET" "$(date -u +%Y%m%d-%H%M%S)" "$SRANDOM"
    write_description
}

# An installed tree has no C sources, but their archive.
stage_source() {
    mkdir -p "$UPLOAD_TREE"
    if [[ -f $ROOT_DIR/source.tar.gz ]]; then
        ln -s "$ROOT_DIR/source.tar.gz" "$UPLOAD_TREE/"
    else
        "$BASH" "$ROOT_DIR/scripts/source-archive.sh" "$UPLOAD_TREE/source.tar.gz" ||
            die "cannot archive the source in $ROOT_DIR"
    fi
}

copy_inputs_within_s3() {
    while (($#)); do
        # Without the directive, version 2 makes calls of its own for metadata and tags.
        s3_copy_any "$1" "$RUN/$2" --metadata-directive REPLACE || die_of_aws
        shift 2
    done
}

prepare_upload() {
    stage_source
    # One plain error for a wrong bucket, instead of one for each file.
    s3_list "$RUN/" KeyCount || die_of_aws
}

upload_run() {
    say "uploading to $RUN ($INPUT_BYTES bytes of input)"
    # `sync`, so that a second try leaves out what has arrived.
    aws_try s3 sync --only-show-errors --follow-symlinks "$UPLOAD_TREE/" "$RUN/in/" || die_of_aws
    copy_inputs_within_s3 "${COPIED_INPUTS[@]}"
    s3_copy "$DESCRIPTION" "$RUN/in/run" || die_of_aws
}

upload_main() {
    describe_run
    if $DRY_RUN; then
        print_job_plan
    else
        prepare_upload
        upload_run
        echo "$RUN"
    fi
}
