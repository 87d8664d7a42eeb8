#!/usr/bin/env bash
# Jobs with --hosts, over real sshd servers. Every result is held against a run without hosts.
# shellcheck disable=SC2016,SC2088 # the hosts' shells expand these
# shellcheck source=tests/sshd.sh
source "$(dirname "$0")/sshd.sh"

# Over 4 MB, below which there is only one chunk.
make_text() {
    awk -v lines="${1:-75000}" 'BEGIN {
        for (n = 0; n < lines; n++) {
            line = ""
            for (w = 0; w < 10; w++) {
                state = (state * 75 + 74) % 65537
                line = line " word" substr("abcdefghijklmnopqrstuvwxyz", state % 23 + 1, state % 3 + 1)
            }
            print line
        }
    }' >text.txt
}

# A job of one count, one reconcile and one score task, and what it should give.
prepare_small_job() {
    make_text 2000
    build expected "${SMALL[@]}"
}
SMALL=(--no-sqlite --workers 1)

# The machines that ran the tasks whose names match.
hosts_of() {
    jq -r --arg names "$2" '[.tasks[] | select(.name | test($names)) | .host] | unique | join(" ")' \
        "$1/report.json"
}

lost_hosts() {
    jq -r '[.hosts[] | select(.lost) | .name] | join(" ")' "$1/report.json"
}

# The host's count starts, and then neither ends nor makes progress.
block_count_on() {
    replace_program "$1" count <<<'echo $$ >~/counting; exec sleep 600'
}

test_two_hosts_build_the_same_model_from_slices() {
    local name=$'a "b" $(touch x) \'c\'\n-d\xff;{}.txt' traffic
    start_host a
    start_host b
    make_text
    mv text.txt "$name"
    echo 'echo Welcome; printf "no newline"' >hosts/a/.bashrc
    printf '2/a\n1/ssh -F ssh_config -p %s %s@other\n' "$(<hosts/b/port)" "$(id -un)" >list
    spillgram --quiet --input "$name" --out-dir expected --arpa expected/lm.arpa
    spillgram --quiet --input "$name" --out-dir "it's here" --arpa "it's here/lm.arpa" \
        --hosts list --shards 3 2>stderr
    expect_equal '' "$(<stderr)"
    mv "it's here" model
    expect_same_results expected model
    expect_equal "a ssh -F ssh_config -p $(<hosts/b/port) $(id -un)@other" \
        "$(hosts_of model '^(count|reconcile|score)-')"
    expect_hosts_clean a b
    # No more than the tasks read went out, and what they wrote came back, with 1% for frames.
    traffic='def sum(f): [f] | add; (.tasks | map(select(.host != "local"))) as $tasks
        | sum(.hosts[].sent_bytes) as $sent | sum(.hosts[].received_bytes) as $received
        | $sent > .input_bytes and $sent < 1.01 * sum($tasks[].input_bytes)
        and $received > sum($tasks[].output_bytes) and $received < 1.1 * sum($tasks[].output_bytes)'
    jq -e "$traffic" model/report.json
}

logins_to() {
    grep -c 'Accepted publickey' "hosts/$1/log"
}

test_tasks_share_one_login_for_every_eight_slots() {
    local before slots
    start_host a
    prepare_small_job
    for slots in 8 9; do
        before=$(logins_to a)
        build "$slots" "${SMALL[@]}" --shards 12 --hosts <(echo "$slots/a") 2>stderr
        expect_equal $((before + slots - 7)) "$(<stderr)$(logins_to a)"
        expect_equal a "$(hosts_of "$slots" '^(count|reconcile|score)-')"
        expect_same_results expected "$slots"
    done
    expect_hosts_clean a
}

test_a_host_gets_a_shared_file_once() {
    start_host a
    make_text 2000
    replace_program a score <<<"stat -c '%i %y' vocabulary >>~/seen; exec '$BIN/score' \"\$@\""
    build model "${SMALL[@]}" --shards 3 --hosts <(echo 3/a)
    expect_equal 3 "$(wc -l <hosts/a/seen)"
    expect_equal 1 "$(sort -u hosts/a/seen | wc -l)"
}

