#!/usr/bin/env bash
# predict, prob, mnemonic and eval as users meet them. query_exact_test.sh checks their numbers.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

BUILT=$(mktemp -d "${TMPDIR:-/tmp}/spillgram-model.XXXXXX")
trap 'rm -rf "$BUILT"' EXIT

write_corpus() {
    cat <<'END'
We live in London. We live in London. We live in lodgings. We live in Paris.
They live in a café. Scala is fun. Scala is fun. It is fun. We don't know.
The Straße is long. Responsibilities grow. Responsibility grows.
END
}

# Puts a copy of one small model, without its work directory, in ./model.
small_model() {
    if [[ ! -e $BUILT/model.json ]]; then
        write_corpus >corpus.txt
        spillgram --quiet --input corpus.txt --out-dir "$BUILT"
    fi
    mkdir model
    cp "$BUILT"/{model.json,counts.sqlite,normalized.sqlite} model
}

# first_column COMMAND ARGUMENT...: the answers of ./model without their scores, joined by commas.
first_column() {
    "$BIN/$1" --model model "${@:2}" | cut -f 1 | paste -sd ,
}

# With the fallback discounts: p(a|<s>) = 1/2 + 1/2 * 0.2, p(b|a) = 1/4 + 1/2 * 0.2, and
# p(</s>|b) = 1/2 + 1/2 * 0.3. An unknown word gets 0.1 at the unigram level.
test_prob_gives_a_hand_calculation() {
    printf 'a b\na c\n' | spillgram --input - --out-dir model --order 2 --smoothing mkn 2>log
    spillgram prob --model model a b >actual
    printf '%s\n' $'word\tcount\tfrequency\tprobability\tlog10' $'a\t2\t0.5\t0.6\t-0.221849' \
        $'b\t1\t0.25\t0.35\t-0.455932' $'</s>\t2\t0.5\t0.65\t-0.187087' \
        $'log10 probability\t-0.864867' $'perplexity\t1.9422' >expected
    expect_same_file expected actual
    "$BIN/prob" --model model --fragment a z >actual
    expect_text actual $'z\t0\t0\t0.05\t-1.301030\tunknown'
    expect_text actual $'log10 probability\t-2.000000'
    expect_equal '[0.5,0.25,0.125]' \
        "$("$BIN/prob" --model model --order 1 --json a b z | jq -c '[.words[].probability]')"
    expect_equal $'b\t0.35\nc\t0.35\na\t0.1' "$(spillgram predict --model model a)"
}

test_predict_reads_its_text_as_the_model_was_tokenized() {
    small_model
    expect_equal london "$(first_column predict --top 1 They LIVE in)"
    expect_equal London,lodgings,long "$(first_column predict --prefix LO --case usual 'live in')"
    expect_equal "don't" "$(first_column predict --prefix $'Don\xe2\x80\x99' we)"
    expect_equal '' "$(first_column predict --prefix '<' we)"
    expect_equal we "$(first_column predict --top 1 'It is fun.')"
    expect_equal we "$(first_column predict --top 1 '')"
    expect_equal '["in"]' "$("$BIN/predict" --model model --json live 2 in | jq -c .context)"
}

test_the_models_case_is_the_default() {
    write_corpus | spillgram --quiet --input - --out-dir model --case usual --max-followers 1
    expect_equal London "$(first_column predict live in)"
    expect_equal london "$(first_column predict --case lower live in)"
}

test_each_line_of_stdin_gets_one_answer() {
    small_model
    printf '\xef\xbb\xbflive in\r\n\r\nscala is' >lines
    expect_equal london,,we,,fun, "$(first_column predict --top 1 <lines)"
    expect_equal '["live in","","scala is"]' \
        "$("$BIN/prob" --model model --json <lines | jq -sc 'map(.phrase)')"
    expect_equal london,,we,,fun, "$(printf 'live in\r\rscala is\r' | first_column predict --top 1)"
    printf 'live in\n' | iconv -t UTF-16 >lines
    expect_failure 1 'not UTF-8' "$BIN/predict" --model model <lines
    printf 'caf\xe9 is\n' | "$BIN/predict" --model model --json 2>stderr | jq -e '.context == ["is"]'
    expect_text stderr 'line 1: warning'
}

