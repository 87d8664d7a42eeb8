#!/usr/bin/env bash
# An instance ends itself whatever goes wrong, against a mock of AWS.
# shellcheck source=aws/instances.sh
source "$(dirname "$0")/aws/instances.sh"

test_a_failed_job_is_reported_and_not_relaunched() {
    use_mock
    write_text 1 3000 | gzip | head -c 2000 >cut.txt.gz || :
    start_run --input cut.txt.gz --out-dir remote
    await_shutdown
    ! await_waiter || fail "the run succeeded"
    expect_text progress cut.txt.gz
    expect_text progress "the job's status is failed: ngrams job, stage split"
    expect_equal 1 "$(count_calls run-instances)"
    [[ ! -e remote ]]
}

test_an_instance_that_cannot_build_says_why_and_ends() {
    use_mock
    touch "$MOCK/build-for-real"
    launch_sample
    mock_aws s3 cp "$RUN/in/source.tar.gz" - | gzip -d >source.tar
    mkdir common
    echo 'this is no C' >common/a_broken.c
    tar -rf source.tar common/a_broken.c
    gzip -1 <source.tar | mock_aws s3 cp - "$RUN/in/source.tar.gz"
    boot_instance
    await_shutdown
    expect_failure 1 'failed while building' spillgram_aws wait "$RUN"
    expect_text stderr a_broken.c:1
}

test_an_instance_that_cannot_unpack_the_source_says_why_and_ends() {
    use_mock
    launch_sample
    put_object "$RUN/in/source.tar.gz" damaged
    boot_instance
    await_shutdown
    expect_failure 1 'failed while fetching the source' spillgram_aws wait "$RUN"
    expect_text stderr tar:
}

test_an_instance_that_cannot_reach_s3_ends_and_its_console_says_why() {
    use_mock
    launch_sample
    fail_calls "'s3 cp '*" AccessDenied
    boot_instance
    await_shutdown
    report_ends_as Client.InstanceInitiatedShutdown
    cat >>"$MOCK/faults" <<'END'
if [[ $2 == get-console-output ]]; then
    ! mkdir "$MOCK/not-posted" || exec echo None
    sed 's/^/[   31.4] cloud-init[512]: /' "$MOCK/console"
    exec echo 'reboot: Power down'
fi
END
    expect_failure 1 'ended without a result' spillgram_aws wait "$RUN" --poll 1s
    expect_text stderr '(AccessDenied)'
    spillgram_aws logs "$RUN" >log
    expect_text log '(AccessDenied)'
    expect_no_text log cloud-init
}

test_a_stalled_job_ends_its_instance() {
    use_mock
    stand_in count <<<'exec sleep 600'
    write_text 1 10 >text
    start_run --input text --out-dir remote -- --stall-timeout 3s
    await_shutdown
    ! await_waiter || fail "the run succeeded"
    expect_text progress --stall-timeout
}

test_the_max_runtime_holds_on_an_instance_that_hangs() {
    use_mock
    stand_in count <<<'trap "" TERM; exec sleep 600'
    launch_sample --max-runtime 10s
    local booted=$SECONDS
    boot_instance
    await_shutdown
    ((SECONDS - booted >= 9)) || fail "it ended early"
    expect_failure 1 'reached --max-runtime' spillgram_aws wait "$RUN"
    expect_equal 1 "$(count_calls run-instances)"
}

test_an_instance_that_is_rebooted_ends() {
    use_mock
    stand_in count <<<'exec sleep 600'
    launch_sample
    boot_instance
    await "the instance's log" compgen -G "$MOCK/disk/*/log"
    kill -KILL -- "-$BOOT"
    expect_instance_state "$INSTANCE" running
    MOCK_ENDPOINT=$MOCK_ENDPOINT MOCK_INSTANCE=$INSTANCE run-parts "$MOCK/cloud/scripts/per-boot"
    expect_instance_state "$INSTANCE" terminated
}

run_aws_tests "$@"
