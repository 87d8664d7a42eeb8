#!/usr/bin/env bash
# --prune, ARPA files from elsewhere, and `spillgram convert`.
source "$(dirname "${BASH_SOURCE[0]}")/shaping.sh"

write_tiny_arpa() {
    cat >tiny.arpa <<'END'
\data\
ngram 1=5
ngram 2=3

\1-grams:
-0.5	</s>
-99	<s>	-0.25
-2	<unk>
-0.5	a	-0.125
-0.75	b

\2-grams:
-0.25	<s> a
-0.375	a b
-0.625	b </s>

\end\
END
}

test_cutoffs_follow_the_rule_of_lmplz_at_any_order() {
    local case order smoothing thresholds
    backoff prose 1 150 abcdefghijklmnopqrst >text.txt
    for case in 2:kn:0,1 4:mkn:0,1,1 3:mkn:9,9,12 7:kn:0,0,1,2; do
        IFS=: read -r order smoothing thresholds <<<"$case"
        build_arpa text --no-sqlite --shards 3 --order "$order" --smoothing "$smoothing" --prune "$thresholds"
        backoff pruned text.arpa text.txt "$smoothing" "$thresholds"
    done
}

test_contexts_sum_to_one_without_the_excluded_words() {
    backoff prose 2 150 abcdefghijkl >text.txt
    printf 'a\nf\n' >excluded
    build_arpa text --no-sqlite --exclude-words excluded
    backoff pruned text.arpa text.txt kn 0 a f
    build_arpa text --no-sqlite --exclude-words excluded --prune 0 1 2
    backoff pruned text.arpa text.txt kn 0,1,2 a f
}

test_thresholds_that_cannot_work_are_refused() {
    echo a >text.txt
    expect_failure 2 'must not fall' build_arpa text --prune 0 2 1
    expect_failure 2 'a whole number' build_arpa text --prune 0 0.5
    expect_failure 2 '4 thresholds for a model of order 3' build_arpa text --prune 0 1 1 1
    expect_failure 2 'add --arpa' build model --prune 0 1
    write_tiny_arpa
    expect_failure 2 'needs counts' convert tiny.arpa --prune 0 1 --arpa out.arpa
}

test_a_directory_without_its_work_gives_what_its_text_gives() {
    local flags
    backoff prose 3 300 abcdefghijklmnopqrstuvwxyz >text.txt
    printf 'a\nc\nd\nnew\n' >lexicon
    echo b >excluded
    build_arpa text --order 4 --smoothing mkn
    cp -r text kept && rm -r kept/work
    for flags in '' '--vocab-size 7' '--vocab lexicon --min-word-count 30' \
        '--prune 0 1 --exclude-words excluded' '--max-ngrams 200'; do
        read -r -a flags <<<"$flags"
        build_arpa text --order 4 --smoothing mkn --no-sqlite --combined text.combined "${flags[@]}" 2>/dev/null
        convert kept --shards 2 --arpa out.arpa --combined out.combined "${flags[@]}" 2>/dev/null
        expect_same_file text.arpa out.arpa
        expect_same_file text.combined out.combined
    done
}

test_a_directory_without_databases_converts_while_it_has_its_work() {
    backoff prose 7 100 abcdefgh >'te*t.txt'
    build_arpa 'te*t' --order 7 --discount 0.7 --shards 3
    convert 'te*t' --arpa - | cmp - 'te*t.arpa'
    convert 'te*t' --vocab-size 3 --arpa out.arpa
    build_arpa 'te*t' --order 7 --discount 0.7 --vocab-size 3
    expect_same_file 'te*t.arpa' out.arpa
    build_arpa 'te*t' --no-sqlite --smoothing mkn
    convert 'te*t' --arpa - | cmp - 'te*t.arpa'
}

# To 15 digits, the second rounds up as a double and down as a long double.
test_a_discount_of_many_digits_converts_from_the_work() {
    local discount
    backoff prose 7 100 abcdefgh >text.txt
    for discount in 0.6666666666666666 0.7000000000000015; do
        build_arpa text --no-sqlite --discount "$discount"
        convert text --arpa - | cmp - text.arpa
    done
}

test_a_directory_keeps_its_excluded_words_out() {
    backoff prose 4 100 abcdefgh >text.txt
    echo b >first && echo c >second
    build_arpa text --exclude-words first
    convert text --exclude-words second --arpa out.arpa
    backoff pruned out.arpa text.txt kn 0 b c
}