test_an_answer_comes_before_the_next_line_is_written() {
    local answer to_predict
    small_model
    coproc "$BIN/predict" --model model --top 1
    to_predict=${COPROC[1]}
    echo 'live in' >&"$to_predict"
    read -r -t 20 answer _ <&"${COPROC[0]}"
    exec {to_predict}>&-
    wait
    expect_equal london "$answer"
}

test_mnemonic_finds_every_phrase_of_a_word_list() {
    small_model
    printf '%s\r\n' sack pack rack air fun ah re to bird Scala is ire scala '' >words.txt
    spillgram mnemonic --model model --words words.txt --top 99 '(722) 524-7386' >found
    expect_equal 'scala is fun' "$(sed 1q found | cut -f 1)"
    printf '%s\n' {pack,rack,sack}\ {'ah re to','air fun','bird to'} 'scala ire to' 'scala is fun' \
        >expected
    cut -f 1 found | sort | expect_same_file expected -
    echo 123 >words.txt
    expect_failure 1 'no word that a keypad can spell' \
        "$BIN/mnemonic" --model model --words words.txt 722
}

test_mnemonic_takes_numbers_as_people_type_them() {
    local number
    small_model
    for number in 7225247386 722.524.7386 '722/524 73 86' '７２２–524‑٧٣٨٦'; do
        expect_equal 'scala is fun' "$(first_column mnemonic --top 1 "$number")"
    done
    expect_equal '1 scala 00 fun' "$(first_column mnemonic --top 1 +1 72252 00 386)"
    expect_failure 2 "'x' (U+0078) is not part" "$BIN/mnemonic" --model model 722x5
    expect_failure 2 'no digits' "$BIN/mnemonic" --model model '()'
    expect_failure 2 'at most 200 digits' "$BIN/mnemonic" --model model "$(printf '2%.0s' {1..201})"
    expect_failure 0 'no phrase spells 999' "$BIN/mnemonic" --model model 999
    printf '386\nfun\n\n386\n' >lines
    expect_failure 1 'line 2' "$BIN/mnemonic" --model model <lines
    expect_equal fun,,,,fun, "$(cut -f 1 stdout | paste -sd ,)"
}

test_mnemonic_folds_accents_and_spells_long_words() {
    small_model
    expect_equal café "$(first_column mnemonic 2233)"
    expect_equal "don't" "$(first_column mnemonic 3668)"
    expect_equal straße "$(first_column mnemonic 7872773)"
    expect_equal responsibility "$(first_column mnemonic 73776674245489)"
    expect_equal '' "$(first_column mnemonic 73776674245488)"
}

test_no_word_list_or_history_brings_back_an_excluded_word() {
    printf '%s\n' Fun darn >excluded.txt
    printf '%s\n' fun dun darn earn >words.txt
    write_corpus | spillgram --quiet --input - --out-dir model --exclude-words excluded.txt \
        --pack model.sgm
    expect_equal dun,,earn, "$(printf '386\n3276\n' | first_column mnemonic --words words.txt)"
    expect_equal earn "$(first_column predict --history words.txt --prefix ear we)"
    expect_equal '' "$(first_column predict --history words.txt --prefix dar we)"
    rm -r model
    mv model.sgm model
    expect_equal dun,,earn, "$(printf '386\n3276\n' | first_column mnemonic --words words.txt)"
    expect_equal '' "$(first_column predict --history words.txt --prefix dar we)"
}

test_complete_takes_the_prefix_from_the_text() {
    small_model
    expect_equal lodgings "$(first_column predict --complete 'We live in LOD')"
    expect_equal london "$(first_column predict --complete --top 1 'We live in ')"
    expect_equal "don't" "$(first_column predict --complete "we don'")"
    expect_equal we "$(first_column predict --complete --top 1 'It is fun. ')"
    expect_equal '[["<s>"],"sc"]' \
        "$("$BIN/predict" --model model --complete --json 'Fun. Sc' | jq -c '[.context, .prefix]')"
}

