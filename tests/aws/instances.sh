# shellcheck shell=bash
# For tests that boot a mock instance: its real user data runs on this machine, among the fakes.

# shellcheck source=lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

start_metadata_service() {
    in_background python3 "$ROOT/tests/aws/metadata_server.py" "$MOCK/notice" \
        >"$MOCK/metadata-port" 2>"$MOCK/metadata.log"
    await "the metadata service" test -s "$MOCK/metadata-port"
}

# Runs INSTANCE's user data as cloud-init does, with next to no environment. The keys stand for
# those of the role. Sets BOOT to its process.
boot_instance() {
    [[ -e $MOCK/metadata-port ]] || start_metadata_service
    fetch_user_data
    local script=$MOCK/cloud/instances/$INSTANCE/scripts/part-001
    install -D user-data "$script"
    mkdir -p "$MOCK/cloud/scripts/per-boot"
    in_background env -i -C / PATH="$MOCK/bin:/usr/bin:/bin" TMPDIR="$MOCK/disk" HOME="$HOME" \
        AWS_ACCESS_KEY_ID="$AWS_ACCESS_KEY_ID" AWS_SECRET_ACCESS_KEY="$AWS_SECRET_ACCESS_KEY" \
        AWS_EC2_METADATA_DISABLED=true \
        AWS_EC2_METADATA_SERVICE_ENDPOINT="http://127.0.0.1:$(<"$MOCK/metadata-port")" \
        MOCK="$MOCK" MOCK_INSTANCE="$INSTANCE" MOCK_ENDPOINT="$MOCK_ENDPOINT" \
        ${SPILLGRAM_CHUNK_BYTES:+"SPILLGRAM_CHUNK_BYTES=$SPILLGRAM_CHUNK_BYTES"} \
        MOCK_ROOT="$ROOT" MOCK_BIN="$BIN" "$script" >"$MOCK/console"
    BOOT=$!
}

process_is_gone() {
    ! kill -0 "$1" 2>/dev/null
}

# The instance has uploaded its log, and then ended itself.
await_shutdown() {
    await "the instance to shut down" process_is_gone "$BOOT"
    kill -KILL -- "-$BOOT" 2>/dev/null || :
    grep -E '^shutdown|^s3 cp .*/log/[0-9]+\.log' "$MOCK/calls" | tail -n 2 >last-calls
    [[ $(<last-calls) == 's3 cp '*$'\nshutdown -h now' ]] || fail "it ended with: $(<last-calls)"
    expect_instance_state "$INSTANCE" terminated
}

# stand_in PROGRAM: on the instances that boot from now on, it is the bash on stdin.
stand_in() {
    { echo '#!/bin/bash' && cat; } >"$MOCK/stand-ins/$1"
    chmod +x "$MOCK/stand-ins/$1"
}

# expect_same_model DIR DIR
expect_same_model() {
    local file
    expect_equal "$(cd "$1" && echo *.*)" "$(cd "$2" && echo *.*)"
    for file in "$1"/*.*; do
        case $file in
        */report.json) ;;
        *.sqlite)
            expect_same_file <(sqlite3 "$file" .dump) <(sqlite3 "$2/${file##*/}" .dump)
            ;;
        *) expect_same_file "$file" "$2/${file##*/}" ;;
        esac
    done
}

# write_text SEED LINES
write_text() {
    awk -v seed="$1" -v lines="$2" 'BEGIN {
        srand(seed)
        n = split("the a cat dog sat ran on under mat rug and then it was red old big we saw", word)
        while (lines--) {
            for (i = 0; i < 12; i++) printf "%s ", word[1 + int(rand() * rand() * n)]
            print "today."
        }
    }'
}

attempt_runs() {
    ! process_is_gone "$WAITER" || fail "the command ended before attempt $1"
    grep -qs "attempt $1 runs" progress
}

# Leaves WAITER asleep.
boot_attempt() {
    await "attempt $1" attempt_runs "$1"
    RUN=$(grep -om 1 "s3://$BUCKET/spillgram/[0-9][0-9a-f-]*" progress)
    # As when a laptop is closed. Its polling would be most of a test's cost.
    kill -STOP -- "-$WAITER"
    find_instance
    boot_instance
}

wake_waiter() {
    kill -CONT -- "-$WAITER"
}

await_waiter() {
    wake_waiter
    wait -f "$WAITER"
}

# Starts the command `run` as WAITER, and boots its instance.
start_run() {
    in_background spillgram_aws run --bucket "$BUCKET" --poll 1s "$@" >printed 2>progress
    WAITER=$!
    boot_attempt 1
}