test_a_released_directory_converts() {
    local fixture=$ROOT/tests/fixtures/format-1
    convert "$fixture/model" --arpa out.arpa
    spillgram --quiet --input "$fixture/text.txt" --out-dir model --tokenizer words-1 --arpa new.arpa \
        --smoothing "$(jq -r .smoothing "$fixture/model/model.json")"
    expect_same_file new.arpa out.arpa
}

test_directories_that_hold_no_model_are_refused() {
    echo a b >text.txt
    mkdir empty
    expect_failure 1 'no model.json' convert empty --arpa out.arpa
    build bare --no-sqlite
    echo b a >text.txt
    build other --no-sqlite
    cp other/model.json bare
    expect_failure 1 'no work/ of the same run' convert bare --arpa out.arpa
    rm -r bare/work
    expect_failure 1 'without --no-sqlite' convert bare --arpa out.arpa
    build old --legacy
    expect_failure 1 'no probabilities' convert old --arpa out.arpa
    expect_failure 1 'neither a pack nor an ARPA file' convert text.txt --arpa out.arpa
    expect_failure 2 'nothing to write' convert bare
    expect_failure 2 'would replace the model' convert old --out-dir ./old/ --arpa out.arpa
}

test_missing_prefixes_and_suffixes_are_put_back_and_change_no_score() {
    local order
    for order in 1 2 3 4 6 10; do
        backoff foreign "$order" "$order" >foreign.arpa
        convert foreign.arpa --shards 2 --arpa out.arpa
        backoff same_scores out.arpa foreign.arpa
    done
}

test_an_arpa_file_is_read_however_it_was_saved() {
    local variant
    write_tiny_arpa
    convert tiny.arpa --arpa clean.arpa
    backoff same_scores clean.arpa tiny.arpa
    sed 's/$/\r/' tiny.arpa >crlf
    { printf '\xef\xbb\xbf' && tr '\t' ' ' <tiny.arpa | sed 's/ /  /g; /^$/d' | head -c -1; } >spaces
    { printf 'Made by a toolkit.\nIt starts at \\data\\ below.\n\n' && cat tiny.arpa && echo bye; } >prefaced
    sed 's/<unk>/<UNK>/; s/ngram /NGRAM  /; s/=/=   /; s/^-99/-inf/; s/^-0.25/-2.5e-01/; s/0\.5/0,5/' tiny.arpa >odd
    sed '/\t[ab] /s/$/\t0/' tiny.arpa >weights_at_the_top
    gzip <tiny.arpa >gzipped
    xz <tiny.arpa >lm.xz
    for variant in crlf spaces prefaced odd weights_at_the_top gzipped lm.xz; do
        convert "$variant" --arpa - | cmp - clean.arpa
    done
    convert - --arpa - <gzipped | cmp - clean.arpa
    sed '/<unk>/d; s/1=5/1=4/' tiny.arpa >closed.arpa
    convert closed.arpa --arpa - | cmp - <(sed 's/^-2.000000/-99/' clean.arpa)
}

# expect_refusal SED_SCRIPT TEXT
expect_refusal() {
    sed "$1" tiny.arpa >bad.arpa
    expect_failure 1 "bad.arpa, $2" convert bad.arpa --arpa out.arpa
    [[ ! -e out.arpa ]]
}

# shellcheck disable=SC1003,SC2016 # these are scripts for sed, and messages that end in a backslash
test_a_cut_or_inconsistent_arpa_file_is_refused_with_its_line() {
    write_tiny_arpa
    expect_refusal '15,$d' 'line 14: the file ends before \end\'
    expect_refusal '14s/ b//; 15,$d' 'line 14: the file was cut short'
    expect_refusal '14d' 'line 16: \2-grams: ends here after 2 lines'
    expect_refusal 's/2=3/2=2/' 'line 15: \2-grams: has more lines'
    expect_refusal '3d' 'line 11: expected \end\'
    expect_refusal '3a ngram 3=1' 'line 18: expected \3-grams:'
    expect_refusal '3s/2=/3=/' "line 3: expected 'ngram 2=COUNT'"
    expect_refusal '14s/a b/a c/' "line 14: the word 'c' is not among the 1-grams"
    expect_refusal '14s/a b/a b a/' 'line 14: there are too many words'
    expect_refusal '14s/-0.375/nan/' 'line 14: the first field is no number'
    expect_refusal '14s/-//' 'line 14: the probability is above 1'
    expect_refusal '15s/b <.s>/a b/' "line 15: the 2-gram 'a b' is listed twice"
    expect_refusal '10s/b/a/' "line 10: the word 'a' is listed twice"
    expect_refusal '$r tiny.arpa' 'line 18: a second model'
    expect_refusal '1i iARPA' 'line 1: this is a private format of IRSTLM'
    gzip <tiny.arpa | head -c -6 >cut.gz
    expect_failure 1 cut.gz convert cut.gz --arpa out.arpa
}

