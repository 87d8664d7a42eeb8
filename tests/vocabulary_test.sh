#!/usr/bin/env bash
# Closed vocabularies, the lists that they are read from, and words that keep their case.
source "$(dirname "${BASH_SOURCE[0]}")/models.sh"

repeat() {
    seq "$1" | sed "s/.*/$2/"
}

# words_of LIST [FLAG...]: the vocabulary that the list gives, without its markers.
words_of() {
    rm -rf model
    build model --order 2 --no-tables --vocab "$@"
    sqlite3 model/counts.sqlite "SELECT w FROM words WHERE w NOT LIKE '<%>' ORDER BY id" | paste -s -d ' '
}

test_a_closed_vocabulary_equals_the_naive_model_in_every_output() {
    local flags
    reference random_corpus 30 200 >text.txt
    tr -s ' ' '\n' <text.txt | grep -x '[a-d][a-h]*' | sort -u >list.txt
    printf '%s\n' absent aaaaaa zebra >>list.txt
    while read -r -a flags; do
        rm -rf model
        build model --shards 3 --spill-entries 300 --counts-tsv --arpa model.arpa "${flags[@]}"
        reference check_model text.txt model --counts-tsv --arpa model.arpa "${flags[@]}"
    done <<'END'
--vocab list.txt
--min-word-count 12 --order 4 --smoothing mkn
--vocab-size 17
--vocab list.txt --min-word-count 20 --vocab-size 25 --order 2
END
}

test_the_size_keeps_the_commonest_words_and_breaks_ties_by_byte_order() {
    echo 'd d d c c b b e e a' >text.txt
    printf '%s\n' a b c d e y z >list.txt
    expect_equal 'b c d' "$(words_of list.txt --vocab-size 3)"
    expect_equal 3 "$(jq .totals.unknown_words model/report.json)"
    expect_equal 'a b c d e y' "$(words_of list.txt --vocab-size 6)"
    { repeat 65535 a && repeat 65537 b && repeat 65536 c; } >text.txt
    expect_equal 'b c' "$(words_of list.txt --vocab-size 2)"
}

test_a_literal_unk_gives_the_model_of_the_closed_vocabulary() {
    printf 'the mill turns\nthe wheel turns the mill\n' >text.txt
    build closed --min-word-count 2 --counts-tsv --arpa closed/model.arpa
    sed -i 's/wheel/<unk>/' text.txt
    build literal --counts-tsv --arpa literal/model.arpa
    expect_same_results closed literal
}

test_lists_are_read_as_people_have_them() {
    local name content
    echo 'The old mill turns' >text.txt
    while IFS='|' read -r name content; do
        printf '%b' "$content" >"$name"
        expect_equal "$name: mill the wheel" "$name: $(words_of "$name" 2>stderr)"
        expect_equal '' "$(<stderr)"
    done <<'END'
windows.txt|\xef\xbb\xbfThe\r\n\r\n mill \r\nwheel
cmudict|;;; comment\nMILL  M IH1 L\nTHE  DH AH0\nTHE(2)  DH IY0\nWHEEL  W IY1 L\n
sphinx.dic|mill M IH L\nthe DH AH\nthe(2) DH IY\nwheel W IY L\n
kaldi.txt|<eps> 0\n<UNK> 1\nmill 2\nthe 3\nwheel 4\n<s> 5\n</s> 6\n
counts.tsv|word\tcount\nthe\t1,200\nmill\t7\nwheel\t1\n
counts.csv|Frequent words\n\n"Word";"Count"\n"the";12\n"mill";7\n;\n"wheel";1\n
quoted.tsv|"the"\t"1 200"\n"mill"\t"7"\n"wheel"\t"1"\n
ranked.csv|rank,word,share\n1,the,0.5\n2,mill,0.25\n3,wheel,1e-3\n
uniq.txt|     12 the\n      7 mill\n      1 wheel\n
stems.dic|3\nmill/SM\nthe\nwheel/DG po:noun\n
en.combined|dictionary=main:en,locale=en\n word=the,f=200\n  bigram=old,f=1\n word=mill,f=9\n word=wheel,f=9\n
END
    printf 'the\nmill\n' | gzip >first.gz
    expect_equal 'mill the wheel' "$(words_of first.gz <(echo wheel))"
}

test_a_phrase_in_a_plain_list_is_named_and_does_not_stand_for_its_first_word() {
    echo 'The old mill turns' >text.txt
    printf '%s\n' the 'old town' mill >list.txt
    expect_equal 'mill the' "$(words_of list.txt 2>stderr)"
    expect_text stderr "list.txt, line 2 is left out: 'old town'"
}

test_a_list_that_leaves_most_of_the_text_unknown_gets_a_warning() {
    echo 'The old mill turns' >text.txt
    echo the,old,mill >list.txt
    expect_equal the "$(words_of list.txt 2>stderr)"
    expect_text stderr "most of the text is <unk>: it has only 1 of the vocabulary's words"
    printf '%s\n' the old >list.txt
    expect_equal 'old the' "$(words_of list.txt 2>stderr)"
    expect_no_text stderr 'most of the text'
}

test_under_whitespace_any_field_is_a_word() {
    echo ', a' >text.txt
    printf '%s\n' 1 1,000 '#' '##ing' , and/or A >list.txt
    expect_equal '# ##ing , 1 1,000 A and/or' "$(words_of list.txt --tokenizer whitespace)"
}

