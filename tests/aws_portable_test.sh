#!/usr/bin/env bash
# The launcher with no GNU tool and nothing built, as on a Mac. busybox stands for its tools.
# shellcheck source=aws/instances.sh
source "$(dirname "$0")/aws/instances.sh"

# Only tools that a Mac has too.
readonly PORTABLE_TOOLS=(cat chmod cmp cp cut date dirname env find grep gzip ln ls mkdir mktemp
    mv readlink rm sed sha256sum sleep sort sync tail tar touch tr wc)

portable_aws() {
    PATH=$MOCK/bin:$PWD/tools SPILLGRAM_BIN=/absent "$ROOT/aws_ngrams.sh" "$1" \
        --endpoint-url "$MOCK_ENDPOINT" "${@:2}"
}

test_every_command_works_with_the_tools_of_busybox() {
    use_mock
    local tool
    mkdir tools texts remote
    for tool in "${PORTABLE_TOOLS[@]}"; do
        ln -s "$(command -v busybox)" "tools/$tool"
    done
    ln -s "$BASH" tools/
    write_text 1 100 >'texts/é 1.txt'
    write_text 2 100 | gzip >b.txt.gz
    echo old >remote/bigrams.json
    spillgram --input texts b.txt.gz --out-dir local --quiet --arpa local/lm.arpa
    portable_aws setup --bucket "$BUCKET"
    in_background portable_aws run --bucket "$BUCKET" --poll 1s --input texts b.txt.gz \
        --out-dir remote -- --arpa lm.arpa 2>progress
    WAITER=$!
    boot_attempt 1
    await_shutdown
    await_waiter
    expect_same_model local remote
    expect_same_file local/lm.arpa lm.arpa
    put_object "$RUN/log/1.log" $'caf\xe9 "é\\ 日😀\xed\xa0\x80'
    {
        portable_aws status "$RUN" --json >status.json
        portable_aws logs "$RUN" >log
        portable_aws cancel "$RUN"
        portable_aws watchdog --max-idle 1s --dry-run
        portable_aws install-cron
    } 2>>progress
    expect_equal 'caf "é\ 日😀' "$(jq -r .last_log status.json)"
    expect_no_text progress 'not found'
    expect_no_text progress BusyBox
}

test_times_are_read_as_gnu_date_reads_them() {
    local time seconds
    # shellcheck source=../shell/aws/portable.sh
    source "$ROOT/shell/aws/portable.sh"
    for time in 1970-01-01T00:00:00Z 2024-02-29T23:59:59.000Z 2025-01-31T09:08:09+00:00 \
        2100-03-01T00:00:00-08:00 2026-12-31T08:09:08.123456+05:30; do
        read_time seconds "$time"
        expect_equal "$(date -d "$time" +%s)" "$seconds"
    done
    ! read_time seconds None || fail "None is no time"
}

test_an_old_shell_is_told_what_to_install() {
    expect_failure 1 'needs bash 5.1 or later, not 3.2.57' \
        env BASH_VERSION='3.2.57(1)-release' dash "$ROOT/aws_ngrams.sh" --help
}

run_aws_tests "$@"
