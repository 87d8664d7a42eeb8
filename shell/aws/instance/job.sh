#!/usr/bin/env bash
# The work of an instance: builds, fetches the inputs and the finished tasks, runs the job, and
# uploads the results. boot.sh starts it in a directory of its own, and reads two files there:
# `step` says what is being done, and `outcome`, a record, how it ended.
set -euo pipefail

SHELL_DIR=$PWD/source/shell
SCRATCH=$PWD/scratch
# shellcheck source=../../messages.sh
source "$SHELL_DIR/messages.sh"
# shellcheck source=../cli.sh
source "$SHELL_DIR/aws/cli.sh"
# shellcheck source=../record.sh
source "$SHELL_DIR/aws/record.sh"
# shellcheck source=checkpoint.sh
source "$SHELL_DIR/aws/instance/checkpoint.sh"
# shellcheck source=notice.sh
source "$SHELL_DIR/aws/instance/notice.sh"

readonly CHECKPOINT_EVERY_SECONDS=3 BUILD_STEP_LIMIT=1h
# The rest is for the system, the uploads and the page cache.
readonly JOB_MEMORY_PERCENT=80

stopping=false watcher=''

begin() {
    ! $stopping || exit 1
    echo "$1" >step
    say "$1"
}

# Records the reclaim before anything else, since the checkpoint may take longer than the notice.
watch_for_reclaim() {
    await_notice || return 0
    say "interruption notice: $(<"$SCRATCH/notice")"
    [[ -s outcome ]] || record_outcome outcome reclaimed "AWS gave notice of an interruption"
    kill $$
    s3_copy outcome "$RUN/log/$ATTEMPT.end"
}

install_packages() {
    timeout --foreground "$BUILD_STEP_LIMIT" source/scripts/install-deps.sh run
}

build() {
    begin "installing packages"
    # Just after a boot, the system's own updates may hold apt's locks.
    export APT_CONFIG=$SCRATCH/apt.conf
    echo 'DPkg::Lock::Timeout "600"; Acquire::Retries "3";' >"$APT_CONFIG"
    install_packages || { sleep 10 && install_packages; }
    begin "building"
    timeout --foreground "$BUILD_STEP_LIMIT" make -s -C source -j"$(nproc)" >/dev/null
}

fetch_inputs() {
    local -a borrowed
    begin "fetching the inputs"
    s3_copy --recursive "$RUN/in/" in/ || die_of_aws
    record_list in/run borrow borrowed
    set -- "${borrowed[@]}"
    while (($#)); do
        s3_copy_any "$1" "$2" || die_of_aws
        shift 2
    done
}

start_job() {
    local memory_kib
    local -a arguments
    read -r _ memory_kib _ < <(grep ^MemTotal: /proc/meminfo)
    record_list in/run argument arguments
    source/orchestrate.sh "$(record_text in/run job)" --out-dir out --work-dir work \
        --workers "$(nproc)" --memory "$((memory_kib * JOB_MEMORY_PERCENT / 100))K" \
        "${arguments[@]}" >"$JOB_STDOUT" &
}

# A signal may mean that the machine is going down, which is for boot.sh to tell.
die_of_job() {
    local account
    if (($1 <= 128)) && [[ ! -s outcome ]] && account=$(source/orchestrate.sh status out); then
        record_outcome outcome failed "the job's status is $account"
    fi
    die "the job ended with status $1"
}

run_job() {
    local job status=0 next=$((SECONDS + CHECKPOINT_EVERY_SECONDS))
    begin "running the job"
    start_job
    job=$!
    while kill -0 "$job" 2>/dev/null && ! $stopping; do
        if ((SECONDS >= next)); then
            ! checkpoint || delete_spent_data
            next=$((SECONDS + CHECKPOINT_EVERY_SECONDS))
        fi
        sleep 0.2
    done
    # Whether it obeys does not matter: the machine is about to end.
    if $stopping; then
        kill "$job" 2>/dev/null || :
    else
        wait "$job" || status=$?
    fi
    checkpoint || :
    ((status == 0)) || die_of_job "$status"
}

# A result that a checkpoint has sent is copied within S3.
upload_results() {
    local file sent
    begin "uploading the results"
    mkdir -p out "$SCRATCH/unsent"
    mv "$JOB_STDOUT" out/
    (cd out && sha256sum -- *) >"$CHECKSUMS"
    for file in out/*; do
        sent=${SENT_AS[$(stat -c "$FILE_IDENTITY" "$file")]-}
        if [[ -z $sent ]] || ! s3_copy "$RUN/work/$sent" "$RUN/$file" --metadata-directive REPLACE; then
            ln "$file" "$SCRATCH/unsent/"
        fi
    done
    s3_copy --recursive "$SCRATCH/unsent/" "$RUN/out/" || die_of_aws
    s3_copy "$CHECKSUMS" "$RUN/out/$CHECKSUMS" || die_of_aws
}

do_the_job() {
    build
    fetch_inputs
    begin "fetching the finished tasks"
    restore_checkpoint
    run_job
    upload_results
}

main() {
    mkdir "$SCRATCH"
    trap 'stopping=true' TERM
    if metadata_is_reachable; then
        watch_for_reclaim &
        watcher=$!
        trap 'kill "$watcher" 2>/dev/null' EXIT
    fi
    # An earlier instance may have been reclaimed while it cleared up.
    if ((ATTEMPT == 1)) || ! s3_copy "$RUN/out/$CHECKSUMS" "$CHECKSUMS"; then
        do_the_job
    fi
    aws_try s3 rm --only-show-errors --recursive "$RUN/work/" ||
        warn "cannot delete $RUN/work/: $ERROR_TEXT"
    record_outcome outcome "done" "the results are in $RUN/out/"
}

main "$@"
