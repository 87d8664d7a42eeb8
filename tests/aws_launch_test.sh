#!/usr/bin/env bash
# Setting up, uploading and launching, against a mock of AWS.
# shellcheck disable=SC2016 # the aws shim expands its faults
# shellcheck source=aws/lib.sh
source "$(dirname "$0")/aws/lib.sh"

readonly WRITES='run-instances\|create-\|put-\|terminate-\|s3 sync\|s3 cp.* s3://[^ ]* --output'

launched_with() {
    grep run-instances "$MOCK/calls" | grep -o -- "--$1 [^ ]*" | cut -d ' ' -f 2
}

test_the_fakes_refuse_all_but_the_mock() {
    use_mock
    expect_failure 252 refuses aws --version
    expect_failure 252 refuses aws --endpoint-url "$MOCK_ENDPOINT/other" s3 ls
    ! curl --version || fail "curl was let through"
    expect_equal 3 "$(wc -l <"$MOCK/refused")"
    rm "$MOCK/refused"
}

test_setup_twice_leaves_a_role_that_reaches_only_our_prefix() {
    use_mock
    spillgram_aws setup --bucket "$BUCKET"
    expect_equal "spillgram-$BUCKET" "$(mock_aws iam get-instance-profile \
        --instance-profile-name "spillgram-$BUCKET" --query 'InstanceProfile.Roles[].RoleName')"
    mock_aws iam get-role-policy --role-name "spillgram-$BUCKET" --policy-name spillgram-prefix \
        --output json | jq -c '.PolicyDocument.Statement[] | [.Resource, .Condition]' >reach
    expect_equal '["arn:aws:s3:::corpora",{"StringLike":{"s3:prefix":"spillgram/*"}}]
["arn:aws:s3:::corpora/spillgram/*",null]' "$(<reach)"
    expect_equal 0 "$(count_calls 'lifecycle\|create-security-group')"
}

test_setup_takes_the_longest_name_of_a_bucket() {
    use_mock
    spillgram_aws setup --bucket "$(printf 'b%.0s' {1..63})"
    expect_equal 64 "$(grep -om 1 'spillgram-bbb[^ ]*' "$MOCK/calls" | tr -d '\n' | wc -c)"
}

test_the_instance_is_a_closed_tagged_spot_instance_without_keys() {
    use_mock
    launch_sample --instance-type m6g.large --disk-size 40G
    mock_aws ec2 describe-instances --instance-ids "$INSTANCE" --output json |
        jq '.Reservations[0].Instances[0]' >instance.json
    expect_equal 'spot m6g.large ami-0000000000000a64b required null' "$(jq -j \
        '"\(.InstanceLifecycle) \(.InstanceType) \(.ImageId) \(.MetadataOptions.HttpTokens)",
            " \(.KeyName)"' instance.json)"
    expect_equal 0 "$(mock_aws ec2 describe-security-groups --query \
        'length(SecurityGroups[].IpPermissions[])' --group-ids \
        "$(jq -r '.SecurityGroups[].GroupId' instance.json)")"
    expect_equal $'40\tgp3' "$(mock_aws ec2 describe-volumes --query 'Volumes[].[Size,VolumeType]' \
        --filters "Name=tag:spillgram:run,Values=$RUN")"
    expect_text "$MOCK/calls" 'SpotInstanceType=one-time'
    expect_equal terminate "$(launched_with instance-initiated-shutdown-behavior)"
    fetch_user_data
    (($(wc -c <user-data) <= 16384)) || fail "the user data is too long"
    expect_no_text user-data "$AWS_ACCESS_KEY_ID"
    expect_no_text user-data "$AWS_SECRET_ACCESS_KEY"
    expect_no_text user-data AWS_EC2_METADATA_DISABLED
}

