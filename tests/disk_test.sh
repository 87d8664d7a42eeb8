#!/usr/bin/env bash
# A disk that is full, nearly full, or takes only part of a write.
source "$(dirname "${BASH_SOURCE[0]}")/faults.sh"

# The crash test resumes from each of these places already, so here a seeded sixth of them do.
test_a_full_disk_at_any_step_is_one_clear_error_and_resumes() {
    local at steps status messages fault
    prepare_rebuild
    mapfile -t steps <all_steps
    RANDOM=${SEED:-1}
    for at in $(steps_to_break); do
        [[ ${steps[at - 1]} != remove* ]] || continue
        fault=full-once status=0
        [[ ${steps[at - 1]} != write* ]] || ((RANDOM % 2)) || fault=full
        restore_old_model
        faulty FAULT="$fault" FAULT_AT="$at" "${RUN[@]}" 2>stderr || status=$?
        mapfile -t messages <stderr
        if [[ ${steps[at - 1]} == link* ]]; then
            # A copy takes the link's place.
            expect_same_results new disk/model
        elif ((status != 1 || ${#messages[@]} != 1)) ||
            [[ ${messages[0]} != *'No space left on device; make room'* ]]; then
            fail "status $status after $fault at ${steps[at - 1]}: ${messages[*]}"
        fi
        expect_results_of_one_run
        if [[ -n ${THOROUGH-} ]] || ((RANDOM % 6 == 0)); then
            expect_resume
        fi
    done
}

test_short_writes_everywhere_change_nothing() {
    cp "$SAMPLE" text.txt
    mkdir disk
    local flags=(--quiet --order 4 --counts-tsv --workers 1)
    spillgram "${flags[@]}" --input text.txt --out-dir whole --arpa whole/model.arpa
    xz <text.txt | faulty FAULT=short FAULT_AT=0 "$ROOT/orchestrate.sh" "${flags[@]}" --input - \
        --out-dir disk/model --arpa disk/model/model.arpa
    expect_same_results whole disk/model
    (($(grep -c 'write.*/trigrams.json' state/steps) > 5))
    expect_equal "done" "$(state_of disk/model)"
}

# The shell's own writes and the directories are beyond the reach of the preloaded library.
fill_a_real_disk() {
    local kilobytes
    mount -t tmpfs -o size=16k tmpfs disk || exit 77
    for kilobytes in 16 28 40 60 90 130; do
        mount -o remount,size="${kilobytes}k" disk
        ! "$@" 2>>stderr || exit 1
    done
    mount -o remount,size=20m disk
    "$@" && cp -r disk/model model
}

test_a_disk_that_really_fills_gives_clear_errors_until_there_is_room() {
    local status=0
    unshare -rm true || skip "no private mounts here"
    cp "$SAMPLE" text.txt
    build whole --workers 1
    mkdir disk
    export -f fill_a_real_disk
    unshare -rm bash -c 'fill_a_real_disk "$@"' _ "$ROOT/orchestrate.sh" --quiet --input text.txt \
        --out-dir disk/model --no-disk-check --workers 1 || status=$?
    ((status != 77)) || skip "no private mounts here"
    expect_equal 0 "$status"
    expect_equal 6 "$(grep -c 'make room' stderr)"
    expect_equal '' "$(grep -v 'make room\|nearly full' stderr)"
    expect_same_results whole model
}

test_a_limit_on_the_size_of_files_is_an_error_and_no_core_dump() {
    cp "$SAMPLE" text.txt
    (ulimit -f 16 && expect_failure 1 "File too large" build model --workers 1)
}

# Only trigrams.json passes the limit, and with two workers a second thread writes it.
test_a_write_that_fails_in_the_background_is_an_error_and_resumes() {
    cp "$SAMPLE" text.txt
    local flags=(--no-sqlite --min-ngram-count 1)
    build whole "${flags[@]}" --workers 1
    (ulimit -f $((($(wc -c <whole/trigrams.json) - 1) / 1024)) &&
        expect_failure 1 "trigrams.json: File too large" build model "${flags[@]}" --workers 2)
    expect_equal '' "$(find model -name 'trigrams.json*')"
    build model "${flags[@]}" --workers 2
    expect_same_results whole model
}

# with_free_bytes N [FLAG...]
with_free_bytes() {
    faulty FAULT_FREE_BYTES="$1" "$ROOT/orchestrate.sh" --quiet --input text.txt \
        --out-dir disk/model --workers 1 "${@:2}"
}

test_a_disk_that_is_too_small_is_refused_before_counting() {
    cp "$SAMPLE" text.txt
    expect_failure 1 "not enough disk space" with_free_bytes 500
    expect_text stderr "500 bytes is free"
    expect_equal split "$(tasks_in_steps state/steps)"
    spillgram status disk/model | grep -q "not enough disk space"
    with_free_bytes 500 --no-disk-check 2>stderr
    expect_equal 1 "$(wc -l <stderr)"
    expect_text stderr "nearly full"
}

test_a_disk_that_is_nearly_full_gets_one_warning() {
    cp "$SAMPLE" text.txt
    with_free_bytes $((1 << 30)) 2>stderr
    expect_equal 1 "$(wc -l <stderr)"
    jq -e '.warnings[0] | test("nearly full: 1.0 GB is free")' disk/model/report.json
    with_free_bytes $((100 << 30)) --force 2>stderr
    expect_equal '' "$(<stderr)"
}

test_free_space_is_checked_again_between_stages() {
    cp "$SAMPLE" text.txt
    # The pause keeps the job from ending before its watcher has had a turn.
    export FAULT_FREE_AFTER=markers/count-0 FAULT=pause FAULT_MATCH='write */totals*'
    expect_failure 1 "not enough disk space" with_free_bytes 10
    [[ -f disk/model/work/markers/count-0 && ! -e disk/model/trigrams.json ]]
}

test_scratch_files_go_as_soon_as_their_last_reader_is_done() {
    gzip <"$SAMPLE" >text.txt
    with_free_bytes $((100 << 30))
    expect_equal "choose-copies decompress-0 split count-0 -input/0.txt merge-vocabulary -runs/0000.words\
 reconcile-0000 -runs/maps -runs/0000.0000 normalize" \
        "$(sed -n 's|^rename.*/markers/||p; s|^remove model/work/\([ir][nu]\)|-\1|p' state/steps |
            head -n 11 | xargs)"
    expect_equal '' "$(find disk/model/work/{runs,fragments,results} -type f)"
    with_free_bytes $((100 << 30)) --force --keep-runs
    [[ -f disk/model/work/runs/0000.0000 ]]
}

run_tests "$@"
