# shellcheck shell=bash
# The watchdog's line in the user's crontab: one for each region and profile.

# Settings that cron would not have. None of them is a secret.
readonly CRON_VARIABLES=(
    AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE AWS_CA_BUNDLE AWS_EC2_METADATA_DISABLED
)
readonly LONGEST_CRON_COMMAND=998

# Quotes for /bin/sh, and then for cron, which ends a command at a bare `%`.
cron_words() {
    local word
    for word; do
        [[ $word != *[$'\n\\']* ]] || die "cron cannot take the newline or backslash in ${word@Q}"
        [[ $word =~ ^[A-Za-z0-9_./:=-]+$ ]] || word="'${word//\'/\'\\\'\'}'"
        printf ' %s' "${word//%/\\%}"
    done
}

# cron_command DIRECTORY: which holds the log and the lock.
cron_command() {
    local name aws_path lock=$1/watchdog.$REGION.${PROFILE//[^A-Za-z0-9]/_}.lock
    aws_path=$(command -v aws)
    cron_words env "PATH=$(cd "${aws_path%/*}" && pwd):/usr/local/bin:/usr/bin:/bin"
    for name in "${CRON_VARIABLES[@]}"; do
        [[ -z ${!name-} ]] || cron_words "$name=${!name}"
    done
    # A Mac has no flock. Watchdogs that overlap only waste calls.
    ! command -v flock >/dev/null || cron_words flock -n "$lock"
    cron_words "$BASH" "$ROOT_DIR/aws_ngrams.sh" watchdog --max-idle "${MAX_IDLE}s" \
        --region "$REGION" ${PROFILE:+--profile "$PROFILE"} ${ENDPOINT:+--endpoint-url "$ENDPOINT"}
    printf ' >>'
    cron_words "$1/watchdog.log"
    printf ' 2>&1'
}

# print_crontab_without MARK. Taking a table that cannot be read for an empty one would wipe it.
print_crontab_without() {
    local line
    if ! crontab -l >"$SCRATCH/old-crontab" 2>"$SCRATCH/crontab-errors"; then
        line=$(<"$SCRATCH/crontab-errors")
        [[ -z $line || $line == *'no crontab'* ]] || die "cannot read the crontab: $line"
    fi
    while IFS= read -r line || [[ -n $line ]]; do
        [[ $line == *" $1" ]] || printf '%s\n' "$line"
    done <"$SCRATCH/old-crontab"
}

install_cron_main() {
    local mark command directory=${XDG_STATE_HOME:-$HOME/.local/state}/spillgram
    command -v crontab >/dev/null || die "there is no crontab command; install the package cron"
    need_region
    : "${PROFILE:=${AWS_PROFILE-}}"
    mark="# spillgram watchdog $REGION${PROFILE:+ ${PROFILE//[^A-Za-z0-9_.-]/_}}"
    print_crontab_without "$mark" >"$SCRATCH/crontab"
    if ! $REMOVE; then
        command="$(cron_command "$directory") $mark"
        ((${#command} <= LONGEST_CRON_COMMAND)) || die "the line is too long for cron:$command"
        echo "*/10 * * * *$command" >>"$SCRATCH/crontab"
    fi
    if $DRY_RUN; then
        cat "$SCRATCH/crontab"
        return
    fi
    $REMOVE || mkdir -p "$directory"
    cmp -s "$SCRATCH/crontab" "$SCRATCH/old-crontab" || crontab - <"$SCRATCH/crontab"
    if $REMOVE; then
        say "cron no longer watches $REGION"
    else
        say "cron watches $REGION every 10 minutes, and logs to $directory/watchdog.log"
        [[ -z ${AWS_ACCESS_KEY_ID-} ]] ||
            warn "cron will not see the keys in your environment; store them with 'aws configure'"
    fi
}
