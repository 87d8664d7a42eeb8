#!/usr/bin/env bash
# The packages for Python, JavaScript and Java, installed as users would, and the demo page.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

readonly PACKAGES=$ROOT/build/bindings ASKERS=$ROOT/tests/bindings

need_packages() {
    [[ -f $PACKAGES/npm.built ]] || [[ -n ${CI-} ]] || skip 'run make bindings first'
}

# make_pack FLAG...: writes model.sgm.
make_pack() {
    { cat "$ROOT/sample/messages.txt" && printf '%s\n' 'The café is fine.' 'Привет, привет!'; } >text
    spillgram --quiet --input text --out-dir model --pack model.sgm "$@"
}

install_wheel() {
    /usr/bin/python3 -m pip install -q --no-index --root-user-action=ignore --target site "$PACKAGES"/*.whl
    export PYTHONPATH=$PWD/site PYTHONUTF8=1
}

install_npm_package() {
    mkdir -p node_modules/spillgram
    tar -xzf "$PACKAGES"/spillgram-*.tgz -C node_modules/spillgram --strip-components 1
    cp "$ASKERS/ask.mjs" .
}

# expect_same_answers QUESTIONS: leaves them in `answers`.
expect_same_answers() {
    "$TOOLS/ask" model.sgm <"$1" >answers
    /usr/bin/python3 "$ASKERS/ask.py" model.sgm <"$1" | diff answers -
    node ask.mjs model.sgm <"$1" | diff answers -
    java -Xcheck:jni -Djava.library.path="$PACKAGES" -cp "$PACKAGES/spillgram.jar" "$ASKERS/Ask.java" model.sgm <"$1" |
        diff answers -
}

test_one_set_of_questions_gets_the_same_answers_in_all_four_languages() {
    need_packages
    install_wheel
    install_npm_package
    make_pack --case usual
    expect_same_answers "$ASKERS/questions.tsv"
    expect_text answers "predict: $(spillgram predict --model model.sgm --complete --top 3 --json 'Thank you s' |
        jq -r '.suggestions[] | "\(.word) \(.probability)"' | awk '{ printf "%s%s %.4f", (NR > 1 ? " " : ""), $1, $2 }')"
    expect_text answers "score: $(echo 'Thank you so much.' | spillgram score --model model.sgm --input - |
        awk '{ printf "%.4f", $1 }')"
    expect_text answers 'predict: London '
    expect_text answers 'damage: refused'
    expect_equal 4 "$(grep -c '^suggest: .*Zanzibar' answers)"
    expect_equal 'suggest: ' "$(tail -n 1 answers)"
}

test_the_unicode_of_javascript_cuts_text_as_utf8proc_does() {
    need_packages
    install_npm_package
    python3 "$ROOT/tests/tools/messy_text.py" valid 7 | tr '\0\t\r' '  \n' | cut -b 1-60000 >text
    spillgram --quiet --input text --out-dir model --pack model.sgm --emoji --locale tr 2>log
    awk '{ print "score\t" $0 }' text >questions
    "$TOOLS/ask" model.sgm <questions >answers
    (($(sort -u answers | wc -l) > 50)) || fail "the text is too plain"
    node ask.mjs model.sgm <questions | diff answers -
}

test_python_serves_a_program_written_for_kenlm() {
    need_packages
    install_wheel
    # shellcheck disable=SC1003 # the backslashes are ARPA's
    printf '%s\n' '\data\' 'ngram 1=4' 'ngram 2=2' '' '\1-grams:' $'-2\t<unk>\t0' $'-99\t<s>\t-0.5' $'-1\t</s>\t0' \
        $'-0.25\tA\t-0.125' '' '\2-grams:' $'-0.75\t<s> A' $'-1.5\tA </s>' '' '\end\' >lm.arpa
    spillgram convert --quiet --model lm.arpa --pack model.sgm 2>log
    /usr/bin/python3 - <<'END'
import copy, os, pickle
import spillgram as kenlm

def raises(kind, call):
    try:
        call()
    except kind as error:
        return str(error)
    raise AssertionError(f"no {kind}")

model = kenlm.LanguageModel("model.sgm", kenlm.Config())
assert (model.order, model.path) == (2, os.path.abspath(b"model.sgm"))
assert "A" in model and b"A" in model and "a" not in model and "<unk>" not in model
rounded = [(round(score * 8) / 8, *rest) for score, *rest in model.full_scores("A b A")]
assert rounded == [(-0.75, 2, False), (-2.125, 1, True), (-0.25, 1, False), (-1.5, 2, False)], rounded
assert abs(model.score("A", eos=False) + 0.75) < 0.01 and abs(model.perplexity("A") - 10**1.125) < 0.1
first, second = kenlm.State(), kenlm.State()
model.BeginSentenceWrite(first)
assert model.BaseFullScore(first, "A", second)[1:] == (2, False)
assert first != second and len({second, copy.copy(second), copy.deepcopy(second)}) == 1
twin = pickle.loads(pickle.dumps(kenlm.Model.from_bytes(open("model.sgm", "rb").read())))
assert twin.score("A") == model.score("A")
assert "another model" in raises(ValueError, lambda: twin.BaseScore(second, "A", first))
assert "convert" in raises(OSError, lambda: kenlm.Model("lm.arpa"))
raises(FileNotFoundError, lambda: kenlm.Model("absent"))
raises(TypeError, lambda: model.score(5))
END
}

test_a_person_can_type_on_the_demo_page() {
    need_packages
    make_pack --case usual
    spillgram demo --model model.sgm --out 'try it.html'
    timeout 200 node "$ASKERS/type_in_demo.mjs" 'try it.html' '#learn' '#text' Tha Tab \
        '#suggestions :nth-child(2)' 'Zanzibar. Za' >seen
    local -a lines
    mapfile -t lines <seen
    [[ ${lines[0]} == 'Order 3, '*' kB | width 360' ]] || fail "${lines[0]}"
    expect_equal "Thank |$(spillgram predict --model model.sgm --top 3 thank | cut -f 1 | paste -sd '|')" "${lines[4]}"
    [[ ${lines[5]} == "Thank $(cut -d '|' -f 3 <<<"${lines[4]}") |"* ]] || fail "${lines[5]}"
    [[ ${lines[6]} == *'|Zanzibar|'* ]] || fail "it did not learn: ${lines[6]}"
}

test_the_demo_keeps_words_as_text_and_refuses_what_cannot_suggest() {
    need_packages
    local word='</script><img/src=x/onerror=document.body.remove()>'
    printf '%s\n' "$word" "$word b" >text
    spillgram --quiet --input text --out-dir model --tokenizer whitespace --pack model.sgm
    spillgram demo --model model.sgm --out page.html
    timeout 200 node "$ASKERS/type_in_demo.mjs" page.html '#text' Tab >seen
    expect_text seen "$word |"
    spillgram convert --quiet --model model --pack fast.sgm --pack-layout fast
    expect_failure 1 fast spillgram demo --model fast.sgm --out page.html
    expect_failure 1 'is no pack' spillgram demo --model model --out page.html
    expect_failure 2 'overwrite the model' spillgram demo --model model.sgm --out model.sgm
}

run_tests "$@"
