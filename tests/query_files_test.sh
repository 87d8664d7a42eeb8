#!/usr/bin/env bash
# The queries on packs and ARPA files, and score, as users meet them.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

BUILT=$(mktemp -d "${TMPDIR:-/tmp}/spillgram-model.XXXXXX")
trap 'rm -rf "$BUILT"' EXIT
readonly SAMPLE=$ROOT/sample/messages.txt

# Puts a directory and two packs of the sample in ./model, ./small.sgm and ./fast.sgm.
sample_models() {
    local layout
    for layout in small fast; do
        [[ -e $BUILT/$layout.sgm ]] || spillgram --quiet --input "$SAMPLE" --out-dir "$BUILT/model" \
            --no-tables --pack "$BUILT/$layout.sgm" --pack-layout $layout --pack-bits 16
    done
    ln -s "$BUILT"/{model,small.sgm,fast.sgm} .
}

write_arpa() {
    printf '%s\n' "\\data\\" 'ngram 1=5' 'ngram 2=3' '' '\1-grams:' $'-2\t<unk>' $'-99\t<s>\t-0.5' \
        $'-1\t</s>' $'-0.5\tAb\t-0.25' $'-0.75\tba\t-0.125' '' '\2-grams:' $'-0.25\t<s> Ab' \
        $'-0.125\tAb ba' $'-0.5\tba </s>' '' "\\end\\" >model.arpa
}

score() {
    "$BIN/score-text" "$@"
}

# ba after <s> is -0.5 - 0.75; Ab after ba -0.125 - 0.5; <unk> after Ab -0.25 - 2; and </s> -1.
test_an_arpa_file_gives_a_hand_calculation() {
    write_arpa
    mkdir tmp
    export TMPDIR=$PWD/tmp
    printf 'Ab ba\nba Ab ab\n\n' | spillgram score --model model.arpa --input - >actual
    printf '%s\n' $'-0.875000\t3\t0\t1.9573' $'-5.125000\t4\t1\t19.1095' $'-1.500000\t1\t0\t31.6228' |
        expect_same_file - actual
    expect_equal $'ba\t0.749894\nAb\t0.177828' "$("$BIN/predict" --model <(gzip <model.arpa) Ab)"
    "$BIN/prob" --model model.arpa Ab >actual
    expect_text actual $'Ab\t-\t-\t0.562341\t-0.250000'
    expect_equal $'Ab ba\t-0.875000' "$("$BIN/mnemonic" --model model.arpa --top 1 2222)"
    expect_equal $'-1.750000\t2\t0\t7.4989' \
        "$(echo 'BA!' | score --model model.arpa --tokenizer words --input -)"
    sed -i '14,$d' model.arpa
    expect_failure 1 model.arpa "$BIN/predict" --model model.arpa Ab
    expect_equal '' "$(ls -A tmp)"
}

test_an_interrupted_reading_of_an_arpa_file_leaves_nothing_behind() {
    mkdir tmp
    mkfifo model.arpa
    TMPDIR=$PWD/tmp "$BIN/predict" --model model.arpa a &
    exec 3>model.arpa
    expect_equal 1 "$(find tmp -mindepth 1 -maxdepth 1 | wc -l)"
    kill $!
    wait $! || true
    expect_equal '' "$(ls -A tmp)"
}

test_a_fast_pack_scores_and_says_what_it_cannot_do() {
    sample_models
    expect_failure 1 '--pack-layout small' "$BIN/predict" --model fast.sgm see you
    head -n 50 "$SAMPLE" >text.txt
    "$BIN/eval" --model small.sgm --input text.txt --json >small.json
    expect_failure 0 'only scores' "$BIN/eval" --model fast.sgm --input text.txt --json
    jq -es '.[0].top3_percent > 0 and .[1].top3_percent == null and
        (.[0].perplexity / .[1].perplexity - 1 | fabs) < 0.001' small.json stdout
    expect_equal "$("$BIN/mnemonic" --model small.sgm 733968 | cut -f 1)" \
        "$("$BIN/mnemonic" --model fast.sgm 733968 | cut -f 1)"
}

test_what_is_no_model_is_named() {
    sample_models
    head -c 2000 small.sgm >cut.sgm
    expect_failure 1 'cut.sgm: ' "$BIN/predict" --model cut.sgm a
    expect_failure 1 'is a pack, which is mapped' "$BIN/predict" --model <(gzip <small.sgm) a
    expect_failure 1 ARPA "$BIN/predict" --model "$SAMPLE" a
    echo 'a b' | spillgram --quiet --input - --out-dir high --order 6 --pack high.sgm
    expect_failure 1 'with --pack FILE' "$BIN/predict" --model high a
}