test_a_dic_is_inflected_by_the_aff_beside_it() {
    echo 'work' >text.txt
    printf '%s\n' 4 try/B work/AB 'stem/NC' wrongg/X >en.dic
    printf '%s\n' 'NEEDAFFIX N' 'FORBIDDENWORD X' 'PFX A Y 1' 'PFX A 0 re .' \
        'SFX B Y 2' 'SFX B 0 ed [^y]' 'SFX B y ied y' 'SFX C N 1' 'SFX C 0 let/D .' \
        'SFX D N 1' 'SFX D 0 s' >en.aff
    expect_equal 'rework reworked stemlet stemlets tried try work worked' "$(words_of en.dic)"
    printf 'SET ISO8859-1\nFLAG long\nAF 1\nAF AaBb\nSFX Bb Y 1\nSFX Bb \xe9 \xe9es [^t]\xe9\n' >fr.aff
    printf '3\nwork\ncaf\xe9/1\n\xe9t\xe9/1\n' >fr.dic
    expect_equal 'café cafées work été' "$(words_of fr.dic)"
    printf 'FLAG num\nSFX 12 Y 1\nSFX 12 0 s .\nSFX 1 Y 1\nSFX 1 0 y .\n' >fr.aff
    printf '1\nwork/7,12\n' >fr.dic
    expect_equal 'work works' "$(words_of fr.dic)"
}

test_a_dic_in_shared_memory_is_no_pipe_and_keeps_its_aff() {
    local directory words
    directory=$(mktemp -d /dev/shm/spillgram-test.XXXXXX) || skip 'no /dev/shm'
    echo 'work' >text.txt
    printf '1\nwork/A\n' >"$directory/en.dic"
    printf 'SFX A Y 1\nSFX A 0 s .\n' >"$directory/en.aff"
    words=$(words_of "$directory/en.dic") || true
    rm -r "$directory"
    expect_equal 'work works' "$words"
}

test_a_listed_word_that_the_text_lacks_keeps_the_spelling_of_its_list() {
    local usual="SELECT group_concat(usual) FROM words"
    echo 'the mill' >text.txt
    printf '%s\n' mill London Rose rose >list.txt
    printf '%s\n' 'PARIS  P EH R IH S' >lexicon.txt
    words_of list.txt lexicon.txt
    expect_equal London "$(sqlite3 model/counts.sqlite "$usual")"
}

test_a_vocabulary_that_keeps_nothing_names_the_cause() {
    echo 'the mill' >text.txt
    printf '\n\n' >empty.txt
    echo zebra >other.txt
    echo '{"the": 0, "mill": 1}' >vocab.json
    expect_failure 1 'empty.txt is empty' build model --vocab empty.txt
    expect_failure 1 'vocab.json is JSON' build model --vocab vocab.json
    expect_failure 1 'missing.txt' build model --vocab missing.txt
    expect_failure 1 "none of the vocabulary's words occurs" build model --vocab other.txt
    expect_failure 1 'lower --min-word-count' build model --min-word-count 2
    expect_failure 2 '--vocab-size' build model --vocab-size 0
}

test_another_size_needs_no_second_survey_and_a_changed_list_counts_again() {
    cp "$SAMPLE" text.txt
    build model --vocab-size 30
    build model --vocab-size 20
    expect_equal '[true]' \
        "$(jq -c '[.tasks[] | select(.name | startswith("survey")) | .reused] | unique' model/report.json)"
    echo the >list.txt
    build model --vocab list.txt --counts-tsv
    echo you >>list.txt
    build model --vocab list.txt
    build fresh --vocab list.txt
    expect_same_results fresh model
}

test_with_case_kept_a_first_word_takes_its_usual_spelling() {
    local entries
    printf '%s\n' 'Wir essen das Essen' 'Essen wir das Essen' 'Das wissen Sie und sie und sie' \
        'Sie essen das Essen' >text.txt
    printf '%s\n' 'wir essen das Essen' 'Essen wir das Essen' 'das wissen Sie und sie und sie' \
        'sie essen das Essen' >expected.txt
    spillgram --quiet --input expected.txt --out-dir expected --tokenizer whitespace --counts-tsv
    for entries in 1 2 3 1000; do
        build "model$entries" --case keep --counts-tsv --spill-entries "$entries"
        expect_same_file expected/3grams.tsv "model$entries/3grams.tsv"
    done
    build closed --case keep --counts-tsv --vocab-size 3
    expect_equal $'</s> 4 <s> 4 <unk> 8 Essen 4 das 4 sie 3' "$(tr '\t' ' ' <closed/1grams.tsv | paste -s -d ' ')"
    printf '%s\n' sie absent >excluded.txt
    build model --case keep --exclude-words excluded.txt
    expect_equal '["keep",["Sie","absent","sie"]]' "$(jq -c '[.case, (.excluded_words | sort)]' model/model.json)"
}

test_a_first_word_keeps_its_spelling_across_the_end_of_a_buffer() {
    repeat 6000 'The mill sees the wheel' >text.txt
    build model --case keep --counts-tsv --spill-entries 4000
    expect_equal '6000' "$(cut -f 2 model/3grams.tsv | sort -u)"
}

run_tests "$@"
