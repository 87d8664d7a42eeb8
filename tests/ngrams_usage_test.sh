#!/usr/bin/env bash
# The n-gram job's flags, its messages for bad input, and what each change reruns.
source "$(dirname "${BASH_SOURCE[0]}")/models.sh"

test_a_wrong_flag_or_value_is_named_and_creates_nothing() {
    local cause flags
    cp "$SAMPLE" text.txt
    while IFS='|' read -r cause flags; do
        # shellcheck disable=SC2086 # several flags
        expect_failure 2 "$cause" build model $flags
        expect_equal 1 "$(wc -l <stderr)"
    done <<'END'
--order|--order 11
--no-tables|--no-tables --max-size 1M
--order 6|--order 6 --arpa model.arpa --output trigrams.json
--order|--order three
--discount|--discount 0
--discount|--discount 1.01
--discount|--discount 0,5
--max-followers|--max-followers 0
--tokenizer|--tokenizer bpe
--smoothing kn|--smoothing mkn --discount 0.5
--legacy|--legacy --smoothing kn
--smoothing kn|--legacy --arpa model.arpa
--tokenizer words|--tokenizer legacy --arpa model.arpa
--combined|--max-words 10
--locale|--combined en.combined --locale en,version=9
--max-size|--max-size 3
--frobnicate|--frobnicate
END
    [[ ! -e model ]]
}

test_text_with_no_words_is_an_error_that_keeps_the_earlier_model() {
    local text
    cp "$SAMPLE" text.txt
    build model
    cp -r model before
    for text in '' $'\n\n' '... 123 -- 4.5 ?'; do
        printf '%s' "$text" >text.txt
        expect_failure 1 "no words" build model
        expect_same_results before model
    done
}

test_one_sentence_gives_a_valid_model() {
    printf 'Hello world' >text.txt
    build_and_check --min-ngram-count 1 --min-bigram-count 1 --arpa model.arpa
    build whole
    expect_equal '{}{}{}' "$(cat whole/{trigrams,bigrams,bigrams_support}.json)"
    expect_equal 1 "$(sqlite3 whole/counts.sqlite "SELECT count FROM bigrams WHERE ctx = 'hello'")"
}

test_a_command_line_of_the_original_works_with_legacy_added() {
    cp "$SAMPLE" text.txt
    build expected --legacy --max-followers 4
    spillgram --legacy --input text.txt --output assets/tri.json --output-bigrams=assets/bi.json \
        --output-bigrams-support assets/support.json --order 3 --workers 3 --spill-entries 2000000 \
        --discount .750 --max-followers 4 --min-ngram-count 3 --min-bigram-count 2 --stage all \
        --force --keep-runs
    expect_same_file expected/trigrams.json assets/tri.json
    expect_same_file expected/bigrams.json assets/bi.json
    expect_same_file expected/bigrams_support.json assets/support.json
    [[ -f assets/tri.json.work/counts.sqlite ]]
}

test_each_stage_can_be_run_in_turn() {
    local stage
    cp "$SAMPLE" text.txt
    for stage in split count reconcile normalize score; do
        build model --stage "$stage"
        expect_equal "$stage" "$(stages_that_ran model)"
    done
    build whole
    expect_same_results whole model
}

test_a_changed_flag_reruns_only_what_depends_on_it() {
    cp "$SAMPLE" text.txt
    build model
    build model --max-followers 3 --min-ngram-count 2 --case usual
    expect_equal score "$(stages_that_ran model)"
    build model --smoothing mkn 2>/dev/null
    expect_equal "normalize score" "$(stages_that_ran model)"
    build model --order 2
    expect_equal "count reconcile normalize score" "$(stages_that_ran model)"
    [[ ! -e model/trigrams.json ]]
}

test_the_id_covers_the_counts_and_the_settings_and_nothing_else() {
    local name ids
    echo 'dog bites man' >text.txt
    build first
    build sharded --shards 3 --spill-entries 2 --max-followers 1
    build discounted --discount 0.5
    build modified --smoothing mkn 2>/dev/null
    build split --tokenizer whitespace
    echo 'man bites dog' >text.txt
    build turned
    expect_equal "$(jq .model_id first/model.json)" "$(jq .model_id sharded/model.json)"
    ids=$(jq .model_id {first,discounted,modified,split,turned}/model.json | sort -u | wc -l)
    expect_equal 5 "$ids"
    for name in turned/counts.sqlite discounted/normalized.sqlite; do
        cp -r first "mixed-${name%/*}"
        cp "$name" "mixed-${name%/*}"
        expect_failure 1 "${name#*/}" spillgram prob --model "mixed-${name%/*}" dog
    done
}

test_no_tables_leaves_out_only_the_tables() {
    cp "$SAMPLE" text.txt
    build whole
    build model --no-tables
    rm whole/{trigrams,bigrams,bigrams_support}.json
    expect_same_results whole model
}

test_a_bad_source_date_epoch_fails_before_any_work() {
    cp "$SAMPLE" text.txt
    SOURCE_DATE_EPOCH=yesterday expect_failure 2 SOURCE_DATE_EPOCH build model --combined en.combined
    [[ ! -e model ]]
}

test_invalid_bytes_get_one_warning_with_their_line_in_a_file_of_many_chunks() {
    awk 'BEGIN { for (i = 1; i <= 400000; i++) print i == 333333 || i == 390000 ? "caf\351 noir" : "one more line of text" }' >text.txt
    build model --workers 2 --no-sqlite 2>stderr
    expect_equal 1 "$(wc -l <stderr)"
    expect_text stderr "2 invalid UTF-8 bytes, the first on line 333333 of text.txt"
}

test_a_vocabulary_too_big_for_the_memory_is_refused_and_resumes_with_more() {
    seq 1500000 | tr 0-9 a-j >text.txt
    expect_failure 1 "raise --memory" build model --order 5 --memory 64M --workers 1 --no-sqlite
    build model --order 5 --no-sqlite
    expect_equal "reconcile normalize score" "$(stages_that_ran model)"
}

test_many_shards_in_little_memory_are_not_blamed_on_a_small_vocabulary() {
    echo 'one two three' >text.txt
    expect_failure 1 "lower --shards" build model --order 10 --shards 96 --memory 32M --arpa model.arpa
    expect_no_text stderr vocabulary
}

test_every_program_explains_itself_with_an_example() {
    local program
    for program in "$BIN"/*; do
        "$program" --help >usage.txt
        expect_text usage.txt "example"
    done
}

run_tests "$@"
