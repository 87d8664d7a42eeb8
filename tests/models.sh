# shellcheck shell=bash
# What the tests of built models share.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

export SAMPLE=$ROOT/sample/messages.txt

reference() {
    python3 -B "$ROOT/tests/reference/$1.py" "${@:2}"
}

# build DIRECTORY [FLAG...]: a model of text.txt.
build() {
    spillgram --quiet --input text.txt --out-dir "$@"
}

# build_and_check [FLAG...]: builds text.txt in pieces, and holds it against the naive model.
build_and_check() {
    rm -rf model
    build model --no-sqlite --shards 3 --workers 1 --spill-entries 300 "$@"
    reference check_model text.txt model "$@"
}

# The files that the user gets, but for the report.
expect_same_results() {
    diff -r -q -x work -x .spillgram -x report.json "$1" "$2" >&2 || fail "$1 and $2 differ"
}

stages_that_ran() {
    jq -r '[.stages[] | select(.reused | not) | .name] | join(" ")' "$1/report.json" ||
        echo 'no report'
}
