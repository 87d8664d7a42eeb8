# shellcheck shell=bash
# Keeps RUN/work/ in step with the finished tasks in work/: data first, then markers, so that a
# marker in S3 never names data that did not arrive. Spent data is deleted there too.

readonly DELETIONS_PER_CALL=500
# What a reclaim in the middle of an upload can cost, unless one task made more.
readonly BATCH_BYTES=$((1 << 30))

# The checksum of each marker in S3; the data files in S3; those that the last listing lacked.
declare -A SENT_MARKERS=() SENT_DATA=() UNLISTED=()
# The name under work/ of each file in S3, by an identity that it keeps when it is published.
readonly FILE_IDENTITY=%i:%s:%.Y
declare -A SENT_AS=()

# remember_sent DIRECTORY
# shellcheck disable=SC2034 # job.sh reads it
remember_sent() {
    local identity file
    while read -r identity file; do
        SENT_AS[$identity]=${file#./}
    done < <(cd "$1" && find . -type f -exec stat -c "$FILE_IDENTITY %n" {} +)
}

list_finished() {
    source/orchestrate.sh finished work >"$SCRATCH/finished"
}

# Reads lines of the listing.
mark_as_sent() {
    local checksum marker outputs file
    while read -r checksum marker outputs; do
        SENT_MARKERS[$marker]=$checksum
        for file in $outputs; do
            SENT_DATA[$file]=1
        done
    done
}

restore_checkpoint() {
    mkdir -p work
    s3_copy --recursive "$RUN/work/" work/ || die_of_aws
    remember_sent work
    list_finished
    mark_as_sent <"$SCRATCH/finished"
    ((${#SENT_MARKERS[@]} == 0)) || say "restored ${#SENT_MARKERS[@]} finished tasks"
}

# send_files FILE...: hard links keep the files while the job deletes or replaces them. One that
# is gone already was spent.
send_files() {
    local links=$SCRATCH/links status=0
    (($#)) || return 0
    mkdir -p "$links"
    printf '%s\n' "$@" | (cd work && xargs cp --link --parents -t "$links" 2>/dev/null) || :
    s3_copy --recursive "$links/" "$RUN/work/" || status=$?
    ((status != 0)) || remember_sent "$links"
    rm -rf "$links"
    return "$status"
}

# send_tasks LINE...: of the listing.
send_tasks() {
    local line
    local -a markers=() data=() words
    (($#)) || return 0
    for line; do
        read -ra words <<<"$line"
        markers+=("${words[1]}")
        data+=("${words[@]:2}")
    done
    send_files "${data[@]}" && send_files "${markers[@]}" && mark_as_sent < <(printf '%s\n' "$@")
}

# Prints the lines of the listing that S3 lacks, each after the size of its outputs.
list_unsent() {
    local checksum marker outputs bytes size
    while read -r checksum marker outputs; do
        [[ ${SENT_MARKERS[$marker]-} != "$checksum" ]] || continue
        bytes=0
        for size in $(cd work && xargs -r stat -c %s <<<"$outputs" 2>/dev/null); do
            bytes=$((bytes + size))
        done
        echo "$bytes $checksum $marker $outputs"
    done <"$SCRATCH/finished"
}

# The small ones go first, so that two minutes save as many as they can.
send_finished_tasks() {
    local bytes line batch_bytes=0
    local -a batch=()
    while read -r bytes line; do
        if ((batch_bytes + bytes > BATCH_BYTES)); then
            send_tasks "${batch[@]}" || return
            batch=() batch_bytes=0
        fi
        batch+=("$line")
        batch_bytes=$((batch_bytes + bytes))
    done < <(list_unsent | sort -n)
    send_tasks "${batch[@]}"
}

# A checkpoint that fails is made up for by the next.
checkpoint() {
    list_finished || return
    send_finished_tasks && return
    warn "cannot save the finished tasks: $ERROR_TEXT"
    return 1
}

delete_objects() {
    local file objects=''
    split_address "$RUN/work"
    for file; do
        objects+=",{\"Key\": \"$ADDRESS_KEY/$file\"}"
        unset "SENT_DATA[$file]"
    done
    aws_try s3api delete-objects --bucket "$ADDRESS_BUCKET" \
        --delete "{\"Quiet\": true, \"Objects\": [${objects#,}]}" ||
        warn "cannot delete spent files: $ERROR_TEXT"
}

# Follows a checkpoint that succeeded. A file goes when two listings lack it, since the tasks that
# spent it are in the second at the latest. Results leave work/ as well, but are not spent.
delete_spent_data() {
    local outputs file
    local -A listed=()
    local -a spent=()
    ! compgen -G 'out/*' >/dev/null || return 0
    while read -r _ _ outputs; do
        for file in $outputs; do
            listed[$file]=1
        done
    done <"$SCRATCH/finished"
    for file in "${!SENT_DATA[@]}"; do
        if [[ -n ${listed[$file]-} ]]; then
            UNLISTED[$file]=''
        elif [[ -n ${UNLISTED[$file]-} ]]; then
            spent+=("$file")
        else
            UNLISTED[$file]=1
        fi
    done
    ((${#spent[@]} == 0)) || delete_objects "${spent[@]:0:DELETIONS_PER_CALL}"
}
