#!/usr/bin/env bash
# Models and work directories that a release wrote still open, and give right results. Work files
# of version 1 may hold wrong counts, so their tasks run again.
source "$(dirname "${BASH_SOURCE[0]}")/models.sh"

readonly ALL_STAGES='split count reconcile normalize score'

use_fixtures() {
    cp -r "$ROOT/tests/fixtures/format-${1:-1}/." .
}

test_a_stored_model_answers_every_query_without_its_work_directory() {
    use_fixtures
    rm -r model/work
    reference queries "$BIN" model text.txt databases tables predict prob mnemonic eval
}

test_a_stored_model_has_a_status_and_a_report() {
    use_fixtures
    expect_equal 'done' "$(spillgram status model --json | jq -r .state)"
    spillgram report model
    expect_text model/report.html text.txt
}

test_a_stored_model_is_counted_once_more_and_then_only_scored() {
    use_fixtures
    build model
    expect_equal "$ALL_STAGES" "$(stages_that_ran model)"
    build model --max-followers 2
    expect_equal score "$(stages_that_ran model)"
    reference check_model text.txt model --max-followers 2
}

test_a_half_finished_model_is_finished_from_its_text() {
    use_fixtures
    build counted
    expect_equal "$ALL_STAGES" "$(stages_that_ran counted)"
    reference check_model text.txt counted
}

test_an_extracted_dump_is_finished_from_the_dump() {
    use_fixtures
    local every_context=(--min-ngram-count 1 --min-bigram-count 1)
    spillgram wiki --quiet --input dump.xml --out-dir extracted "${every_context[@]}"
    expect_equal "extract $ALL_STAGES" "$(stages_that_ran extracted)"
    reference check_model extracted/clean.txt extracted "${every_context[@]}"
}

test_half_finished_stats_are_finished_from_their_rows() {
    use_fixtures
    spillgram stats --quiet --input rows.txt --out-dir tallied >result
    expect_equal '{Lima=19.0/19.0/19.0, Oslo=-3.5/0.3/4.0}' "$(<result)"
    expect_equal 'split count merge' "$(stages_that_ran tallied)"
}

test_a_stored_model_of_the_second_rules_answers_and_is_only_scored_again() {
    use_fixtures 2
    local flags=(--min-word-count 2 --locale fr --case keep)
    build fresh "${flags[@]}"
    expect_equal "$(spillgram eval --model fresh --input text.txt)" "$(spillgram eval --model model --input text.txt)"
    build model "${flags[@]}" --max-followers 2
    expect_equal score "$(stages_that_ran model)"
    build fresh "${flags[@]}" --max-followers 2
    expect_same_file fresh/trigrams.json model/trigrams.json
}

test_a_half_finished_model_in_parts_is_finished_without_counting() {
    use_fixtures 2
    build reconciled --no-sqlite --workers 1
    expect_equal 'normalize score' "$(stages_that_ran reconciled)"
    expect_text reconciled/report.json assemble-3-3
    reference check_model text.txt reconciled
}

run_tests "$@"
