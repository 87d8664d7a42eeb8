#!/usr/bin/env bash
# Jobs that run through GNU parallel and are killed, interrupted, hung up on or run twice.
source "$(dirname "${BASH_SOURCE[0]}")/faults.sh"

export SPILLGRAM_CHUNK_BYTES=500
FLAGS=(--quiet --input text.xz --workers 2 --no-sqlite --shards 2)

prepare() {
    head -c 2000 "$SAMPLE" | xz >text.xz
    spillgram "${FLAGS[@]}" --workers 1 --out-dir whole
}

# One count task hangs with half of its output written, and the other three finish.
start_and_pause() {
    rm -rf disk
    start_paused 'rename */runs/0001.0000' "${FLAGS[@]}"
    await 'the other counts' other_counts_are_finished
    PARALLEL_PID=$(pgrep -s "$JOB_PID" -f '^[^ ]*perl .*/parallel ')
}

other_counts_are_finished() {
    local markers=(disk/model/work/markers/count-?)
    ((${#markers[@]} == 3))
}

no_process_is_left() {
    ! pgrep -s "$JOB_PID" -r D,R,S,T >/dev/null
}

expect_clean_end_and_resume() {
    await 'the last process to end' no_process_is_left
    expect_equal failed "$(state_of disk/model)"
    [[ ! -e disk/model/trigrams.json ]]
    spillgram "${FLAGS[@]}" --workers 1 --out-dir disk/model
    expect_equal count-1 "$(tasks_that_ran disk/model | grep -oE '(decompress|count)-[0-9]+|split')"
    expect_same_results whole disk/model
    expect_no_temporary_files disk
}

test_a_kill_of_the_orchestrator_alone_ends_its_workers() {
    prepare
    start_and_pause
    kill -KILL "$JOB_PID"
    expect_job_status 137
    expect_clean_end_and_resume
}

test_a_kill_of_all_processes_loses_only_the_running_task() {
    local pids
    prepare
    start_and_pause
    mapfile -t pids < <(pgrep -s "$JOB_PID")
    kill -KILL "${pids[@]}" 2>/dev/null || true
    expect_job_status 137
    expect_clean_end_and_resume
}

parent_of() {
    local parent
    parent=$(ps -o ppid= -p "$1")
    echo "${parent// /}"
}

# From the task's program up: its worker, GNU parallel, and the watcher.
test_a_kill_of_any_one_process_fails_the_job_with_a_message() {
    local height step victim
    prepare
    for height in 0 1 2 3; do
        start_and_pause
        victim=$PAUSED_PID
        for ((step = 0; step < height; step++)); do
            victim=$(parent_of "$victim")
        done
        ((height != 2 || victim == PARALLEL_PID))
        kill -KILL "$victim"
        expect_job_status 1
        expect_text job.log "the same command resumes the job"
        expect_equal 1 "$(wc -l <job.log)"
        expect_clean_end_and_resume
    done
}

# A terminal signals the whole process group; kill and systemd may signal the shell alone.
test_ctrl_c_a_hang_up_and_a_termination_end_the_job_with_their_status() {
    local case signal status target
    prepare
    for case in 'INT 130 -' 'HUP 129 -' 'TERM 143'; do
        read -r signal status target <<<"$case"
        start_and_pause
        kill -s "$signal" -- "$target$JOB_PID"
        expect_job_status "$status"
        expect_clean_end_and_resume
    done
}

test_a_hang_up_of_gnu_parallel_which_then_exits_0_is_no_success() {
    prepare
    start_and_pause
    kill -HUP "$PARALLEL_PID"
    echo >state/go
    expect_job_status 1
    expect_text job.log "the same command resumes the job"
    spillgram "${FLAGS[@]}" --workers 1 --out-dir disk/model
    expect_same_results whole disk/model
}

test_a_second_run_is_refused_with_the_holders_pid_and_disturbs_nothing() {
    prepare
    start_and_pause
    expect_failure 1 "in use by another run, pid $JOB_PID;" \
        spillgram "${FLAGS[@]}" --out-dir disk/model --work-dir other --force
    expect_failure 1 "in use by another run, pid $JOB_PID;" \
        spillgram "${FLAGS[@]}" --out-dir other --work-dir disk/model/work --force
    expect_equal running "$(state_of disk/model)"
    let_go
    expect_same_results whole disk/model
}

test_a_kill_while_decompressing_keeps_the_files_that_are_done() {
    local number
    mkdir rows
    # One more than a task takes.
    gzip <<<"a;1" >one.gz
    for number in {100..300}; do
        ln one.gz "rows/$number.gz"
    done
    unset SPILLGRAM_CHUNK_BYTES
    start_paused 'write */input/200.txt*' stats --input rows --workers 1
    kill -KILL "$JOB_PID"
    expect_job_status 137
    spillgram stats --quiet --input rows --workers 1 --out-dir disk/model --format csv >result
    expect_equal decompress-200 "$(tasks_that_ran disk/model | grep -o 'decompress-[0-9]*')"
    expect_text result 201
}

test_a_job_without_an_output_directory_leaves_nothing_when_it_is_interrupted() {
    local pid status=0
    mkdir scratch
    mkfifo rows
    TMPDIR=$PWD/scratch "$ROOT/orchestrate.sh" stats --input rows &
    pid=$!
    exec 3>rows
    kill -TERM "$pid"
    wait "$pid" || status=$?
    expect_equal 143 "$status$(ls -A scratch)"
}

# As it starts, GNU parallel counts free processes with a long sleep for each slot.
test_a_kill_while_gnu_parallel_starts_leaves_no_process_and_no_lock() {
    prepare
    mkdir path
    printf '#!/bin/sh\nsleep 600 &\nls -l /proc/$!/fd/ >"%s/open"\nwait\n' "$PWD" |
        install /dev/stdin path/parallel
    PATH=$PWD/path:$PATH setsid "$ROOT/orchestrate.sh" "${FLAGS[@]}" --out-dir model 2>job.log &
    JOB_PID=$!
    await 'the sleep' test -s open
    kill -KILL "$JOB_PID"
    expect_job_status 137
    await 'the last process to end' no_process_is_left
    expect_no_text open lock
}

run_tests "$@"
