# shellcheck shell=bash
# The commands that look at a run, and the one that ends it.

# Bytes that are not UTF-8 are dropped.
json_text() {
    local text=${1//\\/\\\\} valid='' tail=$'[\x80-\xbf]' characters
    characters=$'[ -~]|[\xc2-\xdf]'$tail$'|(\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef]'$tail")$tail"
    characters+=$'|(\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3]'$tail")$tail$tail"
    text=${text//\"/\\\"} text=${text//[[:cntrl:]]/ }
    while [[ -n $text && $text =~ ^($characters)* ]]; do
        valid+=${BASH_REMATCH[0]} text=${text:${#BASH_REMATCH[0]}+1}
    done
    printf '"%s"' "$valid"
}

# print_fields NAME VALUE...: as lines or as JSON; an empty value is left out or null.
print_fields() {
    local members='' value
    while (($#)); do
        if $JSON; then
            value=${2:-null}
            [[ -z $2 || $1 == attempt ]] || value=$(json_text "$2")
            members+=",\"$1\":$value"
        elif [[ -n $2 ]]; then
            printf '%-13s%s\n' "${1/_/ }:" "$2"
        fi
        shift 2
    done
    ! $JSON || echo "{${members#,}}"
}

# Loads the state. An address that has instances or records but no description, which may have
# been deleted, can still be looked at and cancelled.
inspect_run() {
    local missing=''
    open_run || missing=$ERROR_TEXT
    load_state || die_of_aws
    if [[ -n $missing && $STATE == uploaded ]]; then
        ERROR_TEXT=$missing
        die_of_missing_run
    fi
}

status_main() {
    local output_time='' last_log=''
    inspect_run
    load_last_output || die_of_aws
    ((LAST_OUTPUT == 0)) || output_time=$(utc_time "$LAST_OUTPUT")
    [[ ! -f $RECORDS/$ATTEMPT.log ]] || last_log=$(tail -n 1 "$RECORDS/$ATTEMPT.log")
    print_fields run "$RUN" state "$STATE" reason "$REASON" attempt "$ATTEMPT" region "$REGION" \
        instance "${UNENDED[0]-}" last_output "$output_time" last_log "$last_log"
}

logs_main() {
    local number found=false
    need_run
    load_state || die_of_aws
    for ((number = 1; number <= ATTEMPT; number++)); do
        if [[ -f $RECORDS/$number.log ]]; then
            echo "== attempt $number =="
            cat "$RECORDS/$number.log"
            found=true
        fi
        if [[ ! -f $RECORDS/$number.end && -n ${ENDED_INSTANCE[$number]-} ]]; then
            print_console "${ENDED_INSTANCE[$number]}" 1
        fi
    done
    $found || say "no instance has sent a log yet"
}

cancel_main() {
    inspect_run
    if ((${#UNENDED[@]} == 0)) && [[ $STATE != @(starting|reclaimed) ]]; then
        say "nothing to cancel; the run's state is '$STATE'"
        return
    fi
    stop_instances cancelled "by 'cancel' at $(utc_time "$EPOCHSECONDS")" "${UNENDED[@]}" || die_of_aws
    [[ $STATE != starting ]] || warn "$REASON; if it appears in 'status', cancel again"
    say "cancelled; to go on from the finished tasks: $PROGRAM launch $RUN"
}
