# shellcheck shell=bash
# The two minutes' notice that EC2 gives a spot instance, from the metadata service (IMDSv2).

readonly NOTICE_POLL_SECONDS=2

metadata_is_reachable() {
    local disabled=${AWS_EC2_METADATA_DISABLED-}
    [[ -n ${AWS_EC2_METADATA_SERVICE_ENDPOINT-} || ${disabled,,} != true ]]
}

# ask_metadata PATH CURL_OPTION...
ask_metadata() {
    local address=${AWS_EC2_METADATA_SERVICE_ENDPOINT:-http://169.254.169.254}
    curl --silent --fail --max-time 2 --noproxy '*' "${@:2}" "${address%/}/latest/$1"
}

# Returns with the notice in $SCRATCH/notice. Until there is one, the service answers 404. Each
# request takes a new token, so none expires.
await_notice() {
    local token
    until token=$(ask_metadata api/token -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 60') &&
        ask_metadata meta-data/spot/instance-action -H "X-aws-ec2-metadata-token: $token"; do
        kill -0 $$ 2>/dev/null || return
        sleep "$NOTICE_POLL_SECONDS"
    done >"$SCRATCH/notice"
}