test_a_dry_run_prints_the_plan_and_changes_nothing() {
    use_mock
    truncate -s 1G plain.txt compressed.txt.gz
    set_faults <<<'[[ $1 != ssm ]] || { echo ami-from-ssm && exit; }'
    spillgram_aws run --dry-run --bucket "$BUCKET" --input plain.txt compressed.txt.gz --out-dir out \
        --instance-type c5.large --on-demand -- wiki --order 4 >plan
    # 16 for the system, 2 of input, and 14 times the 6 of text.
    expect_text plan '102 GiB'
    expect_text plan "wiki '--order' '4'"
    expect_text plan 'c5.large, Debian 12 amd64 (ami-from-ssm)'
    expect_text plan on-demand
    expect_equal 0 "$(count_calls "$WRITES")"
    [[ ! -e out ]]
}

test_what_cannot_work_on_an_instance_is_refused_before_any_upload() {
    use_mock
    touch text
    mkdir empty
    local run=(spillgram_aws run --bucket "$BUCKET" --out-dir out --input text)
    expect_failure 2 'no sense' "${run[@]}" -- --hosts text
    expect_failure 2 'no job' "${run[@]}" -- predict
    expect_failure 2 --odrer "${run[@]}" -- --odrer 3
    expect_failure 2 --order "${run[@]}" -- --order 11
    expect_failure 2 'both name' "${run[@]}" -- --arpa a/lm --combined=b/lm
    expect_failure 2 --max-runtime "${run[@]}" --max-runtime soon
    expect_failure 1 absent "${run[@]}" -- --exclude-words absent
    expect_failure 1 absent "${run[@]}" absent
    expect_failure 1 'no file' "${run[@]}" empty
    expect_failure 1 'no object' "${run[@]}" "s3://$BUCKET/absent"
    expect_failure 1 'no writable directory' "${run[@]}" --out-dir text/out
    expect_failure 2 s3://BUCKET/spillgram/ID spillgram_aws cancel "s3://$BUCKET"
    expect_equal 0 "$(count_calls "$WRITES")"
}

test_without_capacity_the_next_zone_and_type_are_tried() {
    use_mock
    fail_calls '*run-instances*c5.large*' InsufficientInstanceCapacity
    fail_calls '*run-instances*c5.9xlarge*' MaxSpotInstanceCountExceeded
    launch_sample --instance-type c5.large,c5.9xlarge,m5.large
    expect_equal '6 c5.large 1 c5.9xlarge 1 m5.large' "$(launched_with instance-type | uniq -c | xargs)"
    expect_equal 6 "$(launched_with subnet-id | sort -u | wc -l)"
    expect_equal 8 "$(launched_with client-token | sort -u | wc -l)"
}

test_without_any_capacity_on_demand_stays_the_users_choice() {
    use_mock
    upload_sample
    fail_calls '*MarketType=spot*' InsufficientInstanceCapacity
    expect_failure 1 '(InsufficientInstanceCapacity)' spillgram_aws launch "$RUN"
    expect_text stderr --on-demand
    expect_equal '' "$(instances_of_run running)"
    expect_state refused
    spillgram_aws launch "$RUN" --on-demand
    find_instance
}

test_a_free_plan_account_gets_the_type_that_it_may_use() {
    use_mock
    set_faults <<'END'
[[ $2 != describe-instance-types ]] || exec printf '%s\tx86_64\n' m5.xlarge m7a.2xlarge m7i-flex.large
if [[ $2 == run-instances && $* != *m7i-flex.large* ]]; then
    echo 'An error occurred (InvalidParameterCombination): The type is not eligible for Free Tier.' >&2
    exit 254
fi
END
    upload_sample
    expect_failure 1 'such as m7i-flex.large' spillgram_aws launch "$RUN" --instance-type m5.xlarge
    upload_sample
    spillgram_aws launch "$RUN"
    expect_equal 'm5.xlarge m7a.2xlarge m5.xlarge m7i-flex.large' "$(launched_with instance-type | xargs)"
}