test_a_history_teaches_new_words_as_they_are_spelled() {
    small_model
    printf 'Zork is fun. We live in Quellby.\r\n%.0s' 1 2 3 4 5 6 >typed.txt
    expect_equal '' "$(first_column predict --complete 'they live in q')"
    expect_equal quellby "$(first_column predict --history typed.txt --top 1 they live in)"
    expect_equal Quellby,,zork, \
        "$(printf 'q\nz\n' | first_column predict --history typed.txt --complete --case usual)"
    expect_equal "$("$BIN/predict" --model model live in)" \
        "$("$BIN/predict" --model model --history /dev/null live in)"
}

test_a_saved_history_of_version_1_loads_and_a_damaged_one_is_left_out() {
    local saved=$ROOT/tests/fixtures/history-1/saved
    small_model
    expect_equal Quellby "$(first_column predict --history "$saved" --case usual --top 1 they live in)"
    sed s/Quellby/Quellbx/ "$saved" >damaged
    expect_failure 0 'without the history damaged' "$BIN/predict" --model model --history damaged live in
    "$BIN/predict" --model model live in | expect_same_file - stdout
}

test_learning_never_knows_a_word_before_it_is_typed() {
    small_model
    echo 'quellby zork' >once.txt
    echo 'quellby quellby' >twice.txt
    expect_equal 0 "$(spillgram eval --model model --input once.txt --learn --json |
        jq '.top3_percent + .keystrokes_saved_percent')"
    # The second takes a letter and the key that chooses it: 10 keys for 16.
    expect_equal 37.5 "$(spillgram eval --model model --input twice.txt --learn --json |
        jq .keystrokes_saved_percent)"
}

# The trials are those of the tables' own entries, looked up here with jq.
test_eval_measures_the_capped_tables_too() {
    local size expected
    python3 -B "$ROOT/tests/reference/queries.py" corpus 1 800 | tr -d '42B' >corpus.txt
    sed 80q corpus.txt >text.txt
    for size in 300 3000; do
        spillgram --quiet --input corpus.txt --out-dir model --max-size $size
        expected=$(jq -Rn --slurpfile two model/bigrams.json --slurpfile three model/trigrams.json '
            [inputs | ["<s>"] + [scan("[^ ]+")] | range(2; length) as $i | . as $words
            | $three[0][.[$i - 2:$i] | join(" ")].followers // $two[0][.[$i - 1]] // []
            | any(.[:3][]; .[0] == $words[$i])] | map(select(.)) | length' text.txt)
        "$BIN/eval" --model model --input text.txt --json >$size.json
        expect_equal "$expected" "$(jq '.capped_top3_percent * .trials / 100 | round' $size.json)"
    done
    jq -es '.[0].capped_top3_percent < .[1].capped_top3_percent and
        .[0].top3_percent == .[1].top3_percent' 300.json 3000.json
    truncate -s -3 model/bigrams.json
    expect_failure 1 'bigrams.json is damaged' "$BIN/eval" --model model --input text.txt
}

test_a_query_during_a_rebuild_answers_from_one_model_or_the_other() {
    local round rebuilder
    echo 'a old' >0.txt
    echo 'a new' >1.txt
    spillgram --quiet --input 0.txt --out-dir model --min-bigram-count 1
    for round in 1 2 3 4; do
        spillgram --quiet --input $((round % 2)).txt --out-dir model --min-bigram-count 1
    done &
    rebuilder=$!
    while kill -0 $rebuilder 2>/dev/null; do
        "$BIN/predict" --model model --top 1 a >>answers
    done
    wait $rebuilder
    expect_equal new,old "$(cut -f 1 answers | sort -u | paste -sd ,)"
}

test_a_released_model_reads_text_by_its_own_rules() {
    local -a ask=("$BIN/prob" --json 'Mr. Tarn')
    small_model
    expect_equal 'mr tarn </s>' "$("${ask[@]}" --model model | jq -r '[.words[].word] | join(" ")')"
    expect_equal 'mr </s> tarn </s>' "$("${ask[@]}" --model "$ROOT/tests/fixtures/format-1/model" |
        jq -r '[.words[].word] | join(" ")')"
}

