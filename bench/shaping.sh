#!/usr/bin/env bash
# Count cut-offs beside KenLM, if $KENLM names the directory of its programs. Then a mixture of TEXT
# and CHAT_TRAIN: its weight, its perplexity, its time and memory, and how that time grows.
# shellcheck disable=SC2317 # compare() calls the contenders
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

gzip_1() { gzip -1 <"$SCRATCH/tokenized.txt" >/dev/null; }

pruned() {
    spillgram --quiet --input "$SCRATCH/tokenized.txt" --out-dir "$SCRATCH/pruned" --order 5 \
        --tokenizer whitespace --smoothing mkn --prune 0 1 1 --no-tables --no-sqlite \
        --arpa "$SCRATCH/pruned/model.arpa"
}

lmplz() {
    mkdir "$SCRATCH/lmplz"
    "$KENLM/lmplz" -o 5 -S 1G -T "$SCRATCH/lmplz/" --prune 0 1 1 --text "$SCRATCH/tokenized.txt" \
        --arpa "$SCRATCH/lmplz/model.arpa"
}

measure_cutoffs() {
    "$ROOT/build/tools/tokenize" --input "$1" | sed 's/^<s> //; s/ <\/s>$//; s/<skip>/0/g' >"$SCRATCH/tokenized.txt"
    heading 'order 5 with --prune 0 1 1'
    compare gzip_1 pruned ${KENLM:+lmplz}
    [[ -z ${KENLM-} ]] || target 'times as fast as lmplz' "${WALL[lmplz]} / ${WALL[pruned]}" '>=' 8
}

# build NAME TEXT
build() {
    spillgram --quiet --input "$2" --out-dir "$SCRATCH/$1" --smoothing mkn --no-tables
}

# mixture NAME [WRAPPER...]: of the model NAME and the chat.
mixture() {
    "${@:2}" "$ROOT/orchestrate.sh" mix --quiet --model "$SCRATCH/$1" --model "$SCRATCH/chat" \
        --tune "$SCRATCH/dev.txt" --json --arpa "$SCRATCH/$1.arpa"
}

mix_whole() { mixture whole; }
mix_tenth() { mixture tenth; }

ngrams_in() {
    awk -F = '/^ngram/ { sum += $2 } /^\\1-grams/ { print sum; exit }' "$1"
}

measure_mixing() {
    local weight perplexity
    head -n $(($(wc -l <"$1") / 10)) "$1" >"$SCRATCH/tenth.txt"
    cp "$(unpacked "${CHAT_DEV:?name a text to tune on in CHAT_DEV}")" "$SCRATCH/dev.txt"
    build whole "$1"
    build tenth "$SCRATCH/tenth.txt"
    build chat "${CHAT_TRAIN:?name a small text in CHAT_TRAIN}"
    heading 'a tuned mixture of order 3, as an ARPA file'
    compare gzip_1 mix_whole mix_tenth
    weight=$(jq '.weights[0]' "$SCRATCH/mix_whole.out")
    perplexity=$(spillgram eval --model "$SCRATCH/whole.arpa" --tokenizer words --json \
        --input "${CHAT_TEST:?name a text to try it on in CHAT_TEST}" | jq .perplexity_without_unknown)
    target "distance of TEXT's weight, $weight, from 0.27" "sqrt(($weight - 0.27) ^ 2)" '<=' 0.03
    target 'perplexity without unknown' "$perplexity" '<=' 102
    target 'seconds' "${WALL[mix_whole]}" '<=' 30
    target 'peak megabytes' "$(mixture whole peak_megabytes | tail -n 1)" '<=' 1024
    target 'time for each n-gram, against a tenth of the text' \
        "${WALL[mix_whole]} / $(ngrams_in "$SCRATCH/whole.arpa") / (${WALL[mix_tenth]} / $(ngrams_in "$SCRATCH/tenth.arpa"))" \
        '<=' 1.3
}

main() {
    local text
    text=$(unpacked "${TEXT:?name a text file in TEXT}")
    ROUNDS=$((ROUNDS < 3 ? ROUNDS : 3))
    measure_cutoffs "$text"
    measure_mixing "$text"
}

main "$@"
