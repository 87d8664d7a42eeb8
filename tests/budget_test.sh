#!/usr/bin/env bash
# --max-ngrams, --pack-size, and the pack's other flags.
source "$(dirname "${BASH_SOURCE[0]}")/models.sh"

# cut_model [FLAG...]: a model of text.txt. The counts stay in model/ for the next call.
cut_model() {
    build model --tokenizer whitespace --no-tables --no-sqlite "$@"
}

ngrams_in() {
    awk -F = '/^ngram / { sum += $2 } END { print sum }' "$1"
}

least_size_in_stderr() {
    sed -n 's/.*the least that would do is \([0-9]*\).*/\1/p' stderr
}

# The sizes lie on both sides of the number of words, and of where single occurrences are weighed.
test_the_kept_ngrams_and_their_probabilities_are_those_of_the_naive_rules() {
    local setting seed=0 order smoothing words size
    for setting in '2 kn 50 30' '3 mkn 50 400' '4 mkn 50 1500' '5 kn 4 300' '7 mkn 20 500'; do
        read -r order smoothing words size <<<"$setting"
        reference budget prose $((++seed)) 400 "$words" >text.txt
        cut_model --order "$order" --smoothing "$smoothing" --max-ngrams "$size" --arpa cut.arpa
        expect_equal "$size" "$(ngrams_in cut.arpa)"
        reference budget check cut.arpa text.txt "$size" --smoothing "$smoothing"
    done
}

test_cut_offs_and_excluded_words_come_before_the_budget() {
    reference budget prose 1 400 50 >text.txt
    printf 'be\nda\n' >excluded.txt
    cut_model --order 4 --prune 20 20 --max-ngrams 60 --arpa cut.arpa
    reference budget check cut.arpa text.txt 60 --smoothing kn --prune 20
    cut_model --order 4 --prune 0 0 2 --exclude-words excluded.txt --max-ngrams 600 --arpa cut.arpa
    reference budget check cut.arpa text.txt 600 --smoothing kn --prune 0 0 2 --excluded be da
}

test_a_budget_with_room_for_everything_changes_nothing() {
    reference budget prose 2 150 15 >text.txt
    cut_model --order 4 --smoothing mkn --arpa whole.arpa
    cut_model --order 4 --smoothing mkn --arpa cut.arpa --max-ngrams "$(ngrams_in whole.arpa)"
    reference backoff same_scores cut.arpa whole.arpa
    spillgram convert --quiet --model whole.arpa --arpa cut.arpa --max-ngrams 1000000000000
    reference backoff same_scores cut.arpa whole.arpa
}

test_an_arpa_file_is_cut_by_its_expected_counts_and_nearly_as_well_as_its_text() {
    local from_file from_text by_cut_offs size
    reference budget prose 3 1500 30 >text.txt
    reference budget prose 4 500 30 >other.txt
    cut_model --order 4 --smoothing mkn --arpa whole.arpa
    cut_model --order 4 --smoothing mkn --arpa thresholds.arpa --prune 0 12
    size=$(ngrams_in thresholds.arpa)
    cut_model --order 4 --smoothing mkn --arpa text.arpa --max-ngrams "$size"
    spillgram convert --quiet --model whole.arpa --arpa file.arpa --max-ngrams "$size"
    reference budget check file.arpa whole.arpa "$size"
    spillgram convert --quiet --model whole.arpa --arpa large.arpa --max-ngrams 2000
    reference budget check large.arpa whole.arpa 2000
    by_cut_offs=$(reference budget perplexity thresholds.arpa other.txt)
    from_text=$(reference budget perplexity text.arpa other.txt)
    from_file=$(reference budget perplexity file.arpa other.txt)
    ((from_text < by_cut_offs && from_file < by_cut_offs && from_file < from_text * 105 / 100)) ||
        fail "perplexities: $from_text from text, $from_file from a file, $by_cut_offs by cut-offs"
}

test_a_file_that_is_not_normalized_is_cut_to_a_sound_model() {
    local seed
    for seed in 1 2 3; do
        reference backoff foreign "$seed" $((seed * 2 - 1)) >foreign.arpa
        spillgram convert --quiet --model foreign.arpa --arpa cut.arpa --max-ngrams $((seed ** 3 + 5))
        expect_equal $((seed ** 3 + 5)) "$(ngrams_in cut.arpa)"
        reference backoff sound cut.arpa
    done
}

test_a_mixture_keeps_the_ngrams_of_a_small_model_with_a_large_weight() {
    reference budget prose 5 1500 30 >text.txt
    cut_model --arpa large.arpa
    printf 'see you soon\n%.0s' {1..3} >text.txt
    cut_model --arpa small.arpa
    spillgram mix --quiet --model large.arpa small.arpa --weights 1,1 --max-ngrams 90 --arpa cut.arpa
    expect_text cut.arpa $'\tsee you\t'
    expect_equal 90 "$(ngrams_in cut.arpa)"
    reference backoff sound cut.arpa
}

