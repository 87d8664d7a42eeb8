#!/bin/bash
# The user data. `launch` puts RUN, ATTEMPT, REGION, ENDPOINT and MAX_RUNTIME above this text.
# It fetches the uploaded source, has that do the job, and on every path uploads the log and shuts
# down. So that nothing can keep it from that, it needs no other file, has no `set -e`, leaves all
# slow work to a child, and puts a time limit on its own calls.
set -u

readonly LOG_EVERY_SECONDS=10 LAST_CHECKPOINT_SECONDS=60 BACKSTOP_SECONDS=600

worker='' backstop='' signalled=false

copy() {
    timeout --foreground -k 5 "$1" aws s3 cp --only-show-errors "$2" "$3" \
        --region "$REGION" ${ENDPOINT:+--endpoint-url "$ENDPOINT"}
}

copy_insistently() {
    copy "$@" || { sleep 1 && copy "$@"; } || { sleep 3 && copy "$@"; }
}

fetch_and_run() {
    echo "attempt $ATTEMPT of $RUN starts at $(date -u +%FT%TZ)"
    echo "fetching the source" >step
    command -v aws >/dev/null || { apt-get update -qq && apt-get install -y -qq awscli; } || return
    copy_insistently 300 "$RUN/in/source.tar.gz" source.tar.gz &&
        mkdir source && tar --no-same-owner -xzf source.tar.gz -C source &&
        exec bash source/shell/aws/instance/job.sh
}

# The log is copied first, since an upload fails if its file changes.
send_log() {
    cmp -s log log.sent && return
    cp log log.sending && "$1" 30 log.sending "$RUN/log/$ATTEMPT.log" && mv log.sending log.sent
}

# The first outcome stands.
conclude() {
    [[ -s outcome ]] || printf 'outcome=%s\nreason=%s\n' "$1" "$2" >outcome
}

worker_runs() {
    [[ -n $worker ]] && kill -0 "$worker" 2>/dev/null
}

supervise() {
    local next_log=2
    while worker_runs && ! $signalled; do
        if ((SECONDS >= MAX_RUNTIME)); then
            echo "--max-runtime of $MAX_RUNTIME s is over" >>log
            conclude timeout "the instance reached --max-runtime while $(<step)"
            return
        elif ((SECONDS >= next_log)); then
            send_log copy
            next_log=$((SECONDS + LOG_EVERY_SECONDS))
        fi
        sleep 0.5
    done
}

stop_worker() {
    local deadline=$((SECONDS + LAST_CHECKPOINT_SECONDS))
    worker_runs && kill "$worker"
    while worker_runs && ((SECONDS < deadline)); do
        sleep 0.2
    done
    worker_runs && kill -KILL "$worker"
}

report() {
    stop_worker
    # The job may have filled the disk.
    rm -f ballast
    # cloud-init passes our output to the console, which EC2 keeps even if S3 is out of reach.
    tail -n 30 log | cut -c 1-500 | sed 's/^/spillgram-log: /'
    send_log copy_insistently
    # A signal means that the system is going down, which is no failure of the job's.
    $signalled || conclude failed "the instance failed while $(<step)"
    [[ ! -s outcome ]] || copy_insistently 30 outcome "$RUN/log/$ATTEMPT.end"
}

finish() {
    [[ -z $worker ]] || report
    shutdown -h now && kill "$backstop"
}

# Holds even if this script is killed.
start_backstop() {
    (
        sleep $((MAX_RUNTIME + BACKSTOP_SECONDS)) &
        trap 'kill $!; exit' TERM
        wait $! && shutdown -h now
    ) </dev/null &>/dev/null &
    backstop=$!
}

# User data runs once, so a reboot would leave the instance idle for good. cloud-init runs this
# script from its own directory, and at each later boot whatever is in scripts/per-boot there.
end_at_next_boot() {
    local script=${0%/instance*}/scripts/per-boot/spillgram-shutdown
    printf '#!/bin/sh\nshutdown -h now\n' >"$script" && chmod +x "$script"
}

main() {
    local directory
    export PATH=$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
    export HOME=${HOME:-/root}
    # The role's credentials may be late after a boot.
    export AWS_METADATA_SERVICE_NUM_ATTEMPTS=5 AWS_METADATA_SERVICE_TIMEOUT=5
    hash shutdown
    trap finish EXIT
    trap 'signalled=true' TERM HUP INT
    start_backstop
    end_at_next_boot
    directory=$(mktemp -d "${TMPDIR:-/var/tmp}/spillgram.XXXXXX") && cd "$directory" || exit
    fallocate -l 64M ballast
    : >>log
    fetch_and_run </dev/null >>log 2>&1 &
    worker=$!
    supervise
}

main "$@"
