# shellcheck shell=bash
# What the AWS tests share. Each starts with `use_mock`, which puts the fakes of bin/ first on
# PATH. MOCK then holds `calls`, a line for each call of a fake, and the files that steer them.

# shellcheck source=../lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
# shellcheck source=services.sh
source "$ROOT/tests/aws/services.sh"

readonly BUCKET=corpora

# An instance's processes form a group; a command in the background may have a child.
leave_mock() {
    local status=$? pid
    for pid in "${BACKGROUND_GROUPS[@]}"; do
        kill -KILL -- "-$pid" 2>/dev/null || :
    done
    ((status == 0)) || tail -n 12 "$MOCK"/disk/*/log progress 2>/dev/null || :
    [[ ! -e $MOCK/refused ]] || fail "a fake refused: $(<"$MOCK/refused")"
}

use_mock() {
    if [[ -n $UNAVAILABLE ]]; then
        [[ -z ${CI-} ]] || fail "$UNAVAILABLE"
        skip "$UNAVAILABLE"
    fi
    MOCK=$PWD/mock BACKGROUND_GROUPS=()
    mkdir -p "$MOCK"/{disk,stand-ins}
    cp -r "$ROOT/tests/aws/bin" "$MOCK/"
    printf '%s=%q\n' MOCK_ENDPOINT "$MOCK_ENDPOINT" MOCK_CLI_SOCKET "$SERVICES/cli" \
        MOCK_CLI_CLIENT "$ROOT/tests/aws/cli_client.py" >"$MOCK/environment"
    export PATH=$MOCK/bin:$PATH TMPDIR=$MOCK
    trap leave_mock EXIT
    if [[ ! -e $SERVICES/set-up ]]; then
        spillgram_aws setup --bucket "$BUCKET"
        touch "$SERVICES/set-up"
    fi
    : >"$MOCK/calls"
}

spillgram_aws() {
    "$ROOT/aws_ngrams.sh" "$1" --endpoint-url "$MOCK_ENDPOINT" "${@:2}"
}

mock_aws() {
    aws --endpoint-url "$MOCK_ENDPOINT" --output text "$@"
}

# Takes from stdin what the aws shim is to do before each call; see bin/aws.
set_faults() {
    cat >"$MOCK/faults"
}

# fail_calls PATTERN CODE: AWS answers the calls that match with that error.
fail_calls() {
    echo "[[ \$* != $1 ]] || service_error $2" >>"$MOCK/faults"
}

# moto gives every end the reason Client.UserInitiatedShutdown.
report_ends_as() {
    set_faults <<END
if [[ \$2 == describe-instances ]]; then
    forward "\$@" | sed s/Client.UserInitiatedShutdown/$1/
    exit
fi
END
}

count_calls() {
    grep -c -- "$1" "$MOCK/calls" || :
}

# in_background COMMAND...: as a process group of its own, which ends with the test.
in_background() {
    set -m
    "$@" &
    set +m
    BACKGROUND_GROUPS+=($!)
}

# Sets RUN.
upload_sample() {
    printf 'The cat sat on the mat. The cat sat on the rug.\n%.0s' 1 2 3 >sample.txt
    RUN=$(spillgram_aws upload --bucket "$BUCKET" --input sample.txt)
}

launch_sample() {
    upload_sample
    spillgram_aws launch "$RUN" "$@"
    find_instance
}

# instances_of_run STATES
instances_of_run() {
    mock_aws ec2 describe-instances --query 'Reservations[].Instances[].[InstanceId]' \
        --filters "Name=tag:spillgram:run,Values=$RUN" "Name=instance-state-name,Values=$1"
}

# Sets INSTANCE to the one running instance of RUN.
find_instance() {
    INSTANCE=$(instances_of_run running)
    [[ $INSTANCE == i-+([0-9a-f]) ]]
}

expect_instance_state() {
    expect_equal "$2" "$(mock_aws ec2 describe-instances --instance-ids "$1" \
        --query 'Reservations[].Instances[].State.Name')"
}

terminate() {
    mock_aws ec2 terminate-instances --instance-ids "$@" >/dev/null
}

put_object() {
    mock_aws s3 cp --quiet - "$1" <<<"${2-}"
}

expect_state() {
    spillgram_aws status "$RUN" --json >status.json
    expect_equal "$1" "$(jq -r .state status.json)"
}

fetch_user_data() {
    mock_aws ec2 describe-instance-attribute --instance-id "$INSTANCE" --attribute userData \
        --query UserData.Value | base64 -d >user-data
}

run_aws_tests() {
    start_services
    run_tests "$@"
}