test_a_login_command_gets_the_users_temporary_directory() {
    prepare_small_job
    mkdir 'my tmp'
    printf '#!/bin/sh\necho "$TMPDIR" >>seen; shift; exec sh -c "$*"\n' | install /dev/stdin login
    TMPDIR="$PWD/my tmp" SPILLGRAM_REMOTE=$(printf %q "$ROOT/orchestrate.sh") \
        build model "${SMALL[@]}" --shards 2 --hosts <(echo 2/./login here)
    expect_equal "$PWD/my tmp" "$(sort -u seen)"
    expect_equal './login here' "$(hosts_of model count)"
}

test_a_host_that_dies_in_mid_run_has_its_tasks_run_by_the_other() {
    local job
    start_host a
    start_host b
    make_text
    build expected "${SMALL[@]}"
    block_count_on b
    replace_program a count <<<"until [[ -e ~/../b/counting ]]; do sleep 0.05; done; exec '$BIN/count' \"\$@\""
    printf '1/a\n1/b\n' >list
    build model "${SMALL[@]}" --shards 2 --hosts list 2>stderr &
    job=$!
    await 'b to count' test -s hosts/b/counting
    signal_host b KILL
    wait "$job"
    expect_same_results expected model
    expect_text stderr 'the host b broke off'
    expect_equal b "$(lost_hosts model)"
    expect_equal a "$(hosts_of model '^(count|reconcile|score)-')"
    expect_hosts_clean a

    # The same command still works, and the next session in b's directory removes what b left.
    ! is_empty hosts/b/tmp || fail 'b could not have cleaned up'
    SPILLGRAM_REMOTE='TMPDIR=~/../b/tmp spillgram' \
        build model "${SMALL[@]}" --shards 2 --hosts list 2>stderr
    expect_text stderr 'warning: the host b cannot be reached'
    expect_hosts_clean b
}

test_a_host_that_falls_silent_is_given_up() {
    start_host a
    prepare_small_job
    replace_program a count <<<'echo $$ >~/counting; kill -STOP $PPID; exec sleep 600'
    SPILLGRAM_HOST_TIMEOUT=2 build model "${SMALL[@]}" --hosts <(echo 1/a) 2>stderr
    expect_same_results expected model
    expect_text stderr 'the host a has been silent for 2 s; no host is left'
    await 'the remote count to end' is_gone "$(<hosts/a/counting)"
    expect_hosts_clean a
}

test_a_host_whose_task_is_stuck_is_given_up_before_the_job_stalls() {
    start_host a
    prepare_small_job
    block_count_on a
    build model "${SMALL[@]}" --stall-timeout 10s --hosts <(echo 1/a) 2>stderr
    expect_same_results expected model
    expect_text stderr 'the host a makes no progress'
    expect_hosts_clean a
}

test_remote_work_ends_with_the_job() {
    local signal job
    start_host a
    make_text 2000
    block_count_on a
    echo 1/a >list
    for signal in TERM KILL; do
        "$ROOT/orchestrate.sh" --quiet --input text.txt --out-dir "$signal" --hosts list &
        job=$!
        await 'a to count' test -s hosts/a/counting
        kill "-$signal" "$job"
        ! wait "$job" || fail 'the job went on'
        await 'the remote count to end' is_gone "$(<hosts/a/counting)"
        expect_hosts_clean a
        rm hosts/a/counting
    done
}

test_a_damaged_reply_is_never_used() {
    local case
    start_host a
    prepare_small_job
    for case in 'change:sent a damaged reply' 'cut:broke off'; do
        serve_with a <<END
[[ \$* == *--session* ]] || { real "\$@"; exit; }
real "\$@" | {
    dd bs=1 count=3000 status=none
    [[ ${case%%:*} == cut ]] || { dd bs=1 count=1 status=none | tr '\0-\377' '\1-\377\0'; cat; }
}
END
        rm -rf model
        build model "${SMALL[@]}" --hosts <(echo 1/a) 2>stderr
        expect_same_results expected model
        expect_text stderr "the host a ${case#*:}"
        expect_equal local "$(hosts_of model .)"
        expect_hosts_clean a
    done
}

test_a_task_that_fails_only_on_a_host_costs_that_host() {
    start_host a
    prepare_small_job
    replace_program a reconcile <<<'echo "spillgram: No space left on device" >&2; exit 1'
    build model "${SMALL[@]}" --hosts <(echo 1/a) 2>stderr
    expect_same_results expected model
    expect_text stderr 'the host a failed at the task reconcile-0000 (status 1): No space left on device'
    expect_equal a "$(hosts_of model count)"
}

