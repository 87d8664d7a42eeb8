#!/usr/bin/env bash
# `spillgram mix`.
source "$(dirname "${BASH_SOURCE[0]}")/shaping.sh"

build_two_models() {
    backoff prose 1 120 abcdefghij >books.txt
    backoff prose 2 60 jkdlam >chat.txt
    build_arpa books --order 4
    build_arpa chat --order 2 --smoothing mkn 2>/dev/null
}

test_models_of_different_orders_words_and_forms_are_interpolated() {
    build_two_models
    expect_equal 0.25,0.75 "$(mix --model books --model chat.arpa --weights 1,3 --arpa mixed.arpa)"
    backoff mixed mixed.arpa 0.25,0.75 books.arpa chat.arpa
    backoff prose 3 90 zyab >news.txt
    build_arpa news --order 6 --prune 0 0 1
    expect_equal '{"weights":[0.2,0.3,0.5]}' \
        "$(mix --model chat news.arpa books.arpa --weights .2,.3,.5 --shards 3 --json --arpa mixed.arpa)"
    backoff mixed mixed.arpa 0.2,0.3,0.5 chat.arpa news.arpa books.arpa
}

test_a_model_mixed_with_itself_or_with_no_weight_is_unchanged() {
    build_two_models
    mix --model books --model books.arpa --weights 0.4,0.6 --arpa same.arpa
    backoff same_scores same.arpa books.arpa
    mix --model books --model chat --weights 0,1 --arpa same.arpa
    backoff same_scores same.arpa chat.arpa
}

test_tuning_finds_the_best_weights_and_they_give_the_same_model_again() {
    build_two_models
    { backoff prose 7 20 abcdefghijx && backoff prose 8 40 jkdlamy; } >dev.txt
    mix --model books --model chat --tune dev.txt --json --arpa tuned.arpa >found.json
    backoff tuned "$(jq '.weights[0]' found.json)" dev.txt books.arpa chat.arpa
    expect_equal "$(tr ' ' '\n' <dev.txt | grep -c '[xy]')" "$(jq .unknown found.json)"
    mix --model books --model chat --weights "$(gzip <dev.txt | mix --model books --model chat --tune -)" \
        --shards 2 --arpa - 2>weights | cmp - tuned.arpa
    expect_equal "$(jq -r '.weights | join(",")' found.json)" "$(tail -n 1 weights)"
    iconv -t UTF-16 dev.txt >wide.txt
    mix --model books --model chat --tune wide.txt --encoding UTF-16 --json | cmp - found.json
    echo '{"text": 1}' | expect_failure 1 'standard input, line 1' \
        mix --model books --model chat --tune - --input-format jsonl
}

test_a_mixture_is_closed_pruned_and_listed() {
    build_two_models
    echo d >excluded
    mix --model books --model chat --weights 1,9 --vocab-size 4 --exclude-words excluded \
        --arpa mixed.arpa --combined mixed.combined
    expect_equal '</s> <s> <unk> a j k' "$(words_of mixed.arpa)"
    expect_equal 'j k a' "$(sed -n 's/^ word=\(.*\),.*/\1/p' mixed.combined | paste -s -d ' ')"
    backoff sound mixed.arpa
    mix --model books --model chat --weights 1,1 --max-ngrams 90 --arpa mixed.arpa
    (($(grep -c $'\t' mixed.arpa) <= 90))
    backoff sound mixed.arpa
}

test_new_weights_reuse_the_imported_models() {
    build_two_models
    mix --model books --model chat.arpa --weights 1,1 --out-dir job --arpa mixed.arpa
    mix --model books --model chat.arpa --weights 1,4 --out-dir job --arpa mixed.arpa
    expect_equal score "$(stages_that_ran job)"
    backoff mixed mixed.arpa 0.2,0.8 books.arpa chat.arpa
    cp books.arpa chat.arpa
    mix --model books --model chat.arpa --weights 1,4 --out-dir job --arpa mixed.arpa
    backoff same_scores mixed.arpa books.arpa
}

test_bad_weights_texts_and_tokenizers_are_named() {
    local -a both=(mix --model books --model chat --arpa mixed.arpa)
    build_two_models
    expect_failure 2 'cannot be negative' "${both[@]}" --weights -0.5,1.5
    expect_failure 2 'does not match the number of models' "${both[@]}" --weights 0.2,0.3,0.5
    expect_failure 2 'all 0' "${both[@]}" --weights 0,0
    expect_failure 2 "not 'half'" "${both[@]}" --weights half,half
    expect_failure 2 'not both' "${both[@]}" --weights 1,1 --tune books.txt
    expect_failure 2 'give the weights' "${both[@]}"
    expect_failure 2 'at least two' mix --model books --weights 1
    printf '\n \n' >blank.txt
    expect_failure 1 'blank.txt is empty' "${both[@]}" --tune blank.txt
    echo 'other words' >other.txt
    expect_failure 1 'no model knows' "${both[@]}" --tune other.txt
    spillgram --quiet --input chat.txt --out-dir chat
    expect_failure 1 'different tokenizers' "${both[@]}" --weights 1,1
    [[ ! -e mixed.arpa ]]
}

run_tests "$@"
