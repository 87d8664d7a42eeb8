# shellcheck shell=bash
# Starts the next attempt of RUN, on the first of the plan's types and zones that has capacity.

# The settings that an attempt records, and that a relaunch takes over.
readonly LAUNCH_TEXTS=(INSTANCE_TYPES IMAGE_ID SUBNET_IDS) LAUNCH_NUMBERS=(MAX_RUNTIME DISK_BYTES)
# IAM takes a while to show EC2 a new instance profile.
readonly PROFILE_WAIT_SECONDS=120
# Just after a reclaim capacity is short, and the quota may still count the old instance.
readonly RELAUNCH_SEARCHES=60

# A pool is a type in a zone, as TYPE@ZONE. These have reclaimed the run's instances, the latest last.
RECLAIMED_POOLS=()

write_user_data() {
    local name
    echo '#!/bin/bash'
    for name in RUN ATTEMPT REGION ENDPOINT MAX_RUNTIME; do
        printf 'export %s=%q\n' "$name" "${!name}"
    done
    tail -n +2 "$SHELL_DIR/aws/instance/boot.sh"
}

# record_launch [POOL]. Its time is when an instance may last have started, so a long search renews it.
record_launch() {
    local name record=$RECORDS/$ATTEMPT.launch
    : >"$record"
    record_add "$record" time "$EPOCHSECONDS"
    record_add "$record" relaunches "$RELAUNCHES"
    record_add "$record" pool "$@"
    record_add "$record" reclaimed_pool "${RECLAIMED_POOLS[@]}"
    for name in "${LAUNCH_TEXTS[@]}" "${LAUNCH_NUMBERS[@]}" ON_DEMAND; do
        record_add "$record" "${name,,}" "${!name}"
    done
    put_record launch
}

# Takes the latest attempt's settings, but for its market and those that flags gave.
inherit_settings() {
    local name number record=$RECORDS/$ATTEMPT.launch
    for name in "${LAUNCH_TEXTS[@]}"; do
        [[ -n ${!name} ]] || printf -v "$name" %s "$(record_text "$record" "${name,,}")"
    done
    for name in "${LAUNCH_NUMBERS[@]}"; do
        number=$(record_number "$record" "${name,,}")
        [[ -n ${!name} ]] || printf -v "$name" %s "${number#0}"
    done
}

inherit_market() {
    [[ $(record_text "$RECORDS/$ATTEMPT.launch" on_demand) != true ]] || ON_DEMAND=true
}

request_instance() {
    local type=$1 subnet=$2 token
    local tags="{Key=$RUN_TAG,Value=$RUN},{Key=$ATTEMPT_TAG,Value=$ATTEMPT}"
    tags+=",{Key=Name,Value=spillgram-${RUN##*/}}"
    local disk="VolumeSize=$DISK_GIB,VolumeType=gp3,Throughput=500,DeleteOnTermination=true"
    local -a request=(
        --count 1 --instance-type "$type" --image-id "${IMAGE_OF[${ARCHITECTURE_OF[$type]}]}"
        --subnet-id "$subnet" --security-group-ids "$SECURITY_GROUP"
        --iam-instance-profile "Name=$(role_name)" --metadata-options HttpTokens=required
        --instance-initiated-shutdown-behavior terminate
        --block-device-mappings "DeviceName=$ROOT_DEVICE,Ebs={$disk}"
        --tag-specifications "ResourceType=instance,Tags=[$tags]" "ResourceType=volume,Tags=[$tags]"
    )
    $ON_DEMAND || request+=(--instance-market-options
        'MarketType=spot,SpotOptions={SpotInstanceType=one-time,InstanceInterruptionBehavior=terminate}')
    # The same request has the same token on any machine, so repeating it launches nothing more.
    token=$(cat - "$SCRATCH/user-data" <<<"${request[*]}" | sha256)
    aws_try ec2 run-instances "${request[@]}" --user-data "file://$SCRATCH/user-data" \
        --client-token "$token" --query 'Instances[0].InstanceId'
}

profile_is_unknown() {
    [[ $ERROR_CODE == InvalidParameterValue && ${ERROR_TEXT,,} == *instance*profile* ]]
}

# Security groups, too, take a moment to become known.
request_patiently() {
    local deadline=$((SECONDS + PROFILE_WAIT_SECONDS))
    until request_instance "$@"; do
        profile_is_unknown || [[ $ERROR_CODE == InvalidGroup.NotFound ]] || return
        ((SECONDS < deadline)) || return
        say "EC2 does not know the role or the security group yet; trying again"
        sleep "$POLL_SECONDS"
    done
}

error_is_capacity() {
    case $ERROR_CODE in
    Insufficient*Capacity | UnfulfillableCapacity | Unsupported | SpotMaxPriceTooLow | \
        InsufficientFreeAddressesInSubnet) ;;
    *) false ;;
    esac
}

error_is_quota() {
    [[ $ERROR_CODE == @(MaxSpotInstanceCount|VcpuLimit)Exceeded ]]
}

error_is_free_plan() {
    [[ $ERROR_CODE == InvalidParameterCombination && ${ERROR_TEXT,,} == *'free tier'* ]]
}