test_the_bytes_depend_on_neither_shards_nor_workers_nor_memory_nor_the_command() {
    local file
    local -a flags=(--max-ngrams 4000 --pack-size 5000 --exclude-words excluded.txt)
    reference random_corpus 6 2500 >text.txt
    echo café >excluded.txt
    build one --order 4 --no-tables --workers 1 --shards 1 "${flags[@]}" --arpa 1.arpa --pack 1.sgm
    build two --order 4 --no-tables --workers 2 --shards 5 --memory 64M "${flags[@]}" \
        --arpa 2.arpa --pack 2.sgm
    spillgram convert --quiet --model one --shards 3 "${flags[@]}" --arpa 3.arpa --pack 3.sgm
    for file in {2,3}.{arpa,sgm}; do
        expect_same_file "1.${file#*.}" "$file"
    done
    spillgram convert --quiet --model 1.arpa --shards 1 --max-ngrams 2000 --arpa 4.arpa
    spillgram convert --quiet --model 1.arpa --shards 4 --max-ngrams 2000 --arpa 5.arpa
    expect_same_file 4.arpa 5.arpa
}

test_another_budget_reruns_only_scoring_and_leaves_no_work_files() {
    cp "$SAMPLE" text.txt
    cut_model --pack-size 1500 --pack cut.sgm
    cut_model --pack-size 1400 --pack cut.sgm
    expect_equal score "$(stages_that_ran model)"
    cut_model --pack-size 1400 --pack cut.sgm
    expect_equal '' "$(stages_that_ran model)"
    expect_equal '' "$(find model/work -type f -path '*/sized/*' -o -type f -path '*/results/*')"
}

test_a_sized_pack_fills_its_size_and_does_not_bound_the_arpa_file() {
    local size layout
    reference random_corpus 7 2500 >text.txt
    cut_model --arpa whole.arpa
    for size in '9000 small' '20001 small' '30000 fast'; do
        read -r size layout <<<"$size"
        cut_model --pack cut.sgm --pack-size "$size" --pack-layout "$layout" --arpa beside.arpa
        (($(wc -c <cut.sgm) <= size && $(wc -c <cut.sgm) > size * 98 / 100)) ||
            fail "$(wc -c <cut.sgm) bytes for $size"
        expect_same_file whole.arpa beside.arpa
    done
    cut_model --pack cut.sgm --pack-size 9000 --pack-bits 3
    expect_equal 3 "$(jq .pack.bits model/report.json)"
    cut_model --pack cut.sgm --pack-size 1G --arpa beside.arpa
    expect_equal "16 $(ngrams_in whole.arpa)" "$(jq -r '"\(.pack.bits) \(.pack.ngrams)"' model/report.json)"
    cut_model --pack whole.sgm --arpa beside.arpa
    expect_same_file whole.arpa beside.arpa
}

test_a_small_pack_keeps_the_words_and_ngrams_of_the_naive_rules() {
    local size
    reference budget prose 8 400 50 >text.txt
    for size in 150 1500; do
        cut_model --order 5 --pack cut.sgm --pack-size 1M --max-ngrams "$size"
        spillgram convert --quiet --model cut.sgm --arpa cut.arpa
        reference budget check cut.arpa text.txt "$size" --smoothing kn --for-pack
    done
}

test_a_size_too_small_is_refused_with_the_least_that_does() {
    local vocabulary least
    cp "$SAMPLE" text.txt
    for vocabulary in --pack-layout={small,fast} --vocab-size=100; do
        expect_failure 1 'too small' cut_model "$vocabulary" --pack cut.sgm --pack-size 1
        least=$(least_size_in_stderr)
        expect_failure 1 "is $least" cut_model "$vocabulary" --pack cut.sgm --pack-size $((least - 1))
        cut_model "$vocabulary" --pack cut.sgm --pack-size "$least"
        expect_equal "$least" "$(wc -c <cut.sgm)"
    done
    expect_equal 103 "$(jq .pack.words model/report.json)"
}

test_words_that_outnumber_the_budget_are_refused_if_chosen_and_else_cut_with_a_warning() {
    reference budget prose 9 200 50 >text.txt
    expect_failure 1 'the words alone are 43' cut_model --vocab-size 40 --max-ngrams 42 --arpa cut.arpa
    expect_failure 1 'the markers alone are 3' cut_model --max-ngrams 2 --arpa cut.arpa
    cut_model --max-ngrams 52 --arpa cut.arpa 2>stderr
    expect_text stderr 'the 53 words do not fit'
    cut_model --max-ngrams 53 --arpa cut.arpa 2>stderr
    expect_text stderr 'more than half'
    expect_text cut.arpa 'ngram 1=53'
}

test_flags_without_their_output_are_refused() {
    cp "$SAMPLE" text.txt
    expect_failure 2 'add --arpa FILE or --pack FILE' cut_model --max-ngrams 10
    expect_failure 2 'add --pack FILE' cut_model --pack-size 1M --arpa model.arpa
    expect_failure 2 'from 2 to 16' cut_model --pack model.sgm --pack-bits 17
    expect_failure 2 'never compressed' cut_model --pack model.sgm.gz
    expect_failure 2 'legacy' cut_model --pack model.sgm --smoothing legacy
}

run_tests "$@"