test_bad_input_gets_the_message_of_a_local_run() {
    start_host a
    printf '\xff\xfea\0b\0' >text.txt
    expect_failure 1 'UTF-16' build expected
    mv stderr expected.stderr
    expect_failure 1 'UTF-16' build model --hosts <(echo 1/a)
    expect_same_file expected.stderr stderr
    expect_hosts_clean a
}

test_hosts_that_are_set_up_wrongly_stop_the_job_before_it_starts() {
    start_host a
    start_host b
    make_text 10
    printf 'a\nb\n' >list
    serve_with a <<<'echo "spillgram-host 0.0.1 (protocol 1)"; cat >/dev/null'
    mv hosts/b/path/spillgram 'hosts/b/my copy'
    expect_failure 1 "the host a has another version of spillgram: 0.0.1 (protocol 1), not $(<"$ROOT/VERSION")" \
        build model --hosts list
    # Unless this machine has it installed.
    [[ -e /usr/bin/spillgram ]] || expect_text stderr 'the host b has no spillgram'
    [[ ! -e model/work/markers ]] || fail 'tasks have run'

    echo 1/b >list
    SPILLGRAM_REMOTE="~/'my copy'" build model "${SMALL[@]}" --hosts list
    expect_equal b "$(hosts_of model count)"
    SPILLGRAM_REMOTE="TMPDIR=/nowhere ~/'my copy'" \
        expect_failure 1 'the host b failed: cannot make a directory in /nowhere' build model --hosts list
    signal_host b KILL
    expect_failure 1 'no host of' build model --hosts list
    expect_text stderr 'the host b cannot be reached: '
}

# The title, the separator and the line ends are known only from the head of the file.
test_stats_reads_slices_as_the_head_of_their_file_says() {
    start_host a
    awk 'BEGIN {
        for (n = 0; n < 27000; n++) printf "# a comment; number %d of many\r\n\r\n", n
        printf "station\ttemperature\r\n"
        for (n = 0; n < 300000; n++) printf "St. %d, CA\t%d,%d\r\n", n % 7, n % 90 - 30, n % 10
    }' >rows.txt
    spillgram stats --quiet --input rows.txt --format csv >expected
    spillgram stats --quiet --input rows.txt --format csv --hosts <(echo 3/a) >actual 2>stderr
    expect_same_file expected actual
    expect_equal '' "$(<stderr)"

    printf 'St. 1\tcold\r\n' >>rows.txt
    expect_failure 1 354002 spillgram stats --input rows.txt --out-dir out --hosts <(echo 2/a)
    expect_hosts_clean a
}

test_wiki_extracts_on_hosts_and_on_this_machine() {
    start_host a
    make_text 600
    {
        echo '<mediawiki><siteinfo></siteinfo>'
        sed 's|.*|<page><title>T</title><ns>0</ns><revision><text>A [[b]]&.</text></revision></page>|' text.txt
        echo '</mediawiki>'
    } >dump.xml
    spillgram wiki --quiet --input dump.xml --out-dir expected --no-sqlite
    spillgram wiki --quiet --input dump.xml --out-dir model --no-sqlite --piece-size 32K \
        --hosts <(printf '1/:\n2/a\n')
    expect_equal 600 "$(wc -l <model/clean.txt)"
    expect_same_results expected model
    hosts_of model extract | grep -qw a
    expect_equal '' "$(lost_hosts model)"
    expect_equal 1 "$(jq .settings.workers model/report.json)"
}

test_both_ends_are_clean_under_the_sanitizers() {
    [[ -x $ROOT/build/sanitized/bin/serve-task ]] || skip 'run make sanitized first'
    prepare_small_job
    BIN=$ROOT/build/sanitized/bin start_host a
    SPILLGRAM_BIN=$ROOT/build/sanitized/bin SPILLGRAM_REMOTE='2>>~/complaints spillgram' \
        build model "${SMALL[@]}" --shards 2 --hosts <(echo 2/a) 2>stderr
    expect_same_results expected model
    expect_equal '' "$(cat stderr hosts/a/complaints)"
}

run_tests "$@"
