#!/usr/bin/env bash
# From four workers on, results are written in parts. They have the bytes that one worker gives.
source "$(dirname "${BASH_SOURCE[0]}")/faults.sh"

export SPILLGRAM_CHUNK_BYTES=1000

# WORDS distinct words, in seeded lines that repeat the first ones.
write_text() {
    python3 - "$1" >text.txt <<'END'
import itertools, random, sys
words = ["".join(w) for w in itertools.islice(itertools.product("abcdefghij", repeat=4), int(sys.argv[1]))]
chance = random.Random(1)
for word in words:
    print(*chance.choices(words[:40], k=5), word.title(), *chance.choices(words, k=2))
END
    SPILLGRAM_CHUNK_BYTES=$(($(stat -c %s text.txt) / 2))
}

# expect_same_in_parts WORKERS FLAG...: a flag's DIR stands for the model's directory.
expect_same_in_parts() {
    rm -rf whole parts
    local -a flags=("${@:2}")
    build whole --no-sqlite --workers 1 "${flags[@]/#DIR/whole}"
    build parts --no-sqlite --workers "$1" "${flags[@]/#DIR/parts}"
    expect_same_results whole parts
    local figures='[(.totals | del(.task_seconds, .critical_path_seconds)), .samples]'
    expect_equal "$(jq -c "$figures" whole/report.json)" "$(jq -c "$figures" parts/report.json)"
    expect_equal '' "$(find parts -name '*.spillgram-parts')"
}

parts_of() {
    jq --arg task "^$1-[0-9]+$" '[.tasks[].name | select(test($task))] | length' parts/report.json
}

test_three_workers_write_no_parts_and_four_do() {
    write_text 4000
    expect_same_in_parts 3 --arpa DIR/m.arpa --pack DIR/m.sgm
    expect_equal '0 0' "$(parts_of assemble-3) $(parts_of export-pack)"
    expect_same_in_parts 4 --arpa DIR/m.arpa --pack DIR/m.sgm
    expect_equal '4 4 4 3' \
        "$(parts_of merge-vocabulary) $(parts_of assemble-3) $(parts_of export-arpa) $(parts_of export-pack)"
}

test_parts_hold_under_every_kind_of_flag() {
    reference random_corpus 5 900 >text.txt
    SPILLGRAM_CHUNK_BYTES=$(($(stat -c %s text.txt) / 2))
    expect_same_in_parts 5 --order 2 --arpa DIR/m.arpa --pack DIR/m.sgm --case usual
    expect_same_in_parts 7 --order 5 --arpa DIR/m.arpa --pack DIR/m.sgm --pack-layout fast --case keep
    expect_same_in_parts 4 --order 6 --no-tables --vocab-size 50 --pack DIR/m.sgm --arpa DIR/m.arpa.gz
    expect_same_in_parts 4 --order 4 --prune 0 1 2 9999 --pack DIR/m.sgm --max-size 20000
    expect_same_in_parts 4 --legacy
}

test_parts_may_be_empty() {
    yes 'la la' | head -n 400 >text.txt || true
    expect_same_in_parts 8 --arpa DIR/m.arpa --pack DIR/m.sgm
    expect_equal 8 "$(parts_of assemble-3)"
}

test_words_merge_in_parts_on_both_sides_of_a_page() {
    local words
    for words in 2047 2048 2049; do
        seq -f 'w%04g' "$words" | xargs -n 8 >chunk
        SPILLGRAM_CHUNK_BYTES=$(stat -c %s chunk)
        cat chunk chunk >text.txt
        expect_same_in_parts 4 --order 2 --tokenizer whitespace
        expect_same_file whole/work/vocabulary parts/work/vocabulary
    done
}

# Leaves a job that was killed when its ARPA file lacked only the last part.
kill_among_the_parts() {
    write_text 10000
    FLAGS=(--quiet --input text.txt --no-sqlite --no-tables --arpa disk/model/m.arpa)
    build whole --no-sqlite --no-tables --workers 1 --arpa whole/m.arpa
    mkdir disk
    start_paused 'rename */receipts/arpa.0003' "${FLAGS[@]}" --workers 4
    await 'the other parts' test -e disk/model/work/markers/export-arpa-0 -a \
        -e disk/model/work/markers/export-arpa-1 -a -e disk/model/work/markers/export-arpa-2
    # shellcheck disable=SC2046 # a list of numbers
    kill -KILL $(family_of "$JOB_PID") 2>/dev/null || true
    expect_job_status 137
    SHARED_FILE=disk/model/work/results/model.arpa.spillgram-parts
}

# Sets RAN to the tasks that were not reused.
resume_with_one_worker() {
    spillgram "${FLAGS[@]}" --workers 1 --out-dir disk/model
    expect_same_file whole/m.arpa disk/model/m.arpa
    RAN=$(tasks_that_ran disk/model)
}

test_a_killed_job_keeps_the_parts_that_were_finished() {
    kill_among_the_parts
    resume_with_one_worker
    expect_equal 'export-arpa-3 export-arpa' "$RAN"
    resume_with_one_worker
    expect_equal '' "$RAN"
}

test_parts_that_were_lost_or_damaged_are_written_again() {
    # Part 0 fills no block, so all its bytes are in its receipt.
    local all='export-arpa-1 export-arpa-2 export-arpa-3 export-arpa'
    kill_among_the_parts
    cp -a disk killed
    rm "$SHARED_FILE"
    resume_with_one_worker
    expect_equal "$all" "$RAN"
    rm -r disk
    mv killed disk
    sed -i y/a/b/ "$SHARED_FILE"
    resume_with_one_worker
    expect_equal "$all" "$RAN"
}

test_a_damaged_or_misplaced_part_of_a_pack_is_refused() {
    cp "$SAMPLE" text.txt
    build model --no-sqlite --no-tables --workers 4 --order 2 --pack m.sgm --keep-runs
    cd model/work
    expect_failure 1 'not the part for order 1' "$BIN/join-pack" --parts pack/2 pack/1 --output m
    expect_failure 1 'one of 2 parts' "$BIN/join-pack" --parts pack/1 --output m
    damage pack/2 flip
    ! "$BIN/join-pack" --parts pack/1 pack/2 --output m 2>stderr || fail 'a damaged part was joined'
    expect_text stderr checksum
}

run_tests "$@"
