#!/usr/bin/env bash
# The tokenizers beside their naive reference. Cases written by hand are in unit/text_rules_test.c.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/lib.sh"

tokenize() {
    "$TOOLS/tokenize" --input "$@"
}

messy_text() {
    python3 "$ROOT/tests/tools/messy_text.py" "$@"
}

# expect_reference_tokens FILE TOKENIZER...
expect_reference_tokens() {
    local file=$1 kind
    for kind in "${@:2}"; do
        python3 "$ROOT/tests/reference/tokenizers.py" "$kind" "$file" >expected
        [[ -s expected ]]
        tokenize "$file" --tokenizer "$kind" >fast.txt
        SPILLGRAM_CPU=plain tokenize "$file" --tokenizer "$kind" --budget 2M --capacity 4096 >plain.txt
        diff -a expected fast.txt
        diff -a expected plain.txt
        tokenize "$file" --tokenizer "$kind" --library >library.txt
        diff -a expected library.txt
    done
}

expect_total() {
    tokenize "$1" --totals "${@:3}" >totals
    grep -qx "$2" totals || fail "expected '$2' among: $(<totals)"
}

# repeat TEXT COUNT
repeat() {
    head -n "$2" <(yes -- "$1") | tr -d '\n'
}

test_random_text_gives_the_reference_tokens() {
    local seed
    for seed in 1 2 3; do
        messy_text mixed "$seed"
    done >text
    expect_reference_tokens text words whitespace legacy words-1 whitespace-1
}

test_random_text_gives_the_reference_tokens_under_every_kind_of_locale() {
    messy_text mixed 4 >text
    expect_reference_tokens text words-2,emoji words-2,locale={en,tr,de,it,nl,el,hi,hy,fa,ro,uk}
}

test_every_character_gives_the_reference_tokens() {
    messy_text characters >text
    expect_reference_tokens text words words-1 whitespace legacy
}

test_real_text_gives_the_reference_tokens() {
    need_shared_data
    head -c 500000 <(xz -dc "$SHARED/data/text/english-heldout.txt.xz") >text
    expect_reference_tokens text words whitespace legacy
}

test_nfd_and_curly_apostrophes_change_no_word_and_no_spelling() {
    messy_text valid 5 >composed
    messy_text nfd 5 >decomposed
    diff -a <(tokenize composed) <(tokenize decomposed)
    diff -a <(tokenize composed --spellings) <(tokenize decomposed --spellings)
}

test_a_table_that_fills_in_the_middle_of_a_field_loses_nothing() {
    seq 50000 | tr '0-9\n' 'a-j/' >text
    expect_total text 'full_tables [1-9]' --budget 2M
    expect_reference_tokens text words
    seq 50000 | tr '0-9\n' 'a-j\v' >text
    expect_total text 'full_tables [1-9]' --budget 2M --tokenizer legacy
    expect_reference_tokens text legacy
    seq -f '%0100.0f' 20000 >text
    expect_total text 'full_tables [1-9]' --budget 2M --tokenizer whitespace
    expect_reference_tokens text whitespace
}

test_numbers_and_addresses_take_no_room_in_the_table() {
    seq -f 'call %.0f or @name' 50000 >text
    expect_total text 'spellings 2'
}

# Quadratic work on any of these would take hours.
test_a_million_of_anything_is_read_in_one_pass() {
    local case piece tokens
    for case in '. 3' '@ 3' '_ 3' ') 3' '@_ 3' '.) 3' $'\xcc\x81 3' $'\xc2\xad 3' \
        $'\xe2\x80\x8d 3' 'a 4' $'a\xcc\x81 4' "a' 4" 'a@ 4' '#a 4' 'www. 4' 'a://( 4' \
        '1, 4' 'a. 1000003' 'a_ 1000003' 'a- 1000003'; do
        read -r piece tokens <<<"$case"
        { printf 'word ' && repeat "$piece" 1000000; } >text
        expect_total text "tokens $tokens"
    done
}

test_a_word_survives_any_number_of_soft_hyphens() {
    { printf co && repeat $'\xc2\xad' 100000 && printf 'op coop'; } >text
    expect_equal '<s> coop coop </s>' "$(tokenize text)"
}

test_whitespace_takes_words_up_to_its_limit_and_names_a_longer_one() {
    repeat x 65535 >text
    expect_equal "<s> $(<text) </s>" "$(tokenize text --tokenizer whitespace)"
    printf x >>text
    expect_failure 1 "text: the word 'xxxx" tokenize text --tokenizer whitespace
    expect_text stderr 'has 65536 bytes, and the limit is 65535'
}

test_a_bom_is_dropped_except_under_legacy_where_it_spoils_a_word() {
    printf '\xef\xbb\xbfone two' >text
    expect_equal '<s> one two </s>' "$(tokenize text)"
    expect_equal '<s> one two </s>' "$(tokenize text --tokenizer whitespace)"
    expect_equal 'two' "$(tokenize text --tokenizer legacy)"
}

test_utf16_is_refused_with_its_cause_except_under_legacy() {
    local kind
    echo 'some words' | iconv -t UTF-16 >marked.txt
    echo 'some words' | iconv -t UTF-16BE >bare.txt
    for kind in words whitespace; do
        expect_failure 1 'marked.txt is not UTF-8 text: it starts with a UTF-16' \
            tokenize marked.txt --tokenizer "$kind"
        expect_failure 1 'NUL bytes' tokenize bare.txt --tokenizer "$kind"
        expect_text stderr --encoding
    done
    expect_total marked.txt 'tokens 0' --tokenizer legacy
}

test_a_tenth_of_bad_bytes_is_taken_and_more_is_refused() {
    printf 'caf\xe9 is ok' >text
    expect_equal '<s> <skip> is ok </s>' "$(tokenize text)"
    printf 'caf\xe9 is o' >text
    expect_failure 1 'invalid bytes' tokenize text
}

test_only_the_first_megabyte_is_judged() {
    { repeat 'a ' 524288 && head -c 1000000 /dev/zero; } >text
    expect_total text 'tokens 524290'
}

run_tests "$@"
