#!/usr/bin/env bash
# ARPA files, keyboard word lists, and the flags that trim or respell the tables.
source "$(dirname "${BASH_SOURCE[0]}")/shaping.sh"

# The values are those of KenLM's lmplz for this text, to the digits that both print.
test_a_tiny_text_gives_the_arpa_file_of_lmplz_and_a_warning() {
    printf 'a b\na c\n' >text.txt
    build model --order 2 --tokenizer whitespace --smoothing mkn --arpa model.arpa 2>stderr
    expect_text stderr "fallback discounts"
    awk -F '\t' 'NF > 1 { printf "%.5f %s %.5f\n", $1, $2, $3 }' model.arpa >values
    diff - values <<'END'
-0.52288 </s> 0.00000
0.00000 <s> -0.30103
-1.00000 <unk> 0.00000
-0.69897 a -0.30103
-0.69897 b -0.30103
-0.69897 c -0.30103
-0.22185 <s> a 0.00000
-0.45593 a b 0.00000
-0.45593 a c 0.00000
-0.18709 b </s> 0.00000
-0.18709 c </s> 0.00000
END
}

test_a_gz_name_gives_the_same_arpa_file_compressed() {
    cp "$SAMPLE" text.txt
    build model --arpa plain.arpa
    build model --arpa packed.arpa.gz
    gzip -dc packed.arpa.gz | cmp - plain.arpa
}

test_sections_with_no_ngram_are_empty() {
    echo hello >text.txt
    build model --order 5 --arpa model.arpa
    expect_equal "4 2 1 0 0" "$(sed -n 's/^ngram .=//p' model.arpa | paste -s -d ' ')"
    expect_equal '{}' "$(<model/5grams.json)"
}

test_excluded_words_give_way_to_the_next_best_and_are_not_exported() {
    cp "$SAMPLE" text.txt
    printf '\xef\xbb\xbfThe\r\n\r\n  YOU \r\nzebra' >excluded.txt
    build_and_check --exclude-words excluded.txt
    build model --exclude-words excluded.txt --combined en.combined
    expect_text en.combined "word=your,"
    if grep -iE '=(the|you),' en.combined; then fail "an excluded word was exported"; fi
}

test_a_changed_exclusion_list_reruns_only_scoring() {
    cp "$SAMPLE" text.txt
    echo you >excluded.txt
    build model --exclude-words excluded.txt
    echo the >excluded.txt
    build model --exclude-words excluded.txt
    expect_equal score "$(stages_that_ran model)"
    expect_equal you "$(jq -r '.thank[0][0]' model/bigrams.json)"
}

test_usual_case_is_judged_away_from_sentence_starts() {
    printf '%s\n' 'So I saw London. So I saw LONDON. So I saw London. So it goes.' \
        'And so I saw the US with us. Rarely so.' >text.txt
    build model --case usual --max-followers 20 --combined en.combined
    expect_equal 'I London and goes it rarely saw so the us with' \
        "$(jq -r '[.so[][0]] | sort | join(" ")' model/bigrams.json)"
    expect_equal London "$(jq -r '.["i saw"].followers[0][0]' model/trigrams.json)"
    expect_text en.combined " word=London,f="
}

# By hand, f = 255 + 16 ln p. Of 8 words a has 4, b 3 and c 1, and a word's p is a quarter of its share.
# With p(b) = p(c) = 0.17 as unigrams, p(b|a) = 2.25/4 + 0.375 * 0.17 = 0.626 gives 248, and
# p(c|a) = 0.126 gives 222. Nothing follows b or c, and a never follows a: 0.375 * 0.17 gives 211,
# which is raised above a's own f, as it is one of the first three.
test_the_word_list_has_the_frequencies_worked_out_by_hand() {
    printf 'a b\na b\na b\na c\n' >text.txt
    SOURCE_DATE_EPOCH=1700000000 build model --combined en.combined --locale en_GB
    diff - en.combined <<'END'
dictionary=main:en_gb,locale=en_GB,description=Built by spillgram,date=1700000000,version=18
 word=a,f=222
  bigram=b,f=248
  bigram=c,f=222
  bigram=a,f=223
 word=b,f=217
 word=c,f=200
END
}

