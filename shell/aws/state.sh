# shellcheck shell=bash
# shellcheck disable=SC2034 # the other modules read these variables
# What has become of the run RUN, from its records in S3 and its instances; docs/aws.md has the
# layout. Each launch is an attempt, numbered from 1.

readonly RUN_TAG=spillgram:run ATTEMPT_TAG=spillgram:attempt
readonly BUCKET_PATTERN='[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]'
readonly RUN_PATTERN="^s3://$BUCKET_PATTERN/spillgram/[A-Za-z0-9_][A-Za-z0-9._-]*$"
# EC2's listings may lag this far behind a launch.
readonly LISTING_LAG_SECONDS=300

DESCRIPTION=$SCRATCH/description

# Fetches the run's description, and goes to the run's region.
open_run() {
    local format region
    if ! s3_copy "$RUN/in/run" "$DESCRIPTION"; then
        clarify_head_error "$RUN/in/run"
        [[ $ERROR_CODE == 404 ]] || die_of_aws
        return 1
    fi
    format=$(record_text "$DESCRIPTION" format)
    [[ $format == "$RUN_FORMAT" ]] ||
        die "$RUN has format '$format', and this release reads $RUN_FORMAT; use the one that made it"
    region=$(record_text "$DESCRIPTION" region)
    [[ ${REGION:-$region} == "$region" ]] || warn "$RUN belongs to region $region; using that"
    REGION=$region
}

die_of_missing_run() {
    die_of_aws "there is no run at $RUN; give the address that 'upload' or 'run' printed"
}

need_run() {
    open_run || die_of_missing_run
}

# Mirrors log/ in RECORDS, and sets ATTEMPT to the latest, or 0.
load_records() {
    local file
    RECORDS=$SCRATCH/records/${RUN#s3://}
    mkdir -p "$RECORDS"
    : "${ATTEMPT:=0}"
    aws_try s3 sync --only-show-errors --exact-timestamps "$RUN/log/" "$RECORDS/" || return
    ATTEMPT=0
    for file in "$RECORDS"/*; do
        if [[ ${file##*/} =~ ^([1-9][0-9]{0,5})\. ]] && ((BASH_REMATCH[1] > ATTEMPT)); then
            ATTEMPT=${BASH_REMATCH[1]}
        fi
    done
}

# put_record SUFFIX: uploads that record of the latest attempt.
put_record() {
    s3_copy "$RECORDS/$ATTEMPT.$1" "$RUN/log/$ATTEMPT.$1"
}

# Sets ACTIVE to the instances that start or run, the latest attempt's oldest first; UNENDED to all
# that are not terminated; and by attempt, ENDED_INSTANCE to one that is and END_CODES to EC2's reasons.
load_instances() {
    local id state attempt code
    aws_try ec2 describe-instances --filters "Name=tag:$RUN_TAG,Values=$RUN" --query \
        "Reservations[].Instances[].[LaunchTime, InstanceId, State.Name,
            Tags[?Key=='$ATTEMPT_TAG'] | [0].Value, StateReason.Code]" || return
    ACTIVE=() UNENDED=() HALTED=false
    declare -gA END_CODES=() ENDED_INSTANCE=()
    while read -r _ id state attempt code; do
        case $state in
        terminated) END_CODES[$attempt]+="${code:-None} " ENDED_INSTANCE[$attempt]=$id ;;
        pending | running) ACTIVE+=("$id") ;;&
        stopped) HALTED=true ;;&
        *) UNENDED+=("$id") ;;
        esac
    done < <(answer_rows | sort -k 4,4nr -k 1,2)
}

state_from_record() {
    STATE=$(record_text "$RECORDS/$ATTEMPT.$1" outcome)
    REASON=$(record_text "$RECORDS/$ATTEMPT.$1" reason)
}

seconds_since_launch() {
    echo $((EPOCHSECONDS - $(record_number "$RECORDS/$ATTEMPT.launch" time)))
}

state_without_instance() {
    local codes=${END_CODES[$ATTEMPT]-}
    if [[ $STATE == reclaimed ]]; then
        return
    elif [[ $codes == *Server.* ]]; then
        STATE=reclaimed REASON="AWS ended the instance: ${codes% }"
    elif [[ -n $codes ]]; then
        STATE=terminated REASON="the instance ended without a result: ${codes% }"
    elif ((ATTEMPT == 0)); then
        STATE=uploaded REASON="no instance was launched yet"
    elif (($(seconds_since_launch) < LISTING_LAG_SECONDS)); then
        STATE=starting REASON="EC2 does not list the instance yet"
    else
        # A failure leaves a record; EC2 forgets an instance about an hour after its end.
        STATE=reclaimed REASON="the instance is gone, and left no result"
    fi
}

# Sets STATE and REASON. Instances are listed first: whatever one wrote before it ended is then
# among the records.
load_state() {
    load_instances && load_records || return
    state_from_record end
    case $STATE in
    done | failed | timeout) return ;;
    refused) ((${#ACTIVE[@]})) || return 0 ;;
    esac
    if ((${#ACTIVE[@]})); then
        STATE=running REASON="on ${ACTIVE[0]}"
    elif [[ -f $RECORDS/$ATTEMPT.stop ]]; then
        state_from_record stop
    elif $HALTED; then
        STATE=stopped REASON="${UNENDED[0]} was stopped by hand; cancel the run to end it"
    elif ((${#UNENDED[@]})); then
        STATE=ending REASON="${UNENDED[0]} is shutting down"
    else
        state_without_instance
    fi
}

# Sets LAST_OUTPUT to the time of the newest object under work/ or out/, or 0.
load_last_output() {
    local part newest
    LAST_OUTPUT=0
    for part in work out; do
        s3_list "$RUN/$part/" 'Contents[].[LastModified]' || return
        newest=$(answer_rows | sort | tail -n 1)
        if [[ -n $newest ]] && ! read_time newest "$newest"; then
            ERROR_TEXT="the listing of $RUN/$part/ holds something that is no time"
            return 1
        fi
        ((${newest:-0} <= LAST_OUTPUT)) || LAST_OUTPUT=$newest
    done
}

# stop_instances OUTCOME REASON INSTANCE...: the record comes first, so that nobody who waits
# takes the end for a reclaim. An instance is ended even where that cannot be written.
stop_instances() {
    local outcome=$1 reason=$2
    shift 2
    record_outcome "$RECORDS/$ATTEMPT.stop" "$outcome" "$reason"
    put_record stop || warn "cannot record why $RUN ends: $(explain_aws_error)"
    (($# == 0)) || aws_try ec2 terminate-instances --instance-ids "$@"
}

# Launches from two machines can cross. Both sides then keep the same instance.
end_duplicates() {
    ((${#ACTIVE[@]} > 1)) || return 0
    warn "$RUN has more than one instance; ending ${ACTIVE[*]:1}"
    aws_must ec2 terminate-instances --instance-ids "${ACTIVE[@]:1}"
}