test_an_arpa_file_takes_the_flags_that_its_words_were_cut_by() {
    local rules=(--locale fr_CA --case keep --emoji) phrase='Peut-être Marie vient 😀'
    echo 'Alors peut-être Marie vient 😀' |
        spillgram --quiet --input - --out-dir model --no-tables "${rules[@]}" --arpa model.arpa
    "$BIN/prob" --model model.arpa --tokenizer words "${rules[@]}" --json "$phrase" >actual
    expect_equal 'peut-être Marie vient 😀 </s>' \
        "$(jq -r '[.words[] | select(.unknown | not).word] | join(" ")' actual)"
    "$BIN/prob" --model model --tokenizer words "${rules[@]}" "$phrase" >/dev/null
    expect_failure 2 'need --tokenizer words' "$BIN/prob" --model model.arpa --locale fr a
    expect_failure 2 'a tag such as' "$BIN/prob" --model model.arpa --tokenizer words --locale f a
    expect_failure 2 'is for ARPA files' "$BIN/prob" --model model --locale de a
}

# ICU cuts the corpus. The library has only the pack's words, and must find the same ones. The start
# of a word is taken as that, though it could be cut into shorter words.
test_a_pack_cuts_and_completes_text_without_spaces() {
    local locale text words typed prefix word model
    while IFS='|' read -r locale text words typed prefix word; do
        tr ' ' '\n' <<<"$text" |
            spillgram --quiet --input - --out-dir "$locale" --no-tables --locale "$locale" --pack pack
        for model in "$locale" pack; do
            expect_equal "$words </s>" \
                "$("$BIN/prob" --model "$model" --json "${words// /}" | jq -r '[.words[].word] | join(" ")')"
            expect_equal "$prefix $word" "$("$BIN/predict" --model "$model" --complete --json "$typed" |
                jq -r '"\(.prefix) \(.suggestions[0].word)"')"
        done
        expect_equal "$(score --model "$locale" --input - <<<"${words// /}" | cut -f 2,3)" \
            "$(score --model pack --input - <<<"${words// /}" | cut -f 2,3)"
    done <<'END'
ja|私は学生です 本当にありがとう あり が と|私 は 学生 です|本当にありがと|ありがと|ありがとう
zh|我们喜欢音乐 他们是大学生 大 学|他们 喜欢 音乐|我们是大学|大学|大学生
th|ฉันมีน้ำ คุณมาโรงเรียน ตลาด ต ลา|คุณ มี น้ำ|ฉันมาตลา|ตลา|ตลาด
END
}

test_a_capital_that_begins_a_sentence_hides_no_completion() {
    local model text expected
    printf '%s\n' 'Heute essen wir in Wien.' 'Wir essen.' 'Wir sehen, was wir essen.' |
        spillgram --quiet --input - --out-dir model --no-tables --case keep --pack pack
    while IFS='|' read -r text expected; do
        for model in model pack; do
            expect_equal "$expected" "$("$BIN/predict" --model $model --complete "$text" | cut -f 1)"
        done
        expect_equal "$expected" "$(printf 'suggest\t%s\n' "$text" | "$TOOLS/ask" pack | cut -d ' ' -f 2)"
    done <<'END'
Wi|wir
Gut. Wi|wir
Wie|Wien
Wir sind in Wi|Wien
END
}

test_score_never_reads_what_it_prints() {
    write_arpa
    mkdir texts
    echo 'Ab ba' >texts/a
    score --model model.arpa --input texts --workers 1 --max-perplexity 9 >texts/kept 2>stderr
    expect_same_file texts/a texts/kept
    expect_text stderr 'left out texts/kept'
    # shellcheck disable=SC2016 # the inner shell expands it
    expect_failure 2 'the only input' bash -c '"$0" --model model.arpa --input texts/a >>texts/a' "$BIN/score-text"
}

test_a_model_among_the_texts_is_left_out_however_it_was_saved() {
    write_arpa
    mkdir texts
    echo 'Ab ba' >texts/a
    { echo 'Made by some toolkit' && sed 's/$/\r/' model.arpa; } >texts/commented
    xz <model.arpa >texts/model.arpa.xz
    expect_equal $'-0.875000\t3\t0\t1.9573' "$(score --model model.arpa --input texts 2>stderr)"
    expect_text stderr 'left out 2 files of a model'
}

test_each_skipped_field_costs_what_an_unknown_word_costs() {
    local model
    sample_models
    for model in model small.sgm fast.sgm; do
        printf '%s\n' 'see you 12 34 www.example.org soon' '1 2 3' | score --model $model --input - >actual
        printf '%s\n' 'see you qzx qzy qzz soon' 'qzx qzy qzz' | score --model $model --input - |
            expect_same_file - actual
        expect_equal $'7\t3,4\t3' "$(cut -f 2,3 actual | paste -sd ,)"
    done
}

test_scores_come_in_order_whatever_the_workers_and_files() {
    local round
    sample_models
    score --model fast.sgm --input "$SAMPLE" --workers 1 >once
    expect_equal "$(wc -l <"$SAMPLE")" "$(wc -l <once)"
    for ((round = 0; round * $(wc -c <"$SAMPLE") < 3000000; round++)); do
        cat "$SAMPLE" >>long.txt
        cat once >>expected
    done
    score --model fast.sgm --input long.txt --workers 7 | expect_same_file expected -
    sed 's/$/\r/' long.txt | gzip -1 | score --model fast.sgm --input - --workers 3 |
        expect_same_file expected -
    mkdir parts
    split -l 100 -a 4 long.txt parts/
    touch parts/aaab.empty
    score --model fast.sgm --input parts --workers 3 | expect_same_file expected -
    score --model model --input "$SAMPLE" "$SAMPLE" --workers 1 >expected
    score --model model --input "$SAMPLE" "$SAMPLE" --workers 3 | expect_same_file expected -
}

# Past 16 MB a record is not copied.
test_a_very_long_record_is_one_line() {
    sample_models
    { echo 'see you' && awk 'BEGIN { while (n++ < 1800000) printf "see you. " }' &&
        printf '%1000000s\nsee you\n' ''; } | tr s S >long.txt
    expect_equal 3,5400000,3 \
        "$(score --model fast.sgm --input long.txt --workers 2 | cut -f 2 | paste -sd ,)"
}

test_a_document_is_one_record_in_every_format() {
    sample_models
    printf '%s\n' 'See you. Thank you' '' 'qzx "qzy"' | score --model small.sgm --input - >expected
    printf '%s\n' '{"id":1,"text":"See you\nThank you"}' '{"text":""}' '{"text":"qzx \"qzy\""}' >a.jsonl
    printf '%s\r\n' 'id,text' $'1,"See you\nThank you"' '2,' '3,"qzx ""qzy"""' >a.csv
    score --model small.sgm --input a.jsonl | expect_same_file expected -
    score --model small.sgm --input a.csv | expect_same_file expected -
    echo '{"text":' >>a.jsonl
    expect_failure 1 'line 4' score --model small.sgm --input a.jsonl
    expect_failure 0 'line 4' score --model small.sgm --input a.jsonl --skip-bad
    expect_same_file expected stdout
    printf 'see you\nthank you\ncaf\xe9 and more words\n' >latin.txt
    expect_failure 0 'line 3 of latin.txt' score --model small.sgm --input latin.txt
}

test_the_filter_prints_the_records_that_pass_unchanged() {
    local -a filter=(score --model small.sgm --max-perplexity 200 --input)
    sample_models
    printf 'Thank  you!\r\n1 2 3 www.example.org\r\nSee you' >a.txt
    printf 'Thank  you!\r\nSee you\nThank  you!\r\nSee you' | expect_same_file - <("${filter[@]}" a.txt a.txt)
    printf '%s\n' '{"text":"qzx qzy"}' '{ "text": "Thank \u0079ou", "n": 1.50 }' >a.jsonl
    sed 1d a.jsonl | expect_same_file - <("${filter[@]}" a.jsonl)
    printf '%s\n' id,text '1,qzx qzy' '2,"Thank you"' >a.csv
    printf '%s\n' id,text '2,"Thank you"'{,} | expect_same_file - <("${filter[@]}" a.csv a.csv)
}

test_the_filter_warns_of_a_model_in_which_unknown_words_are_cheap() {
    sample_models
    spillgram --quiet --input "$SAMPLE" --out-dir closed --no-tables --vocab-size 100
    echo '1 2 3 4 5' >spam.txt
    expect_failure 0 'closed vocabulary' score --model closed --input spam.txt --max-perplexity 200
    expect_same_file spam.txt stdout
    expect_equal '' "$(score --model model --input spam.txt --max-perplexity 200 2>&1)"
}

run_tests "$@"
