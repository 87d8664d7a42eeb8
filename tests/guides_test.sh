#!/usr/bin/env bash
# The guides' commands print what they show, and what they say of private text is true.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# follow GUIDE: runs the commands of its console blocks.
follow() {
    ln -s "$ROOT/sample" .
    awk '/^```/ { inside = $0 == "```console"; next }
        inside && (continued || sub(/^\$ /, "")) { print >"commands.sh"; continued = /\\$/; next }
        inside { print >"expected" }' "$ROOT/docs/$1.md"
    if [[ ! -f $BIN/../share/demo.html ]] && ! command -v emcc >/dev/null; then
        sed -i '/^spillgram demo/d' commands.sh
    fi
    # shellcheck source=/dev/null
    source commands.sh >got
    diff -u expected got
}

test_the_keyboard_guide_works_as_printed() {
    follow guide-keyboard
    ! grep -q '^spillgram demo' commands.sh || expect_text try.html '<script id="pack"'
    expect_text words.tsv $'gonna\t'
    expect_equal 1 "$(sqlite3 en.db "SELECT count(*) FROM _2_gram WHERE word_1 = 'spare'")"
    expect_equal 0 "$(sqlite3 safe.db "SELECT count(*) FROM _2_gram WHERE word_1 = 'spare'")"
    grep -A 1 '^ word=spare,' en.combined | grep -q bigram=key,
    expect_no_text safe.combined bigram=key,
    if grep -ai quillfeather en.combined words.tsv en.db; then fail 'a rare name passed the dictionary'; fi
}

test_each_flag_that_the_guide_names_keeps_a_rare_word_out() {
    local flags
    echo Quillfeather >names.txt
    for flags in '' '--prune 1' '--min-word-count 2' '--exclude-words names.txt'; do
        # shellcheck disable=SC2086 # each is a flag and its value
        spillgram --quiet --input "$ROOT/sample/chat.txt" --out-dir model --no-tables --no-sqlite $flags \
            --arpa out.arpa --combined out.combined --words-tsv out.tsv --presage out.db
        printf '%s ' "$(grep -ail quillfeather out.* | wc -l)"
    done >files_that_have_it
    expect_equal '4 0 0 0 ' "$(<files_that_have_it)"
}

test_the_speech_guide_works_as_printed() {
    follow guide-speech
}

run_tests "$@"
