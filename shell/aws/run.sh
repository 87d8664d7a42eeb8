# shellcheck shell=bash
# The command `run`. Until its results are downloaded, a note in S3 names the run that a command
# began, so that the same command carries on with it.

# Covers what the results depend on, and where they go. Content, since times drift.
command_fingerprint() {
    {
        printf '%s\n' "$OUT_DIR" "${S3_INPUT_VERSIONS[@]}"
        cat "$DESCRIPTION"
        (cd "$UPLOAD_TREE" && find -L . -type f -exec "${SHA256_COMMAND[@]}" {} + | sort)
    } | sha256
}

# adopt_or_note_run NOTE: sets RUN to that of the note, or leaves a note of the new RUN.
adopt_or_note_run() {
    local noted=''
    take_lock "${1##*/}"
    if s3_copy "$1" "$SCRATCH/note"; then
        noted=$(<"$SCRATCH/note")
    elif [[ $ERROR_CODE != 404 ]]; then
        die_of_aws
    fi
    if [[ $noted =~ $RUN_PATTERN && $noted == "s3://$BUCKET/"* ]]; then
        RUN=$noted
        say "carrying on with $RUN, which the same command began"
    else
        echo "$RUN" >"$SCRATCH/note"
        s3_copy "$SCRATCH/note" "$1" || die_of_aws
    fi
    release_lock
}

run_main() {
    local note
    describe_run
    [[ -n $OUT_DIR || $JOB == stats ]] || usage_error "--out-dir is missing"
    [[ -z $OUT_DIR ]] || check_out_dir
    check_wanted_paths
    make_plan
    if $DRY_RUN; then
        print_job_plan
        print_launch_plan
        return
    fi
    prepare_upload
    note=s3://$BUCKET/spillgram/.unfinished/$(command_fingerprint)
    adopt_or_note_run "$note"
    leave_on_signals
    s3_copy "$RUN/in/run" "$SCRATCH/uploaded-description" || upload_run
    launch_unless_going
    say "you may leave; to come back: $PROGRAM wait $RUN${OUT_DIR:+ --out-dir ${OUT_DIR@Q}}"
    wait_for_run
    download_results
    aws_try s3 rm --only-show-errors "$note" || warn "cannot delete $note: $ERROR_TEXT"
}
