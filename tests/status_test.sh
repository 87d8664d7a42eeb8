#!/usr/bin/env bash
# What a job tells a person, a log and cron.
source "$(dirname "${BASH_SOURCE[0]}")/faults.sh"

status_fits() {
    spillgram status disk/model --json | jq -e "$1" >/dev/null
}

test_status_tells_running_done_and_failed() {
    cp "$SAMPLE" text.txt
    expect_failure 1 "no job has run in disk/model" spillgram status disk/model
    start_paused 'write */totals*' --input text.txt --workers 1 --no-sqlite
    await 'that status' status_fits '.stage == "normalize"'
    status_fits ".state == \"running\" and .pid == $JOB_PID and .job == \"ngrams\"
        and .progress == 0.6 and (.last_output | fromdate | now - . | fabs < 600)"
    [[ $(spillgram status disk/model) == "running: ngrams job, stage normalize, 60%, last output 2"* ]]
    let_go
    status_fits '.state == "done" and .progress == 1 and .stage == "score"'
    echo 123 >text.txt
    expect_failure 1 "no words" build disk/model --workers 1
    status_fits '.state == "failed" and (.message | test("no words"))'
}

test_a_job_that_makes_no_progress_is_ended_and_resumes() {
    cp "$SAMPLE" text.txt
    build disk/model --stage normalize --no-sqlite --workers 1
    start_paused 'write */fragments/*' --input text.txt --workers 1 --no-sqlite --stall-timeout 3s
    expect_job_status 1
    expect_text job.log "stalled: no progress in stage score for 3"
    status_fits '.state == "stalled" and .stage == "score" and .idle_seconds >= 2'
    expect_no_temporary_files disk
    build disk/model --no-sqlite --workers 1
    expect_equal score "$(stages_that_ran disk/model)"
}

# Publishing has no watcher, so only status can tell.
test_status_tells_a_job_that_hangs_as_a_whole() {
    cp "$SAMPLE" text.txt
    build disk/model --no-sqlite --workers 1
    start_paused 'write model/report.json*' --input text.txt --no-sqlite --stall-timeout 1s
    await 'that status' status_fits '.state == "stalled"'
    let_go
    status_fits '.state == "done"'
}

test_a_pipe_that_gives_nothing_is_a_stall() {
    mkfifo text.txt
    expect_failure 1 "stalled: text.txt gave nothing" build model --stall-timeout 1s
    expect_equal stalled "$(state_of model)"
}

test_cron_needs_no_terminal_home_or_path_and_hears_nothing() {
    xz <"$SAMPLE" >text.txt
    build whole --workers 1
    local run=(/bin/bash "$ROOT/orchestrate.sh" --input text.txt --workers 2 --out-dir)
    setsid -w env -i PATH=/nowhere "${run[@]}" model --quiet >output 2>&1
    expect_equal '' "$(<output)"
    expect_same_results whole model
    "${run[@]}" closed <&- >&- 2>&-
    expect_same_results whole closed
}

test_a_log_that_is_full_or_unread_does_not_end_the_job() {
    cp "$SAMPLE" text.txt
    spillgram --input text.txt --out-dir full --workers 1 2>/dev/full
    spillgram --input text.txt --out-dir unread --workers 1 2>&1 | true
    expect_same_results full unread
}

test_a_log_gets_one_plain_line_for_each_stage_in_order() {
    cp "$SAMPLE" text.txt
    spillgram --input text.txt --out-dir model --stage count >stdout 2>stderr
    spillgram --input text.txt --out-dir model --workers 2 >>stdout 2>>stderr
    expect_equal '' "$(<stdout)$(tr -d '[:print:]\n' <stderr)"
    expect_equal "split count done split count reconcile normalize score done" \
        "$(grep -v ETA stderr | cut -d ' ' -f 1 | xargs)"
    grep -qE '^reconcile +[0-9.]+ s  [0-9]+ tasks, [0-9.]+ KB in, .* of memory$' stderr
}

test_a_terminal_gets_a_bar_with_an_eta() {
    local pid
    head -c 2000 "$SAMPLE" >text.txt
    clear_fault_state
    # shellcheck disable=SC2016 # the shell in the terminal expands it
    exec_faulty FAULT=pause FAULT_MATCH='write */runs/0002.*' SPILLGRAM_CHUNK_BYTES=500 TERM=xterm \
        script -qefc '"$ROOT/orchestrate.sh" --input text.txt --out-dir disk/model --workers 1' \
        screen >/dev/null &
    pid=$!
    trap 'echo >state/go' EXIT
    await 'the progress bar' grep -qsE $'\r''count +\[#{12,}-+\] +[5-7][0-9]%  2/4 tasks  ETA [0-9]' screen
    echo >state/go
    wait "$pid"
    grep -qE $'\r\033''\[Kcount +[0-9]' screen
}

test_the_report_has_the_settings_sizes_totals_memory_and_throughput() {
    printf 'one two three\nfour five\n' >text.txt
    build model --workers 1 --memory 100M --order 2
    jq -e --argjson bytes "$(wc -c <model/bigrams.json)" '
        .version == 1 and .job == "ngrams" and .seconds > 0
        and [.stages[].name] == ["split", "count", "reconcile", "normalize", "score"]
        and all(.stages[]; .seconds > 0 and .reused == false and .peak_memory_bytes > 0)
        and .settings.order == 2 and .settings.memory == 104857600 and .settings.sqlite == true
        and .inputs == [{name: "text.txt", bytes: 24}] and .totals.text_bytes == 24
        and any(.outputs[]; . == {name: "bigrams.json", path: "bigrams.json", bytes: $bytes})
        and .peak_memory_bytes < 104857600 and .peak_disk_bytes > 0
        and (.throughput | length > 0 and map(.seconds) == (map(.seconds) | sort))
    ' model/report.json || fail "$(<model/report.json)"
}

run_tests "$@"
