# shellcheck shell=bash
# The last words of an instance that could not send its log: boot.sh also puts them on the console.

readonly CONSOLE_MARK='spillgram-log: ' CONSOLE_LINES=30

# print_console INSTANCE TRIES: EC2 posts the console a little after an instance's end. Without
# lines of ours, the user data never ran, and the system's last lines may say why.
print_console() {
    local tries=$2
    until
        aws_try ec2 get-console-output --instance-id "$1" --query Output ||
            { warn "cannot read the console of $1: $(explain_aws_error)" && return; }
        [[ -n $(answer_rows) ]]
    do
        if ((--tries == 0)); then
            say "EC2 has not posted the console of $1 yet; in a few minutes, see: $PROGRAM logs $RUN"
            return
        fi
        sleep "$POLL_SECONDS"
    done
    [[ $ANSWER != *"$CONSOLE_MARK"* ]] || ANSWER=$(sed -n "s/.*$CONSOLE_MARK//p" <<<"$ANSWER")
    echo "== the console of $1 =="
    tail -n "$CONSOLE_LINES" <<<"$ANSWER" | tr -d '\000-\010\013-\037\177'
}
