# shellcheck shell=bash
# The commands that look at a run, and the one that ends it.

json_text() {
    local text=${1//\\/\\\\}
    text=${text//\"/\\\"}
    printf '"%s"' "${text//[[:cntrl:]]/ }" | iconv -c -f UTF-8 -t UTF-8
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
    ((LAST_OUTPUT == 0)) || output_time=$(date -u -d "@$LAST_OUTPUT" +%FT%TZ)
    [[ ! -f $RECORDS/$ATTEMPT.log ]] || last_log=$(tail -n 1 "$RECORDS/$ATTEMPT.log")
    print_fields run "$RUN" state "$STATE" reason "$REASON" attempt "$ATTEMPT" region "$REGION" \
        instance "${UNENDED[0]-}" last_output "$output_time" last_log "$last_log"
}

logs_main() {
    local number found=false
    need_run
    load_records || die_of_aws
    for ((number = 1; number <= ATTEMPT; number++)); do
        [[ -f $RECORDS/$number.log ]] || continue
        echo "== attempt $number =="
        cat "$RECORDS/$number.log"
        found=true
    done
    $found || say "no instance has sent a log yet"
}

cancel_main() {
    inspect_run
    if ((${#UNENDED[@]} == 0)) && [[ $STATE != @(starting|reclaimed) ]]; then
        say "nothing to cancel; the run's state is '$STATE'"
        return
    fi
    stop_instances cancelled "by 'cancel' at $(date -u +%FT%TZ)" "${UNENDED[@]}" || die_of_aws
    [[ $STATE != starting ]] || warn "$REASON; if it appears in 'status', cancel again"
    say "cancelled; to go on from the finished tasks: $PROGRAM launch $RUN"
}
