#!/usr/bin/env bash
# Waiting, cancelling, the watchdog and its cron entry, against a mock of AWS.
# shellcheck disable=SC2016 # the aws shim expands its faults
# shellcheck source=aws/lib.sh
source "$(dirname "$0")/aws/lib.sh"

# Every instance was launched in 2020, objects of runs named old-* are as old, and listings come
# in the smallest pages.
age_the_account() {
    set_faults <<'END'
case $2 in
describe-instances) [[ $* == *--instance-ids* ]] || set -- "$@" --page-size 5 ;;&
list-objects-v2) set -- "$@" --page-size 1 ;;&
describe-instances | list-objects-v2)
    if [[ $* == *describe-instances* || $* == */old-* ]]; then
        forward "$@" | sed -E 's/20[0-9]{2}(-..-..T)/2020\1/'
        exit
    fi
    ;;
esac
END
}

# A region that only this test uses, since the watchdog looks at all of one.
use_region() {
    use_mock
    export AWS_DEFAULT_REGION=$1
}

# tagged_instance KEY VALUE: prints its id.
tagged_instance() {
    mock_aws ec2 run-instances --image-id ami-0000000000000a64a --query 'Instances[].InstanceId' \
        --tag-specifications "ResourceType=instance,Tags=[{Key=$1,Value=$2}]"
}

instance_of() {
    tagged_instance spillgram:run "s3://$BUCKET/spillgram/$1"
}

test_the_watchdog_ends_only_our_idle_instances() {
    use_region us-east-2
    local runs=s3://$BUCKET/spillgram busy finishing stranger logging stale
    busy=$(instance_of busy) finishing=$(instance_of finishing)
    stranger=$(tagged_instance Name spillgram)
    instance_of busy >/dev/null
    instance_of busy >/dev/null
    logging=$(instance_of logging) stale=$(instance_of old-stale)
    put_object "$runs/busy/work/a"
    put_object "$runs/busy/work/b"
    put_object "$runs/finishing/out/a"
    put_object "$runs/logging/log/1.log"
    put_object "$runs/logging-too/work/a"
    put_object "$runs/old-stale/work/a"
    expect_equal '' "$(spillgram_aws watchdog 2>&1)"
    age_the_account
    spillgram_aws watchdog --dry-run >said
    expect_equal "would end $logging would end $stale" "$(cut -d ' ' -f 1-3 said | xargs)"
    expect_equal 0 "$(count_calls terminate-instances)"
    in_background spillgram_aws watchdog
    spillgram_aws watchdog
    wait $!
    expect_instance_state "$logging" terminated
    expect_instance_state "$stale" terminated
    expect_instance_state "$busy" running
    expect_instance_state "$finishing" running
    expect_instance_state "$stranger" running
    expect_equal '' "$(spillgram_aws watchdog 2>&1)"
    RUN=$runs/old-stale
    expect_state idle
    expect_text status.json "the watchdog ended $stale: no output since 2020-"
}

test_the_watchdog_spares_what_it_cannot_list_and_goes_on() {
    use_region us-west-2
    local hidden odd idle
    hidden=$(instance_of hidden) odd=$(tagged_instance spillgram:run elsewhere)
    idle=$(instance_of idle)
    age_the_account
    sed -i '1i [[ $* != *list-objects-v2*hidden/out/* ]] || service_error AccessDenied' "$MOCK/faults"
    expect_failure 1 "sparing $hidden" spillgram_aws watchdog
    expect_text stderr '(AccessDenied)'
    expect_instance_state "$hidden" running
    expect_instance_state "$odd" running
    expect_instance_state "$idle" terminated
}

test_a_run_that_the_watchdog_ended_is_not_relaunched() {
    use_region eu-west-1
    launch_sample
    age_the_account
    spillgram_aws watchdog
    # The run knows its region.
    AWS_DEFAULT_REGION=us-east-1 expect_failure 1 'the watchdog ended' spillgram_aws wait "$RUN"
    expect_equal 1 "$(count_calls run-instances)"
}

test_the_cron_entry_works_in_a_bare_environment() {
    use_region eu-west-2
    local idle command
    idle=$(instance_of forgotten)
    export XDG_STATE_HOME="$PWD/it's 100% \$(mine)" AWS_SHARED_CREDENTIALS_FILE=$PWD/keys
    printf '[night]\naws_access_key_id=mock\naws_secret_access_key=mock\n' >keys
    spillgram_aws install-cron --profile night
    expect_no_text "$MOCK/crontab" "$AWS_SECRET_ACCESS_KEY"
    age_the_account
    # As cron reads it: the command ends at a bare %, and \% is a %.
    command=$(cut -d ' ' -f 6- "$MOCK/crontab" | sed -E 's/([^\\])%.*/\1/; s/\\%/%/g')
    [[ $command == "env PATH=$MOCK/bin:"* ]] || fail "the entry would miss the fakes: $command"
    env -i -C / PATH=/usr/bin:/bin HOME="$HOME" /bin/sh -c "$command"
    expect_text "$XDG_STATE_HOME/spillgram/watchdog.log" "ended $idle"
}

