#!/usr/bin/env bash
# The tables against hand calculations, naive references and the original's checksums.
source "$(dirname "${BASH_SOURCE[0]}")/models.sh"

# By hand: the continuation counts are a 1, b 1, c 1 and </s> 2, and five words can be predicted, so
# p(b) = 0.25/5 + 0.6/5 = 0.17. After a: p(b) = 1.25/3 + 0.5 * 0.17, p(c) = 0.25/3 + 0.085 and
# p(a) = 0.085. After <s>: p(a) = 2.25/3 + 0.25 * 0.17 and p(b) = p(c) = 0.0425.
test_a_tiny_text_gives_the_scores_worked_out_by_hand() {
    printf 'a b\na b\na c\n' >text.txt
    build model --order 2
    expect_equal \
        '{"<s>":[["a",1.0],["b",0.0536],["c",0.0536]],"a":[["b",1.0],["c",0.3355],["a",0.1694]]}' \
        "$(<model/bigrams.json)"
    expect_equal '{"<s>":3,"a":3}' "$(<model/bigrams_support.json)"
}

test_the_default_equals_the_naive_model_on_random_texts() {
    local seed
    for seed in 1 2 3 4; do
        reference random_corpus "$seed" 200 >text.txt
        build_and_check --counts-tsv
    done
}

test_every_order_and_smoothing_equals_the_naive_model() {
    local order smoothing
    for order in 2 4 5; do
        for smoothing in kn mkn; do
            reference random_corpus "$order" 120 >text.txt
            build_and_check --order "$order" --smoothing "$smoothing" --min-ngram-count 2 \
                --counts-tsv --arpa model.arpa
        done
    done
}

test_the_scoring_flags_equal_the_naive_model() {
    reference random_corpus 6 300 >text.txt
    build_and_check --discount 1 --max-followers 1 --min-ngram-count 0 --min-bigram-count 0
    build_and_check --discount 0.3 --max-followers 70 --min-ngram-count 2 --min-bigram-count 30
    build_and_check --max-followers 1000000
}

test_the_other_tokenizers_equal_the_naive_model_on_dirty_text() {
    reference random_corpus 7 200 dirty >text.txt
    build_and_check --tokenizer whitespace --smoothing mkn --counts-tsv --arpa model.arpa
    build_and_check --tokenizer legacy --counts-tsv
}

test_legacy_gives_the_bytes_of_the_naive_legacy_rules() {
    local seed=10 discount followers ngram bigram file
    while read -r discount followers ngram bigram; do
        reference random_corpus $((++seed)) 400 dirty >text.txt
        reference legacy_tables text.txt "expected$seed" "$discount" "$followers" "$ngram" "$bigram"
        build "model$seed" --legacy --discount "$discount" --max-followers "$followers" \
            --min-ngram-count "$ngram" --min-bigram-count "$bigram" --spill-entries 500
        for file in trigrams.json bigrams.json bigrams_support.json; do
            expect_same_file "expected$seed/$file" "model$seed/$file"
        done
    done <<<$'0.75 10 3 2\n1 2 1 9\n0.1 100 0 0\n0.5 1 2 1'
}

test_legacy_gives_the_checksums_of_the_original_on_real_text() {
    need_shared_data
    spillgram --quiet --input "$SHARED/data/text/english-250mb.txt.xz" --out-dir . --legacy --no-sqlite
    sha256sum --check --quiet <<'END'
d1ed51173137df387f074b37a77218490fff93481b2a25fea1790e7b12054eb9  bigrams.json
a0afb6cc05bd9ddd4439fa35e7da5ccc33190b2a53e0561d54fc4d3fadf4c41a  bigrams_support.json
a837327148260b9cca475b7736f2caab6b86b7786e29b5308d3991f0f970aacb  trigrams.json
END
}

build_everything() {
    build "$@" --order 4 --counts-tsv --arpa "$1/model.arpa" --combined "$1/en.combined" \
        --max-size 40K --case usual
}