test_an_arpa_file_is_closed_to_a_vocabulary() {
    backoff prose 5 200 abcdefghijkl >text.txt
    build_arpa text --no-sqlite --order 4
    printf 'b B IY\nc S IY\nk K EY\n' >lexicon
    convert text.arpa --vocab lexicon --shards 2 --arpa out.arpa
    backoff closed out.arpa text.arpa b c k
    write_tiny_arpa
    convert tiny.arpa --vocab-size 1 --arpa out.arpa
    expect_equal '</s> <s> <unk> a' "$(words_of out.arpa)"
    echo new >>lexicon && echo c >excluded
    convert text.arpa --vocab lexicon --exclude-words excluded --arpa out.arpa
    expect_equal '</s> <s> <unk> b k new' "$(words_of out.arpa)"
    backoff sound out.arpa
    : >lexicon
    expect_failure 1 lexicon convert text.arpa --vocab lexicon --arpa out.arpa
}

test_an_arpa_file_of_the_default_tokenizer_is_not_read_by_another_in_silence() {
    echo 'Meet at 5 today' >text.txt
    spillgram --quiet --input text.txt --out-dir model --no-sqlite --arpa m.arpa
    { spillgram convert --model m.arpa --pack m.sgm && spillgram prob --model m.arpa Meet; } 2>stderr
    expect_equal 2 "$(grep -c 'add --tokenizer words' stderr)"
    {
        spillgram convert --model m.arpa --arpa again.arpa
        spillgram convert --model m.arpa --pack m.sgm --tokenizer whitespace
        spillgram prob --model m.arpa --tokenizer words Meet
    } 2>stderr
    expect_no_text stderr 'add --tokenizer words'
}

test_a_pack_converts_back_to_its_model() {
    backoff prose 6 60 abcdef >text.txt
    build_arpa text --no-sqlite --pack small.sgm --pack-bits 16
    convert small.sgm --arpa out.arpa
    backoff same_scores out.arpa text.arpa 1e-3
    convert text.arpa --pack fast.sgm --pack-layout fast
    expect_failure 1 'fast layout' convert fast.sgm --arpa out.arpa
}

# In 4 bits, the followers of some contexts are rounded up to 1 or more.
test_rounding_leaves_no_word_impossible() {
    { backoff prose 6 60 abcdef && printf 'x y\n%.0s' {1..40}; } >text.txt
    build_arpa text --no-sqlite --pack rough.sgm --pack-bits 4
    mix --model rough.sgm rough.sgm --weights 1,1 --arpa mixed.arpa >/dev/null
    convert rough.sgm --arpa out.arpa
    local model
    for model in mixed.arpa out.arpa; do
        backoff sound $model
        expect_equal '' "$(awk -F '\t' 'NF == 3 && $3 < -3' $model)"
    done
}

test_an_offensive_word_that_looks_like_a_marker_stays_offensive() {
    echo '<b> <i>' >text.txt
    echo '<b>' >offensive
    build_arpa text --pack first.sgm --offensive-words offensive
    convert first.sgm --pack second.sgm
    expect_equal '<i>' "$(spillgram predict --model second.sgm '' | cut -f 1)"
}

test_no_part_of_a_model_directory_is_replaced() {
    echo 'a b' >text.txt
    build_arpa text
    expect_failure 2 'part of an input model' convert text --arpa text/normalized.sqlite
    expect_failure 2 'would replace the model' convert text.arpa --out-dir text --pack out.sgm
    convert text --arpa text/beside.arpa
    convert text --arpa text/beside.arpa
}

run_tests "$@"
