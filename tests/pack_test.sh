#!/usr/bin/env bash
# Packs hold the model of the ARPA file, in the format that docs/pack-format.md describes.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/lib.sh"

readonly FIXTURES=$ROOT/tests/fixtures/pack-1

read_pack() {
    python3 "$ROOT/tests/reference/read_pack.py" "$@"
}

# 6,000 words, of which "the" is followed by so many that its list has samples.
write_text() {
    awk 'BEGIN {
        for (i = 1; i <= 6000; i++) {
            x = (x * 1103 + 12345) % 65521
            word = x % 3 ? "" : "the"
            for (n = x % (x % 7 ? 900 : 9) + 1; x % 3 && n; n = int(n / 20)) word = word sprintf("%c", 97 + n % 20)
            printf "%s%s", word, x % 13 ? " " : "\n"
        }
    }' >text.txt
}

test_a_reader_written_from_the_docs_finds_the_arpa_files_model() {
    local order layout bits tolerance
    write_text
    while read -r order layout bits tolerance; do
        spillgram --quiet --input text.txt --out-dir "model$order" --order "$order" --no-tables \
            --no-sqlite --arpa model.arpa --pack model.sgm --pack-layout "$layout" --pack-bits "$bits"
        read_pack model.sgm model.arpa "$tolerance"
    done <<'END'
3 small 16 0.00011
3 fast 16 0.00011
10 small 7 0.05
10 fast 11 0.001
END
    expect_failure 1 AssertionError read_pack "$FIXTURES/small.sgm" model.arpa 1
}

test_the_fixtures_keep_their_words_and_numbers() {
    local layout
    for layout in small fast; do
        read_pack "$FIXTURES/$layout.sgm" "$FIXTURES/model.arpa" 0.00011
        read_pack "$FIXTURES/$layout.sgm" >words
        expect_text words 'london London free'
        expect_text words 'élodie Élodie free'
        expect_text words 'bbc BBC free'
        expect_text words 'darn darn barred'
    done
}

test_the_library_answers_from_the_fixtures_as_from_their_arpa_file() {
    local layout
    spillgram prob --model "$FIXTURES/model.arpa" --tokenizer words --json <"$FIXTURES/text.txt" >expected
    for layout in small fast; do
        spillgram prob --model "$FIXTURES/$layout.sgm" --json <"$FIXTURES/text.txt" >actual
        expect_equal true "$(jq -n --slurpfile a expected --slurpfile b actual '
            [[$a[].words[].log10], [$b[].words[].log10]] | transpose |
            length > 50 and all(.[0] - .[1] | fabs < 0.0004)')"
    done
}

run_tests "$@"