test_no_result_depends_on_workers_shards_memory_spills_or_the_cpu() {
    reference random_corpus 20 2000 >text.txt
    build_everything plain
    build_everything sharded --workers 2 --shards 7 --spill-entries 5000
    SPILLGRAM_CPU=plain build_everything spilled --workers 1 --memory 64M --spill-entries 37
    expect_same_results plain sharded
    expect_same_results plain spilled
}

test_run_files_grow_with_the_chunks_and_not_with_the_shards() {
    reference random_corpus 23 300 >text.txt
    build whole
    SPILLGRAM_CHUNK_BYTES=2000 build many --shards 9 --keep-runs --spill-entries 100
    local chunks
    chunks=$(jq '[.tasks[] | select(.name | startswith("count-"))] | length' many/report.json)
    ((chunks > 3)) || fail "too few chunks to test this"
    expect_equal $((2 * chunks + 1)) "$(find many/work/runs -type f | wc -l)"
    expect_same_results whole many
}

test_a_thousand_runs_merge_with_64_descriptors() {
    reference random_corpus 21 1500 >text.txt
    build whole
    (ulimit -n 64 && build spilled --spill-entries 10 --shards 2)
    (($(jq .totals.runs spilled/report.json) >= 1000)) || fail "too few runs to test this"
    expect_same_results whole spilled
}

# expect_exact_counts ORDER [FLAG...]: of the highest order in text.txt, against awk's.
expect_exact_counts() {
    local order=$1
    rm -rf model
    build model --order "$order" --tokenizer whitespace --counts-tsv --no-sqlite --workers 1 "${@:2}"
    awk -v order="$order" '{
        $0 = "<s> " $0 " </s>"
        for (i = 1; i + order - 1 <= NF; i++) {
            gram = $i
            for (j = 1; j < order; j++) gram = gram " " $(i + j)
            print gram
        }
    }' text.txt | LC_ALL=C sort | uniq -c | awk '{ n = $1; sub(/^ *[0-9]+ /, ""); print $0 "\t" n }' >expected.tsv
    expect_same_file expected.tsv "model/${order}grams.tsv"
}

# 300,000 words take 19 bits each, so the keys of order 5 are wider than 64 bits. They also fill
# the table of spellings many times over, in the middle of one long sentence.
test_a_big_vocabulary_in_one_line_is_counted_exactly_in_little_memory() {
    seq 300000 | tr '0-9\n' 'a-j ' >words.txt
    cat words.txt words.txt >text.txt
    expect_exact_counts 5 --memory 96M
}

# The loops choose 64-bit or 128-bit keys by the bits of a word's id, each at its own width.
test_counts_are_exact_wherever_keys_outgrow_64_bits() {
    local case order bits
    for case in 10:{5..7} 10:13 7:{8..11} 5:{12..17} 4:{15..19}; do
        order=${case%:*} bits=${case#*:}
        seq $((9 << bits - 4)) | tr 0-9 a-j | paste -d ' ' - - - - - - - - | sed 's/ *$//' >text.txt
        expect_exact_counts "$order" --memory 2G
        expect_equal 1 "$(jq .totals.runs model/report.json)"
    done
}

test_the_sanitizers_find_nothing_in_any_stage() {
    reference random_corpus 22 600 dirty >text.txt
    echo "don't" >excluded.txt
    build_everything plain --exclude-words excluded.txt
    SPILLGRAM_BIN=$ROOT/build/sanitized/bin build_everything sanitized --exclude-words excluded.txt \
        --shards 2 --spill-entries 50
    expect_same_results plain sanitized
    SPILLGRAM_BIN=$ROOT/build/sanitized/bin build legacy --legacy --max-followers 80
}

# A context with more than four followers for each place in its list is ranked in another way.
test_lists_are_exact_on_both_sides_of_many_followers() {
    local followers word
    for followers in 7 8 9 10; do
        for word in $(seq "$followers" | tr 0-9 a-j); do
            printf 'x%s y %s\n' "$(tr 0-9 a-j <<<"$followers")" "$word"
            [[ $word != [ch] ]] || printf '%s y %s\n' p "$word" q "$word" r "$word"
        done
    done >text.txt
    build_and_check --max-followers 2
    echo c >list.txt
    build_and_check --max-followers 2 --smoothing mkn --exclude-words list.txt
}

run_tests "$@"