test_eval_refuses_an_archive() {
    small_model
    seq 100000 >long.txt
    tar -cf texts.tar long.txt
    expect_failure 1 'is a tar archive' "$BIN/eval" --model model --input texts.tar
}

test_eval_reads_what_a_run_reads() {
    local input
    small_model
    printf 'We live in Rome.\nScala is fun.\n' >text.txt
    spillgram eval --model model --input text.txt >expected
    expect_text expected $'unknown tokens\t1'
    mkdir parts
    printf 'We live in Rome.' >parts/1.txt
    printf '\xef\xbb\xbfScala is fun.\r\n' | gzip >parts/2.gz
    bzip2 -k text.txt
    xz -k text.txt
    zstd -q text.txt
    for input in parts text.txt.{bz2,xz,zst}; do
        "$BIN/eval" --model model --input "$input" | expect_same_file expected -
    done
    gzip <text.txt | "$BIN/eval" --model model --input - | expect_same_file expected -
    iconv -t UTF-16 text.txt >wide.txt
    expect_failure 1 --encoding "$BIN/eval" --model model --input wide.txt
    "$BIN/eval" --model model --input wide.txt --encoding UTF-16 | expect_same_file expected -
    truncate -s -9 text.txt.xz
    expect_failure 1 text.txt.xz "$BIN/eval" --model model --input text.txt.xz
    expect_failure 1 missing.txt "$BIN/eval" --model model --input missing.txt
    expect_failure 1 'no words' "$BIN/eval" --model model --input /dev/null
}

test_a_model_works_read_only_under_any_name() {
    local name=$'file:a b?mode=rw#%41\n'
    small_model
    mv model "$name"
    chmod -R a-w "$name"
    expect_equal london "$("$BIN/predict" --model "$name" --top 1 live in | cut -f 1)"
    expect_equal 3 "$(find "$name" -type f -printf . | wc -c)"
}

test_the_look_ups_that_are_promised_use_an_index() {
    local query
    small_model
    for query in "bigrams WHERE ctx = 'in'" "trigrams WHERE w1 = 'live' AND w2 = 'in'" \
        "trigrams WHERE w1 = 'live'" "trigrams WHERE w2 = 'in'" "unigrams WHERE w = 'in'" \
        "fourgrams WHERE w3 = 'a'" "fivegrams WHERE w3 = 'a' AND w4 = 'b'"; do
        sqlite3 -readonly model/counts.sqlite "EXPLAIN QUERY PLAN SELECT * FROM $query" >plan
        expect_text plan SEARCH
        expect_no_text plan SCAN
    done
    expect_equal 'live in|london|2|live|in' "$(sqlite3 -readonly model/counts.sqlite \
        "SELECT * FROM trigrams WHERE ctx = 'live in' ORDER BY count DESC LIMIT 1")"
}

# With this many words, the keys of order 5 pass 64 bits, and one context takes many rows.
test_the_views_give_the_counts_of_a_large_vocabulary() {
    local order views=(bigrams trigrams fourgrams fivegrams)
    seq 66000 | awk '{ print "a b c d", "w" $1 * 7919 % 66000, "e" $1 % 300 }' >corpus.txt
    spillgram --quiet --input corpus.txt --out-dir model --order 5 --tokenizer whitespace \
        --shards 2 --counts-tsv --stage reconcile
    for order in 2 3 4 5; do
        sqlite3 -tabs model/counts.sqlite "SELECT ctx || ' ' || w, count FROM ${views[order - 2]}" |
            LC_ALL=C sort | expect_same_file "model/${order}grams.tsv" -
    done
}

