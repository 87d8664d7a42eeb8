#!/usr/bin/env bash
# Runs that lose their instance, against a mock of AWS.
# shellcheck source=aws/instances.sh
source "$(dirname "$0")/aws/instances.sh"

# PROGRAM notes its calls in `started`. While `held` exists, all but the first hang.
hold_after_one_task() {
    touch "$MOCK/held"
    stand_in "$1" <<END
echo "\$MOCK_INSTANCE" >>"\$MOCK/started"
[[ ! -e \$MOCK/held ]] || mkdir "\$MOCK/first" 2>/dev/null || exec sleep 600
exec "\$0.real" "\$@"
END
}

marker_is_saved() {
    mock_aws s3 ls "$RUN/work/markers/$1" >saved-markers
}

# start_held_run PROGRAM: a run in which one task of that program's has finished, and no other can.
start_held_run() {
    write_text 1 3000 >big.txt
    export SPILLGRAM_CHUNK_BYTES=32K
    local flags=(--workers 2 --shards 3 --no-sqlite)
    spillgram --input big.txt --out-dir local --quiet "${flags[@]}"
    hold_after_one_task "$1"
    start_run --input big.txt --out-dir remote -- "${flags[@]}"
}

# expect_resumption PROGRAM: the next instance finishes, and runs all its tasks but one.
expect_resumption() {
    local tasks=(local/work/markers/"$1"-*)
    ((${#tasks[@]} > 1)) || fail "the stage has one task only"
    rm -f "$MOCK/held" "$MOCK/notice"
    wake_waiter
    boot_attempt 2
    await_shutdown
    await_waiter
    expect_same_model local remote
    expect_equal $((${#tasks[@]} - 1)) "$(grep -c "$INSTANCE" "$MOCK/started")"
    expect_equal 2 "$(count_calls run-instances)"
}

test_after_a_notice_in_count_only_unfinished_tasks_are_redone() {
    use_mock
    # No checkpoint succeeds before the notice, and no marker goes while its data cannot.
    set_faults <<'END'
if [[ ! -e $MOCK/notice && -e $MOCK/held && $* == *scratch/links/* ]]; then
    find "$5" -path '*/markers/*' >>"$MOCK/early-markers"
    service_error AccessDenied
fi
END
    start_held_run count
    await "a task of count" compgen -G "$MOCK/disk/*/work/markers/count-*"
    await "a checkpoint" test -e "$MOCK/early-markers"
    touch "$MOCK/notice"
    await_shutdown
    expect_equal '' "$(<"$MOCK/early-markers")"
    expect_resumption count
    expect_text progress 'interruption notice'
}

test_after_a_sudden_reclaim_in_score_only_unfinished_tasks_are_redone() {
    use_mock
    report_ends_as Server.SpotInstanceTermination
    # The runs reach S3 before they are spent.
    stand_in reconcile <<'END'
until [[ -e $MOCK/runs-are-saved ]]; do sleep 0.1; done
exec "$0.real" "$@"
END
    start_held_run score
    await "a task of count in S3" marker_is_saved count-
    touch "$MOCK/runs-are-saved"
    await "a task of score in S3" marker_is_saved score-
    await "spent data to be deleted" grep -q delete-objects "$MOCK/calls"
    kill -KILL -- "-$BOOT"
    terminate "$INSTANCE"
    stand_in count <<<'exit 1'
    expect_resumption score
}

run_aws_tests "$@"