test_max_words_keeps_the_commonest_and_only_bigrams_among_them() {
    cp "$SAMPLE" text.txt
    build model --combined en.combined --max-words 25 --counts-tsv
    grep -v '^<' model/1grams.tsv | LC_ALL=C sort -s -t $'\t' -k 2,2nr | sed -n '1,25s/\t.*//p' >expected
    sed -n 's/^ word=\(.*\),f=.*/\L\1/p' en.combined | diff expected -
    sed -n 's/^  bigram=\(.*\),f=.*/\L\1/p' en.combined >targets
    [[ -s targets ]]
    if grep -vxFf expected targets; then fail "a bigram points outside the list"; fi
}

test_max_bigrams_keeps_the_commonest_pairs_and_max_followers_the_best_of_each_word() {
    cp "$SAMPLE" text.txt
    build model --no-tables --combined all
    convert model --max-bigrams 40 --combined few
    expect_equal 40 "$(grep -c bigram= few)"
    if diff all few | grep '^>'; then fail 'the cut changed a line'; fi
    grep -A 1 '^ word=thank,' few | grep -q bigram=you,
    convert model --max-bigrams 0 --combined none
    grep -v bigram= all | cmp - none
    build model --no-tables --max-followers 2 --combined two
    convert model --combined inherited
    expect_same_file two inherited
    awk '!/bigram=/ { rank = 0 } rank++ <= 2' all | cmp - two
}

test_the_word_list_leaves_out_what_its_format_cannot_hold() {
    printf 'a,f=1 fine %048d\n' 0 >text.txt
    build model --tokenizer whitespace --combined en.combined
    expect_equal " word=fine,f=215" "$(tail -n +2 en.combined)"
}

test_max_size_is_never_passed_is_nearly_filled_and_changes_no_entry() {
    local size used table
    reference random_corpus 30 1500 >text.txt
    build whole --order 4
    for size in 6 300 5000 77777; do
        build capped --order 4 --max-size "$size"
        ((size == 6)) || expect_equal score "$(stages_that_ran capped)"
        used=$(cat capped/{bi,tri,4}grams.json | wc -c)
        ((used <= size && used > size - 700)) || fail "$used bytes for a cap of $size"
        for table in bigrams trigrams 4grams; do
            jq -e --slurpfile whole "whole/$table.json" \
                'to_entries | all(.value == $whole[0][.key])' "capped/$table.json"
        done
        expect_equal "$(jq keys capped/bigrams.json)" "$(jq keys capped/bigrams_support.json)"
    done
    build capped --order 4 --max-size 1G
    diff -r -q -x work -x .spillgram -x report.json -x model.json whole capped
}

# "york" is certain after "new", so the common contexts that end in "new" add nothing. "hot" is
# followed by many words, so the rarer "red hot" adds much.
test_max_size_prefers_a_context_that_changes_the_suggestions() {
    {
        printf 'in new york\n%.0s' {1..60}
        printf 'very hot %s\n' {day,tea,sun}{,,,,,,,,,,,,,,,,,,,}
        printf 'red hot chili\n%.0s' {1..12}
    } >text.txt
    build model --max-followers 3 --max-size 400
    expect_equal '["red hot"]' "$(jq -c keys model/trigrams.json)"
}

test_exports_go_to_pipes_and_gzip_files_and_exclusions_come_from_a_pipe() {
    cp "$SAMPLE" text.txt
    echo the >excluded
    build plain --no-sqlite --exclude-words excluded --arpa plain/lm --combined plain/words
    build piped --no-sqlite --exclude-words <(echo the) --arpa >(cat >lm) --combined words.gz
    wait $!
    expect_same_file plain/lm lm
    expect_same_file plain/words <(gzip -dc words.gz)
    build piped --no-sqlite --exclude-words /dev/stdin --arpa - <excluded | cmp - plain/lm
    expect_failure 2 'or gzip' build piped --arpa lm.xz
}

run_tests "$@"
