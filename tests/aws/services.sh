# shellcheck shell=bash
# The servers that one file of AWS tests shares, all on this machine: moto, which stands for AWS,
# and Debian's awscli, loaded once.

UNAVAILABLE=''
SERVICE_PIDS=()

stop_services() {
    ((${#SERVICE_PIDS[@]} == 0)) || kill "${SERVICE_PIDS[@]}"
    wait
    rm -rf "$SERVICES"
}

read_moto_endpoint() {
    # shellcheck disable=SC2034 # the tests read it
    MOCK_ENDPOINT=$(grep -som 1 'http://127\.0\.0\.1:[1-9][0-9]*' "$SERVICES/moto.log")
}

# Whatever account the user has, no test sees it.
leave_real_account() {
    unset "${!AWS_@}" {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY XDG_STATE_HOME
    export AWS_ACCESS_KEY_ID=mock-key-id AWS_SECRET_ACCESS_KEY=mock-secret-key
    export AWS_DEFAULT_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true HOME=$SERVICES
}

start_services() {
    local moto
    SERVICES=$(mktemp -d /tmp/spillgram-aws-test.XXXXXX)
    trap stop_services EXIT
    if ! /usr/bin/python3 -c 'import awscli' 2>/dev/null; then
        UNAVAILABLE="Debian's awscli is not installed"
    elif ! moto=$("$ROOT/tests/aws/install-moto.sh" 2>"$SERVICES/install.log"); then
        UNAVAILABLE="tests/aws/install-moto.sh failed: $(grep . "$SERVICES/install.log" | tail -n 1)"
    fi
    [[ -z $UNAVAILABLE ]] || return
    leave_real_account
    MOTO_AMIS_PATH=$ROOT/tests/aws/images.json "$moto" -H 127.0.0.1 -p 0 \
        >"$SERVICES/moto.log" 2>&1 &
    SERVICE_PIDS+=($!)
    /usr/bin/python3 -I "$ROOT/tests/aws/cli_server.py" "$SERVICES/cli" >&2 &
    SERVICE_PIDS+=($!)
    await moto read_moto_endpoint
    await awscli test -S "$SERVICES/cli"
}
