#!/usr/bin/env bash
# Where results go, and what they may replace. No test names a path under /dev that a fault could
# replace: links of our own stand in.
source "$(dirname "${BASH_SOURCE[0]}")/faults.sh"

build() {
    spillgram --quiet --workers 1 --no-sqlite --input text.txt --out-dir "$@"
}

prepare() {
    cp "$SAMPLE" text.txt
    build model --arpa expected.arpa
    mv expected.arpa expected
    ln -s /proc/self/fd/1 output
}

test_a_descriptor_is_written_to_whatever_it_is() {
    prepare
    echo before >log
    { build model --arpa - && echo after; } >>log
    expect_same_file <(echo before && cat expected && echo after) log
    build model --arpa output | expect_same_file expected -
    build model --arpa /proc/self/fd/7 7>seventh
    expect_same_file expected seventh
    # shellcheck disable=SC2094 # two views of one file that has no name
    { rm unlinked && build model --arpa output >&5 && expect_same_file expected - <&6; } 5>unlinked 6<unlinked
    python3 - "$ROOT/orchestrate.sh" >received <<'END'
import socket, subprocess, sys
ours, theirs = socket.socketpair()
theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1)
theirs.setblocking(False)
flags = "--quiet --workers 1 --no-sqlite --input text.txt --out-dir model --arpa output"
job = subprocess.Popen([sys.argv[1], *flags.split()], stdout=theirs)
theirs.close()
sys.stdout.buffer.write(ours.makefile("rb").read())
sys.exit(job.wait())
END
    expect_same_file expected received
    [[ -L output ]]
}

test_a_descriptor_that_cannot_be_written_is_an_error_before_the_work() {
    local number status=0
    prepare
    build closed --arpa output >&- 2>stderr || status=$?
    expect_equal '1 spillgram: cannot write to standard output: it is not open for writing' "$status $(<stderr)"
    [[ -L output && ! -e closed/work/vocabulary ]]
    for number in 9 10 11 12; do
        expect_failure 1 'not open for writing' build model --arpa "/proc/self/fd/$number"
    done
}

test_links_are_followed_and_stay_links() {
    prepare
    mkdir elsewhere links
    ln -s ../second links/first
    ln -s elsewhere/new.arpa second
    ln -sf ../elsewhere/table model/bigrams.json
    ln -sf ../elsewhere/report model/report.json
    build model --arpa links/first
    expect_same_file expected elsewhere/new.arpa
    [[ -L links/first && -L second && -L model/bigrams.json && -L model/report.json ]]
    jq -e .the elsewhere/table
    jq -e .spillgram elsewhere/report
    ln -s loop loop
    expect_failure 1 'Too many levels' build model --arpa loop
}

test_a_pipe_is_written_to_and_one_that_nobody_reads_is_a_stall() {
    prepare
    mkfifo pipe
    cat pipe >received &
    build model --arpa pipe
    wait $!
    expect_same_file expected received
    expect_failure 1 'stalled: nobody has read' build model --arpa pipe --stall-timeout 2s
    expect_equal stalled "$(state_of model)"
    # Open, but full.
    exec 3<>pipe
    dd if=/dev/zero of=pipe bs=4k oflag=nonblock 2>/dev/null || true
    expect_failure 1 'stalled: nobody has read' build model --arpa pipe --stall-timeout 2s
    [[ -p pipe ]]
}

test_a_rebuild_keeps_permissions() {
    local files=(model/{trigrams,bigrams,report}.json lm.arpa)
    cp "$SAMPLE" text.txt
    build model --arpa lm.arpa
    chmod 600 model/{trigrams,report}.json
    chmod 444 model/bigrams.json
    chmod 664 lm.arpa
    ((EUID != 0)) || chown 1234:4321 lm.arpa
    stat -c '%n %a %u %g' "${files[@]}" >before
    cp lm.arpa old.arpa
    echo 'some more words' >>text.txt
    build model --arpa lm.arpa
    ! cmp -s old.arpa lm.arpa || fail 'nothing was rebuilt'
    expect_same_file before <(stat -c '%n %a %u %g' "${files[@]}")
}

test_an_old_databases_log_goes_with_it() {
    local run=(spillgram --quiet --workers 1 --input text.txt --out-dir model)
    cp "$SAMPLE" text.txt
    "${run[@]}"
    # The copies are the files of an application that was killed.
    sqlite3 model/counts.sqlite 'pragma journal_mode=wal' 'create table mine(a)' \
        '.shell cp model/counts.sqlite-wal wal'
    cp wal model/counts.sqlite-wal
    echo journal >model/normalized.sqlite-journal
    echo 'some more words' >>text.txt
    "${run[@]}"
    expect_equal '' "$(find model -name '*.sqlite-*')"
    expect_equal ok "$(sqlite3 model/counts.sqlite 'pragma integrity_check')"
    cp wal model/counts.sqlite-wal
    "${run[@]}"
    expect_equal '' "$(find model -name '*.sqlite-*')"
    cp wal model/counts.sqlite-wal
    "${run[@]}" --order 2 --no-sqlite
    expect_equal '' "$(find model -name '*.sqlite*')"
}

test_no_result_overwrites_a_file_that_the_job_reads() {
    local file
    mkdir model
    echo cat >words
    echo : >hosts
    ln -s words link
    ln -s /proc/self/fd/7 seventh
    for file in text.txt model/{report,model}.json; do cp "$SAMPLE" "$file"; done
    cksum words hosts text.txt model/*.json >before
    expect_failure 2 'report.json is also an input' build model --input model/report.json
    expect_failure 2 'report.json is also an input' build model --input model
    expect_failure 2 'report.json is also an input' build model --exclude-words model/report.json
    expect_failure 2 'model.json is also an input' build model --input - <model/model.json
    expect_failure 2 'words is also an input' build model --exclude-words link --arpa words
    expect_failure 2 'hosts is also an input' build model --hosts hosts --arpa model/../hosts
    expect_failure 2 'is also an input' build model --arpa seventh 7>>text.txt
    expect_same_file before <(cksum words hosts text.txt model/*.json)
    expect_failure 2 'two outputs' build model --arpa model/report.json
    expect_failure 2 'two outputs' build model --arpa seventh 7>model/bigrams.json
}

test_an_export_that_is_no_longer_asked_for_stays_known_and_is_named_once() {
    mkdir texts
    cp "$SAMPLE" texts/a
    local run=(spillgram --quiet --workers 1 --no-sqlite --input texts --out-dir model)
    "${run[@]}" --output-bigrams texts/table
    # A copy has no attributes, so only the manifest knows it.
    cp texts/table copy
    mv copy texts/table
    echo 'a new day' >texts/b
    "${run[@]}" 2>stderr
    expect_text stderr 'table is left from an earlier run'
    "${run[@]}" 2>stderr
    expect_no_text stderr 'left from'
    jq -e '.input_files == 2 and all(.outputs[]; .name != "table")' model/report.json
}

test_a_reader_that_takes_the_lock_waits_out_the_swap_and_an_arpa_file_is_never_missing() {
    local flags=(--input text.txt --workers 1 --no-sqlite --arpa disk/lm.arpa)
    cp "$SAMPLE" text.txt
    spillgram --quiet "${flags[@]}" --out-dir disk/model
    echo 'some more words' >>text.txt
    start_paused 'rename lm.arpa' "${flags[@]}"
    [[ -s disk/lm.arpa && ! -e disk/model/model.json ]]
    ! flock --shared --nonblock disk/model/.spillgram/results-lock true || fail 'it holds no lock'
    let_go
}

run_tests "$@"
