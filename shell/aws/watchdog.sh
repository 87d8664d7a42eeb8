# shellcheck shell=bash
# Ends our instances that have stopped making output. In doubt it spares them, and says so.

# watch_instance ID LAUNCH_TIME: of the run RUN.
watch_instance() {
    local id=$1 since reason
    if [[ ! $RUN =~ $RUN_PATTERN ]] || ! read_time since "$2"; then
        warn "sparing $id: its tag $RUN_TAG is no run's address, or its launch has no time"
        return 1
    fi
    ((EPOCHSECONDS - since >= MAX_IDLE)) || return 0
    if ! load_last_output; then
        warn "sparing $id, since the output of $RUN cannot be listed: $(explain_aws_error)"
        return 1
    fi
    ((LAST_OUTPUT <= since)) || since=$LAST_OUTPUT
    ((EPOCHSECONDS - since >= MAX_IDLE)) || return 0
    reason="no output since $(utc_time "$since") (--max-idle ${MAX_IDLE}s)"
    if $DRY_RUN; then
        echo "would end $id of $RUN: $reason"
    elif load_records && stop_instances idle "the watchdog ended $id: $reason" "$id"; then
        echo "ended $id of $RUN: $reason"
    else
        warn "cannot end $id of $RUN: $(explain_aws_error)"
        return 1
    fi
}

watchdog_main() {
    local row id launched status=0
    local -a rows
    aws_must ec2 describe-instances \
        --filters "Name=tag-key,Values=$RUN_TAG" Name=instance-state-name,Values=pending,running \
        --query "Reservations[].Instances[].[InstanceId, LaunchTime,
            Tags[?Key=='$RUN_TAG'] | [0].Value]"
    mapfile -t rows < <(answer_rows)
    for row in "${rows[@]}"; do
        IFS=$'\t' read -r id launched RUN <<<"$row"
        RUN=${RUN%/}
        watch_instance "$id" "$launched" || status=1
    done
    return "$status"
}