test_a_bucket_in_another_region_gets_a_warning() {
    use_mock
    upload_sample 2>stderr
    expect_no_text stderr warning
    AWS_DEFAULT_REGION=eu-west-3 upload_sample 2>stderr
    expect_text stderr 'give --region us-east-1'
}

test_tls_errors_and_a_new_profile_are_retried_in_any_format_of_errors() {
    use_mock
    set_faults <<'END'
[[ $AWS_CLI_ERROR_FORMAT == legacy ]] || service_error() { echo "{\"Code\": \"$1\"}" >&2 && exit 254; }
[[ $2 != get-instance-profile ]] || ! mkdir "$MOCK/too-new" || service_error NoSuchEntity
if [[ $2 == put-role-policy ]] && mkdir "$MOCK/cut-off"; then
    echo 'SSL validation failed for the endpoint: EOF occurred in violation of protocol' >&2
    exit 255
fi
END
    AWS_CLI_ERROR_FORMAT=json spillgram_aws setup --bucket "$BUCKET"
    expect_equal 4 "$(count_calls 'put-role-policy\|get-instance-profile')"
}

test_a_run_is_carried_on_only_while_its_inputs_are_the_same() {
    use_mock
    fail_calls '*run-instances*' UnauthorizedOperation
    local run=(spillgram_aws run --bucket "$BUCKET" --input texts --out-dir texts/model)
    mkdir texts
    echo one >texts/a
    expect_failure 1 uploading "${run[@]}"
    mkdir texts/model
    echo '{}' >texts/model/bigrams.json
    expect_failure 1 'carrying on' "${run[@]}"
    expect_no_text stderr uploading
    echo two >texts/a
    expect_failure 1 uploading "${run[@]}"
    expect_no_text stderr 'carrying on'
    expect_failure 1 'also an input' spillgram_aws run --bucket "$BUCKET" --input texts/a \
        --out-dir out -- --arpa texts/a
}

test_a_repeated_request_keeps_its_token() {
    use_mock
    set_faults <<'END'
[[ $2 != run-instances ]] || ! mkdir "$MOCK/throttled" || service_error RequestLimitExceeded
if [[ $2 == run-instances ]] && mkdir "$MOCK/too-new"; then
    echo 'An error occurred (InvalidParameterValue): iamInstanceProfile.name is invalid' >&2
    exit 254
fi
END
    launch_sample --poll 1s
    expect_equal 3 "$(launched_with client-token | uniq -c | awk '{print $1}')"
}

test_a_launch_whose_answers_are_lost_leaves_no_instance() {
    use_mock
    upload_sample
    set_faults <<'END'
if [[ $2 == run-instances ]]; then
    ! mkdir "$MOCK/launched" || forward "$@" >/dev/null
    echo 'Read timeout on endpoint URL' >&2
    exit 255
fi
END
    expect_failure 1 'Read timeout' spillgram_aws launch "$RUN"
    expect_equal '' "$(instances_of_run running)"
    [[ -n $(instances_of_run terminated) ]]
}

test_what_is_missing_is_said_in_the_words_of_aws_with_a_remedy() {
    use_mock
    upload_sample
    local run=(run --input sample.txt --out-dir out --endpoint-url "$MOCK_ENDPOINT" --bucket)
    expect_failure 1 'Unable to locate credentials' \
        env -u AWS_ACCESS_KEY_ID -u AWS_SECRET_ACCESS_KEY "$ROOT/aws_ngrams.sh" "${run[@]}" "$BUCKET"
    expect_text stderr 'aws configure'
    expect_failure 1 'You must specify a region' \
        env -u AWS_DEFAULT_REGION "$ROOT/aws_ngrams.sh" "${run[@]}" "$BUCKET"
    expect_text stderr --region
    expect_failure 1 '(NoSuchBucket)' spillgram_aws "${run[@]}" absent-bucket
    expect_text stderr 'setup --bucket'
    expect_failure 1 'no run at' spillgram_aws status "$RUN-typo"
    expect_equal 0 "$(count_calls run-instances)"
    fail_calls '*run-instances*m5.large*' UnauthorizedOperation
    fail_calls '*run-instances*c5.large*' VcpuLimitExceeded
    expect_failure 1 '(UnauthorizedOperation)' spillgram_aws launch "$RUN" --instance-type m5.large
    expect_text stderr 'IAM policy'
    expect_failure 1 '(VcpuLimitExceeded)' spillgram_aws launch "$RUN" --instance-type c5.large
    expect_text stderr 'Service Quotas'
    expect_text stderr us-east-1
    expect_equal 2 "$(count_calls run-instances)"
}

