#!/usr/bin/env bash
# The files for keyboards, and --offensive-words in every output and query.
source "$(dirname "${BASH_SOURCE[0]}")/shaping.sh"

keyboard_files() {
    printf '%s\n' --combined "$1.combined" --words-tsv "$1.tsv" --presage "$1.db"
}

# Every row of a Presage database, as --counts-tsv would write it.
presage_rows() {
    sqlite3 -tabs "$1" "SELECT word, count FROM _1_gram; SELECT word_1 || ' ' || word, count FROM _2_gram;
        SELECT word_2 || ' ' || word_1 || ' ' || word, count FROM _3_gram"
}

# expect_never_suggested WORD MODEL: not even to one who types it all the time.
expect_never_suggested() {
    printf 'thank %s\n' "$1" "$1" "$1" >typed.txt
    printf '%s\n' 'thank ' "thank ${1:0:2}" "${1:0:2}" |
        spillgram predict --model "$2" --complete --top 500 --history typed.txt >answers
    expect_text answers thank
    if grep -i "^$1"$'\t' answers; then fail "$2 suggests $1"; fi
}

# expect_flagged_and_unlisted WORD NAME
expect_flagged_and_unlisted() {
    grep -qE "^ word=$1,f=[1-9][0-9]*,possibly_offensive=true$" "$2.combined" || fail "$1 is not flagged in $2"
    if { grep bigram= "$2.combined" && cat "$2.tsv" && presage_rows "$2.db"; } | grep -E "(^|[ =])$1[,[:space:]]"; then
        fail "$2 would suggest $1"
    fi
}

test_offensive_words_stay_known_and_nothing_suggests_them() {
    local word model
    cp "$SAMPLE" text.txt
    printf '\xef\xbb\xbfYOU\r\n\r\n zounds \r\n' >rude.txt
    build plain --no-tables --no-sqlite --arpa plain.arpa
    # shellcheck disable=SC2046 # the names have no spaces
    build model --offensive-words <(cat rude.txt) $(keyboard_files en) --arpa en.arpa --pack en.sgm --max-words 50
    build model --offensive-words rude.txt --pack sized.sgm --pack-size 3K
    expect_same_file plain.arpa en.arpa
    for word in you zounds; do
        expect_flagged_and_unlisted "$word" en
        for model in model en.sgm sized.sgm; do expect_never_suggested "$word" "$model"; done
    done
    expect_equal 50 "$(grep ' word=' en.combined | grep -vc offensive)"
    grep -A 1 '^ word=you,' en.combined | grep -q bigram=
    expect_no_text model/bigrams.json '["you",'
    expect_no_text model/trigrams.json '["you",'
    spillgram prob --model en.sgm --json you | jq -e '.words[0].unknown | not'
    build model
    expect_equal you "$(jq -r '.thank[0][0]' model/bigrams.json)"
}

test_offensive_words_are_barred_in_every_spelling_where_case_is_kept() {
    printf '%s\n' 'We thank Rose. We thank rose. We thank ROSE.' >text.txt
    printf '%s\n' rose zounds >rude.txt
    build model --case keep --offensive-words rude.txt --pack en.sgm --combined en.combined
    expect_equal 4 "$(grep -c offensive en.combined)"
    for model in model en.sgm; do
        expect_never_suggested Rose "$model"
        expect_never_suggested Zounds "$model"
    done
}

# shellcheck disable=SC2046 # the names have no spaces
test_convert_and_mix_take_offensive_words_and_keep_those_of_their_models() {
    local name word
    cp "$SAMPLE" text.txt
    printf '%s\n' you zounds >rude.txt
    printf '%s\n' so milk >more.txt
    echo milk >excluded.txt
    build model --no-tables --offensive-words rude.txt --pack model.sgm
    echo 'we thank zounds' >other.txt
    spillgram --quiet --input other.txt --out-dir other --no-tables --order 2
    local -a lists=(--offensive-words more.txt --exclude-words excluded.txt)
    convert model "${lists[@]}" $(keyboard_files directory) --pack directory.sgm
    convert model.sgm "${lists[@]}" $(keyboard_files pack) --pack pack.sgm
    mix --model model other --weights 1,1 "${lists[@]}" $(keyboard_files mixed) --pack mixed.sgm --pack-size 4K
    for name in directory pack mixed; do
        for word in you so zounds; do
            [[ $name$word != packzounds ]] || continue # a pack has only a hash of it
            expect_flagged_and_unlisted "$word" "$name"
            expect_never_suggested "$word" "$name.sgm"
        done
        expect_no_text "$name.combined" =milk,
    done
}

