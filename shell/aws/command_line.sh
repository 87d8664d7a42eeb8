# shellcheck shell=bash
# shellcheck disable=SC2034 # the commands' modules read these settings
# The flags of aws_ngrams.sh. An empty setting was not given.

REGION='' ENDPOINT=${AWS_ENDPOINT_URL-}
RUN='' BUCKET='' OUT_DIR='' INPUTS=() JOB_WORDS=()
INSTANCE_TYPES='' IMAGE_ID='' SUBNET_IDS='' MAX_RUNTIME='' DISK_BYTES='' ON_DEMAND=false
MAX_RELAUNCHES=5 POLL_SECONDS=10 MAX_IDLE=$((3 * 3600))
DRY_RUN=false JSON=false REMOVE=false

# take_matching VARIABLE PATTERN DESCRIPTION
take_matching() {
    take_text "$1"
    [[ ${!1} =~ ^$2$ ]] || usage_error "$FLAG needs $3, not '${!1}'"
}

take_aws_flag() {
    case $FLAG in
    --bucket)
        take_matching BUCKET "(s3://)?$BUCKET_PATTERN/?" "the name of a bucket"
        BUCKET=${BUCKET#s3://} BUCKET=${BUCKET%/}
        ;;
    --input) take_list INPUTS ;;
    --out-dir) take_path OUT_DIR ;;
    --instance-type) take_matching INSTANCE_TYPES '[a-z0-9.-]+(,[a-z0-9.-]+)*' "types like m6a.large,m5.large" ;;
    --image-id) take_matching IMAGE_ID 'ami-[a-z0-9-]+' "an id like ami-0123abcd" ;;
    --subnet-id) take_matching SUBNET_IDS 'subnet-[a-z0-9]+(,subnet-[a-z0-9]+)*' "ids like subnet-0123abcd" ;;
    --max-runtime) take_duration MAX_RUNTIME ;;
    --disk-size) take_size DISK_BYTES ;;
    --max-relaunches) take_number MAX_RELAUNCHES 0 1000 ;;
    --poll) take_duration POLL_SECONDS ;;
    --max-idle) take_duration MAX_IDLE ;;
    --region) take_matching REGION '[a-z0-9-]+' "a name like eu-west-1" ;;
    --profile) take_text PROFILE ;;
    --endpoint-url) take_text ENDPOINT ;;
    --on-demand) ON_DEMAND=true ;;
    --dry-run) DRY_RUN=true ;;
    --json) JSON=true ;;
    --remove) REMOVE=true ;;
    --quiet) QUIET=true ;;
    esac
}

take_run() {
    [[ $SYNOPSIS == RUN && -z $RUN ]] || usage_error "unexpected argument '$1'"
    RUN=${1%/}
    [[ $RUN =~ $RUN_PATTERN ]] || usage_error "a RUN looks like s3://BUCKET/spillgram/ID, not '$1'"
    split_address "$RUN"
    BUCKET=$ADDRESS_BUCKET
}

# read_command_line COMMAND WORD...: after describe_command.
read_command_line() {
    local command=$1
    WORDS=("${@:2}")
    while next_flag; do
        if [[ $FLAG == @(-h|--help) ]]; then
            print_command_usage "$command"
            exit
        elif [[ $FLAG == -- ]] && takes_flag --input; then
            JOB_WORDS=("${WORDS[@]}")
            break
        elif [[ $FLAG != -* ]]; then
            take_run "$FLAG"
        elif takes_flag "$FLAG"; then
            take_aws_flag
        else
            usage_error "$command has no flag $FLAG$(! takes_flag --input || echo "; the job's flags go after --")"
        fi
    done
    [[ $SYNOPSIS != RUN || -n $RUN ]] || usage_error "the RUN is missing"
    [[ -n $BUCKET ]] || ! takes_flag --bucket || usage_error "--bucket is missing"
}