test_a_subnet_without_public_addresses_gets_a_warning() {
    use_mock
    local vpc subnet
    vpc=$(mock_aws ec2 create-vpc --cidr-block 10.9.0.0/16 --query Vpc.VpcId)
    subnet=$(mock_aws ec2 create-subnet --vpc-id "$vpc" --cidr-block 10.9.0.0/24 --query Subnet.SubnetId)
    launch_sample --subnet-id "$subnet" 2>stderr
    expect_text stderr "$subnet gives no public address"
}

test_expired_credentials_are_named_although_the_first_answer_has_no_cause() {
    use_mock
    fail_calls "'s3 cp '*" 400
    fail_calls '*list-objects-v2*' ExpiredToken
    expect_failure 1 '(ExpiredToken)' spillgram_aws wait "s3://$BUCKET/spillgram/yesterday"
    expect_text stderr 'aws sso login'
}

test_a_new_bucket_gets_its_rule_once_s3_knows_it() {
    use_mock
    set_faults <<<'[[ $2 != put-bucket-life* ]] || ! mkdir "$MOCK/too-new" || service_error NoSuchBucket'
    spillgram_aws setup --bucket slow-bucket
    expect_equal 7 "$(mock_aws s3api get-bucket-lifecycle-configuration --bucket slow-bucket \
        --query 'Rules[].AbortIncompleteMultipartUpload.DaysAfterInitiation')"
}

test_an_instance_that_turns_up_after_a_refusal_counts() {
    use_mock
    launch_sample
    put_object "$RUN/log/1.end" outcome=refused
    expect_state running
}

test_two_launches_at_once_start_one_instance() {
    use_mock
    upload_sample
    in_background spillgram_aws launch "$RUN"
    spillgram_aws launch "$RUN"
    wait $!
    expect_equal 1 "$(count_calls run-instances)"
}

test_a_run_of_another_format_is_refused() {
    use_mock
    put_object "s3://$BUCKET/spillgram/future/in/run" format=2
    expect_failure 1 "format '2'" spillgram_aws launch "s3://$BUCKET/spillgram/future"
}

test_an_installed_tree_uploads_the_archive_that_a_checkout_would() {
    use_mock
    upload_sample
    mock_aws s3 cp --quiet "$RUN/in/source.tar.gz" from-checkout.tar.gz
    mkdir unpacked installed
    tar -xzf from-checkout.tar.gz -C unpacked
    touch unpacked/Makefile
    unpacked/scripts/source-archive.sh installed/source.tar.gz
    cp -r unpacked/{aws_ngrams.sh,orchestrate.sh,shell,VERSION} installed/
    rm -r unpacked
    ln -s installed/aws_ngrams.sh spillgram-aws
    RUN=$(./spillgram-aws upload --endpoint-url "$MOCK_ENDPOINT" --bucket "$BUCKET" --input sample.txt)
    expect_same_file from-checkout.tar.gz <(mock_aws s3 cp "$RUN/in/source.tar.gz" -)
}

test_every_command_has_help_with_an_example() {
    local command
    for command in setup run upload launch wait status logs download cancel watchdog install-cron; do
        "$ROOT/aws_ngrams.sh" "$command" --help >help
        expect_text help "  aws_ngrams.sh $command "
        expect_text help --endpoint-url
    done
}

run_aws_tests "$@"
