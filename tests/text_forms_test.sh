#!/usr/bin/env bash
# Text and word lists as people save them, through the whole pipeline.
# shellcheck source=tests/models.sh
source "$(dirname "$0")/models.sh"

# count DIRECTORY [FLAG...]
count() {
    build "$@" --no-sqlite --counts-tsv
}

test_every_form_of_a_text_counts_as_the_clean_one() {
    local clean=$'Don\'t go. Café à हिन्दी\nso long\n' form number=0
    local -a forms=(
        "$clean"
        "${clean//$'\n'/$'\r\n'}"
        "${clean//$'\n'/$'\r'}"
        "${clean//$'\n'/$'\n\n \n'}"
        "${clean%$'\n'}"
        $'\xef\xbb\xbf'"$clean"
        "${clean/so/$'\xef\xbb\xbf'so}"
        "${clean/é à/$'e\xcc\x81 a\xcc\x80'}"
        "${clean/\'/$'\xe2\x80\x99'}"
        "${clean// /$'\xc2\xa0'}"
        "${clean/ /$'\x1a'}"$'\x1a'
    )
    mkdir forms
    for form in "${forms[@]}"; do
        number=$((number + 1))
        printf %s "$form" >"forms/$number.txt"
    done
    tr % '\0' <<<"${clean/ /%}" >forms/nul.txt
    number=$((number + 1))
    spillgram --quiet --input forms --out-dir model --no-sqlite --counts-tsv 2>stderr
    printf "%s\t$number\n" "<s> don't" "don't go" 'go </s>' '<s> café' 'café à' 'à हिन्दी' \
        'हिन्दी </s>' '<s> so' 'so long' 'long </s>' >expected
    diff <(sort expected) <(sort model/2grams.tsv)
    expect_equal '' "$(<stderr)"
}

test_another_encoding_is_refused_until_it_is_named() {
    echo 'Привет, мир' | iconv -f UTF-8 -t CP1251 >text.txt
    expect_failure 1 'text.txt is not UTF-8 text' count model
    expect_text stderr --encoding
    count model --encoding CP1251
    expect_text model/2grams.tsv $'привет мир\t1'
}

test_a_few_invalid_bytes_get_one_warning_and_join_no_words() {
    printf 'some sound words come first\nthe caf\xe9 opens\nand the na\xefve\n' >text.txt
    count model 2>stderr
    expect_equal 1 "$(wc -l <stderr)"
    for part in text.txt '2 invalid' 'line 2' --encoding; do expect_text stderr "$part"; done
    expect_text model/2grams.tsv $'the <skip>\t2'
    expect_no_text model/2grams.tsv 'the opens'
}

test_the_json_is_valid_utf8_under_every_tokenizer() {
    local kind file
    {
        printf 'say %b now\n' '"q"' 'a\\b' '\x01\x1a\x7f' '\xff' '\xed\xa0\x80' '\xc0\xaf' \
            '\xe2\x80\xa8' '\xf0\x9f\x98\x80' '\xf0\x9f\x98' 007
        echo 'enough sound words follow, so that the file counts as text'
    } >text.txt
    for kind in words whitespace legacy; do
        count "$kind" --tokenizer "$kind" --min-ngram-count 1 --min-bigram-count 1 2>stderr
        for file in trigrams bigrams bigrams_support report; do
            python3 -c 'import json, sys; assert json.load(open(sys.argv[1], encoding="utf-8"))' \
                "$kind/$file.json"
        done
    done
    expect_equal '[]' \
        "$(jq -c '["\"q\"", "007", "a\\b", "\u0001\u001a\u007f", "😀"] - keys' whitespace/bigrams.json)"
}

test_text_without_spaces_gets_a_warning_until_its_language_is_named() {
    echo '今日は晴れです。散歩に行きます。' >text.txt
    count model 2>stderr
    expect_text stderr 'written without spaces'
    expect_text stderr --locale
    count model --locale ja_JP 2>stderr
    expect_equal '' "$(<stderr)"
    expect_text model/2grams.tsv $'今日 は\t1'
}

test_a_trace_of_chinese_and_segmented_text_get_no_warning() {
    { printf 'the wall is long\n%.0s' {1..30} && echo '万里长城是世界遗产'; } >text.txt
    count model 2>stderr
    expect_equal '' "$(<stderr)"
    printf '我们 今天 去 图书馆 。\nฉัน ไป โรงพยาบาล\n' >text.txt
    count model 2>stderr
    expect_equal '' "$(<stderr)"
}

test_the_flags_become_the_settings_that_a_model_records() {
    echo 'Ask Mr. Tarn: peut-être 😀' >text.txt
    count model --locale FR-ca --case keep --emoji
    expect_equal words-2,locale=fr,case=keep,emoji "$(jq -r .text_settings model/model.json)"
    expect_text model/2grams.tsv $'Mr Tarn\t1'
    expect_text model/2grams.tsv $'peut-être 😀\t1'
    count model --tokenizer words-1 --locale fr
    expect_equal words "$(jq -r .text_settings model/model.json)"
    expect_text model/2grams.tsv $'mr </s>\t1'
    expect_text model/2grams.tsv $'peut être\t1'
    expect_failure 2 'need --tokenizer words' count model --legacy --emoji
}

test_a_list_of_excluded_words_may_be_a_spreadsheets_table() {
    local list
    echo 'an egg, an ice, a word, an ox' >text.txt
    for list in 'egg\nox' '"egg"\r\n"ox"' 'egg,3\nox,1' 'word;kind\negg;rude\nox;rude\nice cream;rude' \
        'Word\tCount\negg\t3\nice cream\t2\nox\t1' '1,"egg"\n2,"ox"' 'egg,\nox,'; do
        printf '%b\n' "$list" >list.csv
        count model --exclude-words list.csv --words-tsv words.tsv
        expect_equal "$list: a an ice word" "$list: $(cut -f 1 words.tsv | sort | xargs)"
    done
}

test_a_word_list_names_each_line_that_is_not_one_word() {
    echo 'an ice cream, an f, an egg' >text.txt
    printf 'egg\r\n\r\nice cream\r\nf*\r\ncaf\xe9\r\n' >list.txt
    count model --exclude-words list.txt 2>stderr
    expect_text stderr "list.txt, line 3 is left out: 'ice cream' is not one word"
    expect_text stderr "list.txt, line 4 is left out: 'f*'"
    expect_text stderr 'list.txt, line 5 is left out: it is not valid UTF-8'
    expect_equal 'an cream f ice' "$(jq -r '[.an[][0]] | sort | join(" ")' model/bigrams.json)"

    echo egg | iconv -t UTF-16 >list.txt
    expect_failure 1 'list.txt is not UTF-8 text: it starts with a UTF-16' \
        count model --exclude-words list.txt
}

run_tests "$@"
