# shellcheck shell=bash
# What the tests of --prune, convert and mix share.
source "$(dirname "${BASH_SOURCE[0]}")/models.sh"

backoff() {
    reference backoff "$@"
}

# build_arpa NAME [FLAG...]: the directory NAME and the file NAME.arpa, of NAME.txt.
build_arpa() {
    spillgram --quiet --workers 1 --input "$1.txt" --out-dir "$1" --tokenizer whitespace --no-tables \
        --arpa "$1.arpa" "${@:2}"
}

convert() {
    spillgram convert --quiet --workers 1 --model "$@"
}

mix() {
    spillgram mix --quiet --workers 1 "$@"
}

words_of() {
    sed -n '/^\\1-grams:/,/^$/p' "$1" | cut -s -f 2 | paste -s -d ' '
}