recall_reclaimed_pools() {
    local pool record=$RECORDS/$ATTEMPT.launch
    record_list "$record" reclaimed_pool RECLAIMED_POOLS
    pool=$(record_text "$record" pool)
    [[ $STATE != reclaimed || -z $pool ]] || RECLAIMED_POOLS+=("$pool")
}

# Prints TYPE SUBNET for each pool. One that has just reclaimed an instance is likely to do so again.
list_pools() {
    local type subnet place rank
    for type in "${TYPES[@]}"; do
        for subnet in "${SUBNETS[@]}"; do
            rank=0
            for place in "${!RECLAIMED_POOLS[@]}"; do
                [[ ${RECLAIMED_POOLS[place]} != "$type@${ZONE_OF[$subnet]}" ]] || rank=$((place + 1))
            done
            echo "$rank $type $subnet"
        done
    done | sort -s -n -k 1,1 | cut -d ' ' -f 2-
}

# Sets POOL to where the instance runs.
request_any_instance() {
    local pool type='' subnet
    local -a pools
    local -A is_ruled_out=()
    mapfile -t pools < <(list_pools)
    for pool in "${pools[@]}"; do
        [[ -z ${is_ruled_out[${pool% *}]-} ]] || continue
        [[ $type == "${pool% *}" ]] || record_launch || return
        type=${pool% *} subnet=${pool#* }
        if request_patiently "$type" "$subnet"; then
            POOL=$type@${ZONE_OF[$subnet]}
            say "attempt $ATTEMPT runs on $ANSWER, $type in ${ZONE_OF[$subnet]}"
            return
        elif error_is_capacity; then
            say "no $type in ${ZONE_OF[$subnet]}: $ERROR_CODE"
        elif error_is_quota; then
            # Quotas are regional, but a later type may be smaller.
            say "no $type in $REGION: $ERROR_CODE"
            is_ruled_out[$type]=true
        elif error_is_free_plan; then
            say "no $type on the Free plan"
            is_ruled_out[$type]=true
        else
            return 1
        fi
    done
    return 1
}

die_of_refusal() {
    local advice='' message
    if error_is_capacity; then
        advice="try again later, give more types to --instance-type, or pay for --on-demand"
    elif error_is_free_plan; then
        advice="give an --instance-type of the Free plan, such as m7i-flex.large, or upgrade the account"
    elif profile_is_unknown || [[ $ERROR_CODE == NoSuchEntity ]]; then
        advice="make the instances' role: $PROGRAM setup --bucket $BUCKET"
    fi
    message=$(explain_aws_error "$advice")
    record_outcome "$RECORDS/$ATTEMPT.end" refused "$ERROR_TEXT"
    # A request whose answer was lost may have launched one all the same.
    if error_is_transient && ! { load_instances && ((${#ACTIVE[@]})) &&
        aws_try ec2 terminate-instances --instance-ids "${ACTIVE[@]}"; }; then
        warn "an instance may have started all the same; in five minutes, see: $PROGRAM status $RUN"
    fi
    put_record end || warn "cannot record the refusal: $ERROR_TEXT"
    die "$message"$'\n'"The run stays uploaded; to go on: $PROGRAM launch $RUN"
}

# launch_attempt RELAUNCHES: how many attempts in a row `wait` has started, with this one.
# Needs the plan, the state and the lock.
launch_attempt() {
    local RELAUNCHES=$1 searches_left=$(($1 ? RELAUNCH_SEARCHES : 1))
    need_security_group
    recall_reclaimed_pools
    ATTEMPT=$((ATTEMPT + 1))
    write_user_data >"$SCRATCH/user-data"
    until request_any_instance; do
        if ((--searches_left == 0)) || ! { error_is_capacity || error_is_quota; }; then
            die_of_refusal
        fi
        sleep "$POLL_SECONDS"
        # Somebody may have cancelled the run meanwhile.
        ! load_records || [[ ! -f $RECORDS/$ATTEMPT.stop ]] || return 0
    done
    record_launch "$POOL" || warn "cannot record the time of the launch: $ERROR_TEXT"
    ! load_instances || end_duplicates
}

# The lock keeps the launches of one run on this machine apart.
launch_unless_going() {
    take_lock "${RUN##*/}"
    load_state || die_of_aws
    while ((${#UNENDED[@]} && ${#ACTIVE[@]} == 0)) && ! $HALTED; do
        say "waiting for ${UNENDED[*]} to end"
        sleep "$POLL_SECONDS"
        load_state || die_of_aws
    done
    case $STATE in
    done | running | starting) say "nothing to launch: the run is $STATE ($REASON)" ;;
    *)
        ((${#UNENDED[@]} == 0)) ||
            die "${UNENDED[*]} has not ended; try again shortly, or end it: $PROGRAM cancel $RUN"
        launch_attempt 0
        ;;
    esac
    release_lock
}

launch_main() {
    need_run
    load_records || die_of_aws
    inherit_settings
    make_plan
    if $DRY_RUN; then
        print_job_plan
        print_launch_plan
        return
    fi
    launch_unless_going
}
