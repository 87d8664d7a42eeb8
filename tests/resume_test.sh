#!/usr/bin/env bash
# What a second run reuses, makes again and removes.
source "$(dirname "${BASH_SOURCE[0]}")/faults.sh"

# One worker needs no GNU parallel, whose start would take most of these tests' time.
build() {
    spillgram --quiet --workers 1 --input text.txt --out-dir "$@"
}

test_an_unchanged_rerun_touches_no_result_and_keeps_the_figures() {
    cp "$SAMPLE" text.txt
    build model
    cp model/report.json first.json
    stat -c '%n %i %y' model/*.sqlite model/*grams* >before
    touch text.txt
    spillgram --input text.txt --out-dir model 2>stderr
    stat -c '%n %i %y' model/*.sqlite model/*grams* >after
    expect_same_file before after
    expect_equal '' "$(tasks_that_ran model)"
    expect_equal 5 "$(grep -c ' reused$' stderr)"
    local figures='[.totals, (.stages[] | del(.reused, .reused_tasks))]'
    expect_equal "$(jq -c "$figures" first.json)" "$(jq -c "$figures" model/report.json)"
    build model --force
    jq -e 'all(.tasks[]; .reused | not)' model/report.json
}

test_a_changed_input_of_the_same_size_and_time_is_counted_again() {
    printf 'one two three\none two three\none two three\n' >text.txt
    build model
    touch -r text.txt stamp
    printf 'one two trees\none two trees\none two trees\n' 1<>text.txt
    touch -r stamp text.txt
    build model
    expect_equal trees "$(jq -r '."one two".followers[0][0]' model/trigrams.json)"
}

test_only_the_chunks_of_a_changed_file_are_counted_again() {
    mkdir texts
    printf 'one two three\n' >texts/a
    printf 'four five six\n' >texts/b
    export SPILLGRAM_CHUNK_BYTES=14
    spillgram --quiet --input texts --out-dir model --workers 1 --keep-runs
    printf 'four five sox\n' >texts/b
    spillgram --quiet --input texts --out-dir model --workers 1 --keep-runs
    expect_equal count-1 "$(tasks_that_ran model | grep -o 'count-[0-9]*')"
}

test_a_copied_or_moved_directory_resumes_with_other_workers_and_memory() {
    export SPILLGRAM_CHUNK_BYTES=1000
    cp "$SAMPLE" text.txt
    build whole
    build first --stage count
    mkdir elsewhere
    cp -r first elsewhere/copy
    mv first/work elsewhere/moved
    mv text.txt elsewhere/renamed.txt
    cd elsewhere
    spillgram --quiet --input renamed.txt --out-dir copy --workers 3 --memory 200M
    spillgram --quiet --input <(cat renamed.txt) --out-dir model --work-dir moved --workers 1
    local directory
    for directory in copy model; do
        expect_equal "reconcile normalize score" "$(stages_that_ran "$directory")"
        expect_same_results ../whole "$directory"
    done
    mv copy again
    spillgram --quiet --input renamed.txt --out-dir again
    expect_equal '' "$(tasks_that_ran again)"
}

test_a_deleted_or_damaged_result_comes_back_without_counting() {
    local name
    cp "$SAMPLE" text.txt
    build model
    cp -r model whole
    rm model/counts.sqlite
    build model
    expect_equal load-counts "$(tasks_that_ran model)"
    RANDOM=1
    for name in trigrams.json bigrams_support.json normalized.sqlite; do
        damage "model/$name" flip
    done
    rm model/bigrams.json model/report.json
    build model
    expect_equal "normalize score" "$(stages_that_ran model)"
    expect_same_results whole model
}

test_a_stage_that_is_made_again_invalidates_those_after_it() {
    cp "$SAMPLE" text.txt
    build model
    build model --stage count --force
    build model
    expect_equal "reconcile normalize score" "$(stages_that_ran model)"
}

# One file of each format: a plain copy, the plan, runs, maps, the vocabulary, shards,
# totals, fragments and a marker.
test_a_work_file_that_is_cut_or_has_a_flipped_bit_is_made_again() {
    local file harm
    gzip <"$SAMPLE" >text.txt
    build whole --keep-runs --no-sqlite
    cp -a whole model
    RANDOM=${SEED:-1}
    for file in input/{0.txt,plan} runs/{0000.words,0000.0000,maps} vocabulary shards/0000.{1,3} \
        totals fragments/0000.2 markers/reconcile-0000; do
        for harm in cut flip; do
            damage "model/work/$file" "$harm"
            build model --keep-runs --no-sqlite 2>stderr
            [[ $file == markers/* ]] || expect_text stderr "$file is damaged"
            [[ -n $(tasks_that_ran model) ]] || fail "nothing ran after a $harm of $file"
            diff -r -q -x markers -x .spillgram -x report.json whole model
        done
    done
}

test_damage_to_the_runners_own_files_loses_no_work() {
    local file harm
    cp "$SAMPLE" text.txt
    build model --no-sqlite
    cp -r model whole
    RANDOM=${SEED:-1}
    for harm in cut flip; do
        for file in work/.spillgram/{ledger,lock} .spillgram/{manifest,status,lock} report.json; do
            damage "model/$file" "$harm"
        done
        build model --no-sqlite 2>stderr
        expect_equal '' "$(<stderr)$(tasks_that_ran model)"
        expect_same_results whole model
        expect_equal "done" "$(state_of model)"
    done
}

test_a_file_that_is_damaged_during_the_run_is_made_again_by_that_run() {
    local file place
    cp "$SAMPLE" text.txt
    build whole
    for place in merge-vocabulary:{runs/0000.0000,vocabulary} normalize:{shards/0000.3,totals}; do
        file=${place#*:}
        rm -rf disk
        start_paused "rename */markers/${place%:*}" --input text.txt --workers 1
        truncate -s -9 "disk/model/work/$file"
        let_go
        expect_text job.log "$file is damaged"
        expect_same_results whole disk/model
    done
}