test_install_cron_keeps_other_entries_and_can_be_repeated_and_undone() {
    use_mock
    printf '%s\n' MAILTO=me '' '# spillgram watchdog is below' '0 3 * * * date +\%F' >mine
    cp mine "$MOCK/crontab"
    spillgram_aws install-cron
    spillgram_aws install-cron --max-idle 1h
    spillgram_aws install-cron --region eu-west-1
    expect_equal $'3600s --region us-east-1\n10800s --region eu-west-1' \
        "$(grep -o '[0-9]*s --region [^ ]*' "$MOCK/crontab")"
    spillgram_aws install-cron --remove
    spillgram_aws install-cron --remove --region eu-west-1
    expect_same_file mine "$MOCK/crontab"
    touch "$MOCK/crontab-broken"
    expect_failure 1 'cannot read the crontab' spillgram_aws install-cron
    expect_same_file mine "$MOCK/crontab"
}

test_relaunches_keep_the_settings_and_are_bounded_across_waiters() {
    use_mock
    launch_sample --instance-type c5.large --max-runtime 2h
    report_ends_as Server.SpotInstanceTermination
    terminate "$INSTANCE"
    local waiter waiters=()
    for waiter in 1 2; do
        in_background spillgram_aws wait "$RUN" --poll 1s --max-relaunches 1 2>"waiter-$waiter"
        waiters+=($!)
    done
    await "a second instance" find_instance
    fetch_user_data
    expect_text user-data MAX_RUNTIME=7200
    terminate "$INSTANCE"
    for waiter in 1 2; do
        ! wait "${waiters[waiter - 1]}" || fail "the waiter succeeded"
        expect_text "waiter-$waiter" 'giving up'
    done
    expect_equal 2 "$(count_calls 'run-instances.*c5.large')"
    expect_equal 2 "$(count_calls run-instances)"
    # The second went to another pool.
    expect_equal 2 "$(grep -o -- '--subnet-id [^ ]*' "$MOCK/calls" | sort -u | wc -l)"
}

test_a_relaunch_waits_until_the_quota_has_let_go_of_the_old_instance() {
    use_mock
    launch_sample --instance-type c5.large
    report_ends_as Server.SpotInstanceTermination
    fail_calls '*run-instances* || $(grep -c run-instances "$MOCK/calls") -gt 3' MaxSpotInstanceCountExceeded
    terminate "$INSTANCE"
    in_background spillgram_aws wait "$RUN" --poll 1s 2>progress
    await "a second instance" find_instance
    expect_equal 4 "$(count_calls run-instances)"
    fetch_user_data
    expect_text user-data ATTEMPT=2
}

test_an_instance_that_ec2_does_not_list_is_new_at_first_and_later_gone() {
    use_mock
    launch_sample
    set_faults <<<'[[ $2 != describe-instances ]] || exit 0'
    expect_state starting
    put_object "$RUN/log/1.launch" "time=$((EPOCHSECONDS - 7200))"
    expect_state reclaimed
}

test_an_instance_that_never_ran_its_user_data_is_ended_by_the_waiter() {
    use_mock
    launch_sample
    put_object "$RUN/log/1.launch" "time=$((EPOCHSECONDS - 7200))"$'\nmax_runtime=3600'
    expect_failure 1 'outlived --max-runtime' spillgram_aws wait "$RUN" --poll 1s
    expect_instance_state "$INSTANCE" terminated
}

test_a_run_that_was_ended_on_purpose_is_not_relaunched_but_can_be_launched() {
    use_mock
    launch_sample --instance-type c5.large
    spillgram_aws cancel "$RUN"
    expect_instance_state "$INSTANCE" terminated
    expect_failure 1 cancelled spillgram_aws wait "$RUN"
    expect_failure 1 'no results' spillgram_aws download "$RUN"
    spillgram_aws launch "$RUN"
    expect_state running
    terminate "$(jq -r .instance status.json)"
    expect_failure 1 Client.UserInitiatedShutdown spillgram_aws wait "$RUN"
    expect_equal 2 "$(count_calls run-instances)"
    expect_equal 2 "$(count_calls 'run-instances.*c5.large')"
}

test_a_waiter_outlasts_an_outage_ends_a_duplicate_and_leaves_the_run_going() {
    use_mock
    launch_sample
    sleep 1
    tagged_instance spillgram:run "$RUN"
    set_faults <<'END'
if [[ $2 == describe-instances ]] && (($(grep -c tag:spillgram "$MOCK/calls") <= 3)); then
    echo 'Could not connect to the endpoint URL' >&2
    exit 255
fi
END
    : >"$MOCK/calls"
    local first=$INSTANCE status=0
    in_background "$ROOT/aws_ngrams.sh" wait "$RUN" --endpoint-url "$MOCK_ENDPOINT" --poll 1s 2>progress
    await "the end of the duplicate" grep -q terminate-instances "$MOCK/calls"
    await "one instance" find_instance
    kill -INT -- "-$!"
    wait $! || status=$?
    expect_equal 130 "$status"
    expect_text progress "wait $RUN"
    expect_instance_state "$first" running
}

run_aws_tests "$@"