test_a_pack_of_a_directory_bars_the_words_that_the_directory_excludes() {
    cp "$SAMPLE" text.txt
    build model --no-tables --exclude-words <(echo you)
    convert model --pack en.sgm
    expect_never_suggested you en.sgm
}

test_the_word_list_has_the_header_keys_of_its_language() {
    local locale keys
    echo 'a b' >text.txt
    build model --no-tables --order 2
    while read -r locale keys; do
        convert model --locale "$locale" --combined words
        expect_equal "version=18$keys" "$(head -n 1 words | grep -o 'version=.*')"
    done <<'END'
de ,REQUIRES_GERMAN_UMLAUT_PROCESSING=1
DE-ch ,REQUIRES_GERMAN_UMLAUT_PROCESSING=1
ru_RU ,MULTIPLE_WORDS_DEMOTION_RATE=50
del
fr
END
}

test_words_come_by_falling_count_in_their_usual_spelling() {
    printf '%s\n' "So I saw London, I saw 2 zebras. Don't go. I go." >text.txt
    printf '%s\n' Paris >names.txt
    build model --exclude-words <(echo zebras) --vocab names.txt --min-word-count 1 --words-tsv words.tsv.gz 2>/dev/null
    diff - <(gzip -dc words.tsv.gz | tr '\t' =) <<'END'
I=3
go=2
saw=2
don't=1
London=1
so=1
Paris=1
END
}

# shellcheck disable=SC2046 # the names have no spaces
test_a_wiki_dump_and_a_text_with_nothing_to_suggest_give_the_files_too() {
    echo tide >rude.txt
    spillgram wiki --quiet --input "$ROOT/sample/dump.xml" --out-dir wiki --offensive-words rude.txt \
        $(keyboard_files wiki)
    expect_flagged_and_unlisted tide wiki
    expect_text wiki.tsv $'mill\t2'
    echo tide >text.txt
    build model --offensive-words rude.txt $(keyboard_files none)
    expect_flagged_and_unlisted tide none
    expect_equal '' "$(cat none.tsv && presage_rows none.db)"
}

test_a_word_that_would_be_a_comment_is_left_out() {
    echo '#tag a#b' >text.txt
    expect_equal $'a#b\t1' "$(build model --tokenizer whitespace --words-tsv -)"
}

test_presage_gets_the_counts_of_the_words_that_it_can_take() {
    local order
    { cat "$SAMPLE" && reference random_corpus 7 300; } >text.txt
    for order in 2 4; do
        build "model$order" --order "$order" --shards 3 --no-tables --counts-tsv --exclude-words <(echo the) --presage en.db
        cat "model$order"/[123]grams.tsv | grep -vE "[<']|(^| )the[[:space:]]" >expected
        presage_rows en.db | diff expected -
    done
    convert model4 --shards 1 --presage again.db
    expect_same_file en.db again.db
    convert model4 --prune 1 2 --presage pruned.db
    awk -F '\t' '$2 > ($1 ~ / / ? 2 : 1)' expected | diff - <(presage_rows pruned.db)
    expect_failure 2 'no compressed database' convert model4 --presage en.db.gz
}

# Of a billion words a has 0.75. Then b follows it half the time, and a follows those a tenth.
test_a_model_without_counts_gives_those_of_a_billion_words() {
    cat >tiny.arpa <<'END'
\data\
ngram 1=2
ngram 2=2
ngram 3=1
\1-grams:
-0.12493874 a
-0.60205999 b
\2-grams:
-0.30103 a b
0 b a
\3-grams:
-1 a b a
\end\
END
    convert tiny.arpa --presage en.db --words-tsv words.tsv
    diff - <(presage_rows en.db | cat words.tsv - | awk -F '\t' '{ printf "%s=%.1f\n", $1, $2 / 1e6 }') <<'END'
a=750.0
b=250.0
a=750.0
b=250.0
a b=375.0
b a=250.0
a b a=37.5
END
}

test_a_mixture_of_longer_models_lists_the_bigrams_of_order_two() {
    local order
    for order in 2 4; do
        cp "$SAMPLE" text.txt
        build "chat$order" --order "$order" --no-tables
        reference random_corpus 3 100 >text.txt
        build "books$order" --order "$order" --no-tables
        mix --model "chat$order" "books$order" --weights 3,1 --vocab-size 90 --combined "$order.combined" --arpa "$order.arpa"
    done
    expect_text 2.combined bigram=
    expect_same_file 2.combined 4.combined
    expect_text 4.arpa '\4-grams:'
}

run_tests "$@"