test_the_longest_words_are_stored_and_found() {
    local word
    word=$(printf 'x%.0s' {1..65534})
    printf 'a %s\n' "${word}y" "${word}y" "${word}z" >corpus.txt
    spillgram --quiet --input corpus.txt --out-dir model --tokenizer whitespace
    expect_equal ok "$(sqlite3 model/counts.sqlite 'PRAGMA integrity_check')"
    expect_equal ok "$(sqlite3 model/normalized.sqlite 'PRAGMA integrity_check')"
    expect_equal "${word}y,${word}z" "$(first_column predict --prefix "$word" a)"
}

test_a_directory_without_a_whole_model_says_what_to_do() {
    small_model
    mkdir empty
    expect_failure 1 'holds no finished model' "$BIN/predict" --model empty a
    expect_failure 1 'holds no finished model' "$BIN/prob" --model missing a
    expect_failure 1 'give --model the directory' "$BIN/mnemonic" --model model/model.json 2
    echo 'Some other text.' | spillgram --quiet --input - --out-dir other --no-sqlite
    expect_failure 1 'without --no-sqlite' "$BIN/eval" --model other --input /dev/null
    cp model/*.sqlite other
    expect_failure 1 'different runs' "$BIN/predict" --model other a
}

# expect_refused TEXT COMMAND...: the command spoils ./model, and predict then says TEXT.
expect_refused() {
    small_model
    "${@:2}"
    expect_failure 1 "$1" "$BIN/predict" --model model live in
    rm -r model
}

test_newer_and_damaged_files_are_refused() {
    expect_refused 'use a newer one' sqlite3 model/counts.sqlite 'PRAGMA user_version = 2'
    expect_refused 'newer spillgram' sed -i 's/"version": 1/"version": 2/' model/model.json
    expect_refused 'model.json is damaged' truncate -s 30 model/model.json
    expect_refused 'counts.sqlite is damaged' truncate -s -4096 model/counts.sqlite
    expect_refused 'counts.sqlite is damaged' cp model/model.json model/counts.sqlite
    expect_refused 'is not the database' cp model/counts.sqlite model/normalized.sqlite
    expect_refused 'normalized.sqlite is damaged' \
        sqlite3 model/normalized.sqlite "UPDATE summaries SET frequent = x'7f01'"
    expect_refused 'malformed' sqlite3 model/counts.sqlite "UPDATE followers3 SET words = x''"
    expect_refused 'does not exist' sqlite3 model/counts.sqlite "UPDATE followers3 SET words = x'7f'"
}

test_wrong_flags_are_usage_errors() {
    small_model
    expect_failure 2 '--model MODEL is required' "$BIN/predict" a
    expect_failure 2 '--top must be' "$BIN/predict" --model model --top 0 a
    expect_failure 2 'lower or usual' "$BIN/predict" --model model --case upper a
    expect_failure 2 'start of one word' "$BIN/predict" --model model --prefix 'a b' a
    expect_failure 2 'from 1 to 3' "$BIN/prob" --model model --order 4 a
    expect_failure 2 'cannot give both' "$BIN/mnemonic" --model model --words /dev/stdin
    expect_failure 2 'cannot give both' "$BIN/predict" --model model --history -
    expect_failure 2 'leave out --prefix' "$BIN/predict" --model model --complete --prefix a b
    expect_failure 2 'is for ARPA files' "$BIN/prob" --model model --tokenizer whitespace a
    expect_failure 2 'at least 1' "$BIN/score-text" --model model --input - --max-perplexity 0
    expect_failure 1 'no word in the phrase' "$BIN/prob" --model model '?!'
}

test_a_failed_write_of_the_answer_is_an_error() {
    local status=0
    small_model
    "$BIN/predict" --model model a >/dev/full 2>stderr || status=$?
    expect_equal 1 "$status"
    expect_text stderr 'cannot write to standard output'
}

run_tests "$@"