test_an_input_that_changes_during_the_run_fails_it() {
    cp "$SAMPLE" text.txt
    start_paused 'rename */markers/normalize' --input text.txt --workers 1
    printf X 1<>text.txt
    echo >state/go
    expect_job_status 1
    expect_text job.log "text.txt changed during the run"
    [[ ! -e disk/model/trigrams.json ]]
}

results_in() {
    (cd "$1" && echo *)
}

test_results_of_other_settings_or_input_do_not_stay() {
    cp "$SAMPLE" text.txt
    build model --order 4 --counts-tsv
    build model --no-sqlite
    expect_equal "bigrams.json bigrams_support.json model.json report.json trigrams.json work" \
        "$(results_in model)"
    build model
    echo "more words" >>text.txt
    build model --stage reconcile
    expect_equal "counts.sqlite report.json work" "$(results_in model)"
    build model --no-sqlite
    build whole
    expect_same_file whole/counts.sqlite model/counts.sqlite
    [[ ! -e model/normalized.sqlite ]]
}

test_an_old_result_that_may_be_the_users_is_named_and_left() {
    cp "$SAMPLE" text.txt
    build model --order 5 --no-sqlite --arpa mine.arpa
    echo edited >model/5grams.json
    build model --order 4 --no-sqlite 2>stderr
    expect_text stderr "mine.arpa is left from an earlier run"
    expect_text stderr "5grams.json is left from an earlier run"
    mkdir copy
    cp model/*.json copy
    build copy --no-sqlite 2>stderr
    expect_text stderr "4grams.json is left from an earlier run"
    [[ -s mine.arpa && -s model/5grams.json && -s copy/4grams.json ]]
}

test_clean_up_leaves_the_files_of_strangers() {
    local file strangers=(notes.txt 4grams.json old.sqlite work/{a.tmp,runs/{0007.0000,x},markers/x}
        work/{input/9.txt,shards/0000.5,fragments/.hidden,results/mine.json})
    cp "$SAMPLE" text.txt
    for file in "${strangers[@]}"; do
        mkdir -p "$(dirname "model/$file")"
        echo "$file" >"model/$file"
    done
    build model --shards 2
    build model --force --order 2
    for file in "${strangers[@]}"; do
        expect_equal "$file" "$(<"model/$file")"
    done
    expect_equal "0000.1 0000.2 0000.5" "$(results_in model/work/shards)"
}

test_a_strangers_file_with_the_name_of_a_work_file_is_not_lost() {
    cp "$SAMPLE" text.txt
    mkdir mine
    echo "my totals" >mine/totals
    echo "my words" >mine/vocabulary
    expect_failure 2 "mine/vocabulary has the name of a work file" \
        build model --work-dir mine --input mine/vocabulary
    expect_equal "my words" "$(<mine/vocabulary)"
    build model --work-dir mine 2>stderr
    expect_text stderr "unknown file totals"
    expect_equal $'my totals\nmy words' "$(cat mine/{totals,vocabulary}.aside-*)"
}

test_an_output_may_not_be_an_input_a_directory_or_another_output() {
    cp "$SAMPLE" text.txt
    expect_failure 2 "is also an input" build model --output text.txt
    expect_failure 2 "is a directory" build model --output model
    expect_failure 2 "two outputs" build model --output model/bigrams.json
    expect_same_file "$SAMPLE" text.txt
}

test_the_finished_files_alone_resume_a_job() {
    local words
    gzip <"$SAMPLE" >text.txt
    build first --stage normalize --no-sqlite
    mkdir -p second/work
    while read -ra words; do
        (cd first/work && cp --parents "${words[@]:1}" ../../second/work)
    done < <(spillgram finished first/work)
    build second --no-sqlite 2>stderr
    expect_equal score "$(<stderr)$(stages_that_ran second)"
}

test_a_rebuild_and_a_resume_pass_the_sanitizers() {
    export SPILLGRAM_BIN=$ROOT/build/sanitized/bin SPILLGRAM_CHUNK_BYTES=2000
    mkdir texts
    iconv -t UTF-16 "$SAMPLE" | gzip >texts/a.gz
    local run=(spillgram --input texts - --encoding UTF-16 --out-dir model --workers 1 --no-sqlite)
    "${run[@]}" --order 4 < <(iconv -t UTF-16 <<<"one more line")
    RANDOM=1
    damage model/work/vocabulary flip
    rm model/.spillgram/manifest
    "${run[@]}" </dev/null
    spillgram status model --json
    spillgram finished model/work
}

test_the_results_of_another_job_stay_and_are_named() {
    spillgram wiki --quiet --input "$ROOT/sample/dump.xml" --out-dir model --stage extract
    cp model/clean.txt text.txt
    build model --no-sqlite 2>stderr
    expect_same_file text.txt model/clean.txt
    expect_text stderr 'model/clean.txt is left from an earlier run'
}

run_tests "$@"
