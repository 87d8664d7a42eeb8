#!/usr/bin/env bash
# The databases and the queries against tests/reference/queries.py, on seeded random text.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

reference() {
    python3 -B "$ROOT/tests/reference/queries.py" "$@"
}

# build_random SEED FLAG...
build_random() {
    reference corpus "$1" 800 >corpus.txt
    spillgram --quiet --input corpus.txt --out-dir model "${@:2}"
}

check() {
    reference "$BIN" model corpus.txt "$@"
}

test_the_default_model_answers_as_the_reference_does() {
    build_random 1
    check databases tables predict prob mnemonic eval score learn
}

test_a_closed_vocabulary_with_words_that_the_text_lacks() {
    { reference corpus 7 60 | tr ' ' '\n' | grep -x '[a-h]*' && echo xa xb bb{a,b}ha; } |
        tr ' ' '\n' | sort -u >listed.txt
    build_random 6 --vocab listed.txt --smoothing mkn
    LISTED=listed.txt check tables predict prob mnemonic eval score
}

test_an_arpa_file_answers_by_its_own_numbers() {
    build_random 7 --order 4 --smoothing mkn --prune 0 0 1 --no-sqlite --no-tables --arpa model.arpa
    xz -0 -k model.arpa
    reference "$BIN" model.arpa.xz model.arpa predict prob mnemonic eval score
}

# The reference reads the pack's rounded numbers from its ARPA file.
test_a_pack_answers_and_learns_as_the_reference_does() {
    build_random 8 --order 6 --vocab-size 150 --pack model.sgm
    # The pack's own numbers, which convert would first adjust to sum to 1.
    "$BIN/import-model" --model model.sgm --output rounded
    "$BIN/export-described-arpa" --description rounded --output model.arpa
    reference "$BIN" model.sgm model.arpa predict prob mnemonic eval score history learn
}

test_order_5_with_estimated_discounts_and_excluded_words() {
    printf '%s\n' BAD d ca unheard >excluded.txt
    build_random 2 --order 5 --smoothing mkn --shards 3 --exclude-words excluded.txt \
        --max-followers 4 --min-bigram-count 5 --min-ngram-count 2
    check tables prob mnemonic eval
    spillgram --quiet --input corpus.txt --out-dir model --order 5 --smoothing mkn --shards 3
    check databases predict
}

test_order_2_of_tokenized_text() {
    printf '%s\n' a e h >excluded.txt
    build_random 3 --order 2 --tokenizer whitespace --discount 1 --exclude-words excluded.txt
    check databases tables predict prob mnemonic eval
}

test_order_4_without_sentence_markers() {
    build_random 4 --order 4 --tokenizer legacy --discount 0.5
    check databases tables predict prob mnemonic eval
}

test_a_legacy_model_predicts_as_its_tables_do_and_scores_as_kneser_ney() {
    build_random 5 --legacy --max-followers 5
    check databases tables prob mnemonic
}

test_accuracy_equals_that_of_the_shared_tool() {
    need_shared_data
    xz -dc "$SHARED/data/text/english-heldout.txt.xz" | grep -E "^[A-Za-z ,.]+$" >plain.txt
    sed -n '1~2p' plain.txt >train.txt
    sed -n '2~2p; 200q' plain.txt >unseen.txt
    spillgram --quiet --input train.txt --out-dir model --tokenizer words-1
    "$SHARED/tools/next-word-accuracy" model unseen.txt --json >theirs.json
    spillgram eval --model model --input unseen.txt --json >ours.json
    jq -es '.[0].trials > 500 and .[0].trials == .[1].trials and
        (.[0].top1 - .[1].top1_percent | fabs) < 1e-6 and
        (.[0].top3 - .[1].top3_percent | fabs) < 1e-6' theirs.json ours.json
}

run_tests "$@"
