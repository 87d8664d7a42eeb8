#!/usr/bin/env bash
# Orders above 5, and probabilities on both sides of every width at which keys change their form.
source "$(dirname "${BASH_SOURCE[0]}")/models.sh"

# filler COUNT: so many distinct words. Most sort before those of spread_text, whose ids thus have
# their top bit set.
filler() {
    seq "$1" | tr 0-9 a-j | sed 's/^/m/'
}

# Few words from both ends of the alphabet, so that long contexts repeat and differ in high bits.
spread_text() {
    awk -v seed="$1" 'BEGIN {
        srand(seed)
        split("a b y z z z", words)
        for (line = 0; line < 25; line++)
            for (left = 1 + int(rand() * 14); left >= 0; left--)
                printf "%s", left ? words[1 + int(rand() * 6)] " " : "\n"
    }'
}

# check_width ORDER BITS [FLAG...]: with the fewest words whose ids take so many bits.
check_width() {
    local order=$1 bits=$2
    local -a flags=(--order "$order" --tokenizer whitespace --vocab list.txt --arpa model.arpa
        --smoothing mkn --min-ngram-count 1 "${@:3}")
    spread_text "$order$bits" >text.txt
    { printf '%s\n' a b y z && filler $(((1 << bits - 1) - 6)); } >list.txt
    rm -rf model
    build model --workers 1 "${flags[@]}" 2>/dev/null
    reference check_model text.txt model "${flags[@]}"
}

test_orders_6_to_10_equal_the_naive_model() {
    local order
    for order in 6 8 10; do
        reference random_corpus "$order" 80 >text.txt
        build_and_check --order "$order" --smoothing mkn --counts-tsv --arpa model.arpa
        [[ ! -e model/bigrams.json && -s model/model.json ]]
    done
}

# A key of ORDER - 1 words changes its form at 57 bits (merging) and at 63 (all else). A model also
# holds each lower order, so order 10 crosses these with 9, 8, 7, 6 and 5 words.
test_probabilities_are_exact_on_both_sides_of_each_key_width() {
    local bits
    for bits in {6..13}; do
        check_width 10 "$bits" --counts-tsv
    done
    [[ -z ${THOROUGH-} ]] || check_width 7 20
}

test_tables_and_databases_are_exact_on_both_sides_of_each_key_width() {
    local case cases=(5:{14..17})
    [[ -z ${THOROUGH-} ]] || cases+=(4:{18..22})
    for case in "${cases[@]}"; do
        check_width "${case%:*}" "${case#*:}"
    done
}

test_each_order_holds_its_stated_vocabulary_and_refuses_one_word_more() {
    local -a flags=(--order 10 --tokenizer whitespace --arpa model.arpa)
    filler 8188 | paste -d ' ' - - - - - - - - - - - - >text.txt
    build model "${flags[@]}"
    expect_text model.arpa 'ngram 1=8191'
    echo one-more >>text.txt
    expect_failure 1 '--order 10 holds at most 8191' build model "${flags[@]}"
    expect_failure 1 '--order 10 holds at most 8191' build model "${flags[@]}" --spill-entries 500
    filler 20000 >>text.txt
    build model "${flags[@]}" --vocab-size 8187
}

run_tests "$@"
