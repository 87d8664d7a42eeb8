# shellcheck shell=bash
# The one way to AWS: the `aws` command, version 1 or 2. Needs SCRATCH, a private directory, and
# REGION and ENDPOINT, which may be empty.

PROFILE=''
ANSWER='' ERROR_TEXT='' ERROR_CODE=''

aws_once() {
    local status=0 errors=$SCRATCH/aws-errors.$BASHPID
    # The endpoint is always a flag: before 2.13 the CLI ignores AWS_ENDPOINT_URL. The locale
    # decides how it decodes file names. Only the legacy format of errors is the same in all versions.
    ANSWER=$(
        LC_ALL=C.UTF-8 AWS_PAGER='' AWS_CLI_AUTO_PROMPT=off AWS_CLI_ERROR_FORMAT=legacy \
            aws "$@" --output text \
            ${REGION:+--region "$REGION"} ${PROFILE:+--profile "$PROFILE"} \
            ${ENDPOINT:+--endpoint-url "$ENDPOINT"} 2>"$errors" </dev/null
    ) || status=$?
    ERROR_TEXT='' ERROR_CODE=''
    ((status != 0)) || return 0
    ERROR_TEXT=$(sed '/^$/d' "$errors" | tail -n 10)
    : "${ERROR_TEXT:=aws $1 $2 ended with status $status}"
    [[ ! $ERROR_TEXT =~ 'An error occurred ('([A-Za-z0-9.]+)')' ]] || ERROR_CODE=${BASH_REMATCH[1]}
    return 1
}

error_is_transient() {
    case $ERROR_CODE in
    RequestLimitExceeded | SlowDown | Throttling* | RequestTimeout | Internal* | *Unavailable | 5??) ;;
    '') [[ $ERROR_TEXT == *@(Could not connect|Connection|timeout|timed out|SSL|TLS)* ]] ;;
    *) false ;;
    esac
}

# aws_try SERVICE COMMAND...: sets ANSWER, or fails and sets ERROR_TEXT and ERROR_CODE.
# A call may be repeated, so it has to be idempotent.
aws_try() {
    local pause
    for pause in 1 3; do
        aws_once "$@" && return
        error_is_transient || return
        sleep "$pause"
    done
    aws_once "$@"
}

aws_must() {
    aws_try "$@" || die_of_aws
}

# aws_when_known CODE SERVICE COMMAND...: what was just made may be unknown for a moment, which is
# the error CODE.
aws_when_known() {
    local pause
    for pause in 1 2 4 8 16; do
        aws_try "${@:2}" && return
        [[ $ERROR_CODE == @("$1"|404) ]] || return
        sleep "$pause"
    done
    aws_try "${@:2}"
}

# The rows of ANSWER. The CLI prints `None` for each page on which a query selects nothing.
answer_rows() {
    sed '/^None$/d; /^$/d' <<<"$ANSWER"
}

s3_copy() {
    aws_try s3 cp --only-show-errors "$@"
}

# s3_copy_any FROM TO [OPTION...]: FROM is an object or, with a final slash, a prefix.
s3_copy_any() {
    [[ $1 != */ ]] || set -- "$@" --recursive
    s3_copy "$@"
}

# split_address s3://BUCKET/KEY: sets ADDRESS_BUCKET and ADDRESS_KEY.
split_address() {
    local rest=${1#s3://}
    ADDRESS_BUCKET=${rest%%/*}
    ADDRESS_KEY=${rest:${#ADDRESS_BUCKET}+1}
}

# s3_list ADDRESS QUERY: asks QUERY of each page of the objects whose addresses start so.
s3_list() {
    split_address "$1"
    aws_try s3api list-objects-v2 --bucket "$ADDRESS_BUCKET" --prefix="$ADDRESS_KEY" --query "$2"
}

# The answer to a HEAD request has a status but no cause. A listing of the same address has both.
clarify_head_error() {
    local text=$ERROR_TEXT code=$ERROR_CODE
    [[ $code == 40[03] ]] || return 0
    ! s3_list "$1" KeyCount || ERROR_TEXT=$text ERROR_CODE=$code
}

need_region() {
    : "${REGION:=${AWS_REGION:-${AWS_DEFAULT_REGION-}}}"
    [[ -z $REGION ]] || return 0
    aws_must ec2 describe-availability-zones --query 'AvailabilityZones[].[RegionName]'
    REGION=${ANSWER%%$'\n'*}
}

# Whoever may not ask for the bucket's location goes without the warning.
check_bucket_region() {
    aws_once s3api get-bucket-location --bucket "$BUCKET" --query LocationConstraint || return 0
    case $ANSWER in
    None | '') ANSWER=us-east-1 ;;
    EU) ANSWER=eu-west-1 ;;
    esac
    [[ $ANSWER == "$REGION" ]] ||
        warn "the bucket $BUCKET is in $ANSWER and the instance would be in $REGION, so every byte" \
            "is billed as traffic between regions; give --region $ANSWER"
}

remedy() {
    case ${ERROR_CODE:-$ERROR_TEXT} in
    *'specify a region'*) echo "give --region, or set one with 'aws configure'" ;;
    *'config profile'*) echo "name a profile of ~/.aws/config with --profile" ;;
    *credentials* | AuthFailure | InvalidClientTokenId | InvalidAccessKeyId | *ExpiredToken* | \
        RequestExpired | SignatureDoesNotMatch | *'SSO'*)
        echo "get valid credentials with 'aws configure' or 'aws sso login', or give --profile"
        ;;
    NoSuchBucket) echo "check the bucket's name, or make it: $PROGRAM setup --bucket NAME" ;;
    BucketAlreadyExists) echo "the names of buckets are global: choose another" ;;
    AuthFailure.ServiceLinkedRole*) echo "have an administrator run '$PROGRAM setup'" ;;
    AccessDenied* | UnauthorizedOperation | 403)
        echo "check that the bucket is yours, and that you have the IAM policy of docs/aws.md"
        ;;
    MaxSpotInstanceCountExceeded | VcpuLimitExceeded | InstanceLimitExceeded)
        echo "give a smaller --instance-type, or raise the vCPU quota in Service Quotas"
        ;;
    InvalidAMIID.*) echo "give the --image-id of a Debian 12 image in this region" ;;
    *) ! error_is_transient || echo "check the network and the endpoint, and try again" ;;
    esac
}

# AWS's own words, the region, and what to do.
explain_aws_error() {
    local advice=${1:-$(remedy)}
    printf '%s' "$ERROR_TEXT${REGION:+ (region $REGION)}${advice:+$'\n'What to do: $advice.}"
}

# die_of_aws [ADVICE]
# shellcheck disable=SC2120 # the advice comes from other modules
die_of_aws() {
    die "$(explain_aws_error "${1-}")"
}
