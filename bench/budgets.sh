#!/usr/bin/env bash
# Models of $TEXT that fit a budget: the time from text to a pack, memory, and quality on $HELD_OUT.
# With $CHAT_TRAIN, $CHAT_DEV and $CHAT_TEST, also a mixture's pack.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

readonly MODEL_FLAGS=(--quiet --order 4 --smoothing mkn --no-tables)

gzip_1() {
    gzip -1 <"$text" >"$SCRATCH/gzip_1"
}

text_to_pack() {
    spillgram "${MODEL_FLAGS[@]}" --no-sqlite --input "$text" --out-dir "$SCRATCH/$1" \
        --pack "$SCRATCH/$1.sgm" --pack-size "$2"
}

pack_1mb() {
    text_to_pack pack_1mb 1000000
}

pack_5mb() {
    text_to_pack pack_5mb 5000000
}

# judge NAME TEXT LEAST_TOP3 LEAST_SAVED
judge() {
    local pack=$SCRATCH/$1.sgm top3 saved
    "$TYPIST" "$ROOT/orchestrate.sh" "$pack" "$2" --json >"$SCRATCH/accuracy.json"
    read -r top3 saved < <(jq -r '"\(.top3) \(.keystrokes_saved)"' "$SCRATCH/accuracy.json")
    target "$1, $(wc -c <"$pack") bytes: top-3, %" "$top3" '>=' "$3"
    target "$1: keystrokes saved, %" "$saved" '>=' "$4"
}

measure_max_ngrams() {
    local -a command=("$ROOT/orchestrate.sh" "${MODEL_FLAGS[@]}" --no-sqlite --input "$text"
        --out-dir "$SCRATCH/cut" --vocab-size 64000 --arpa "$SCRATCH/cut.arpa")
    "${command[@]}" --max-ngrams 750000
    spillgram eval --model "$SCRATCH/cut.arpa" --tokenizer words --input "$held_out" --json >"$SCRATCH/eval.json"
    target '750,000 n-grams: perplexity without unknown' \
        "$(jq .perplexity_without_unknown "$SCRATCH/eval.json")" '<=' 335
    target '30,000,000 n-grams in --memory 128M: peak MB' \
        "$(peak_megabytes "${command[@]}" --max-ngrams 30000000 --memory 128M)" '<=' 128
}

measure_mixture() {
    spillgram "${MODEL_FLAGS[@]}" --input "$text" --out-dir "$SCRATCH/large"
    spillgram "${MODEL_FLAGS[@]}" --input "$CHAT_TRAIN" --out-dir "$SCRATCH/small"
    spillgram mix --quiet --model "$SCRATCH/large" "$SCRATCH/small" --tune "$CHAT_DEV" \
        --pack "$SCRATCH/mixture.sgm" --pack-size 2000000
    judge mixture "$(unpacked "$CHAT_TEST")" 32 53.3
}

main() {
    local text held_out name
    : "${TYPIST:?name a program that types a text with a model, such as typing-accuracy, in TYPIST}"
    text=$(unpacked "${TEXT:?name a text file in TEXT}")
    held_out=$(unpacked "${HELD_OUT:?name another text file in HELD_OUT}")
    heading 'models that fit a budget'
    compare gzip_1 pack_1mb pack_5mb
    for name in pack_1mb pack_5mb; do
        target "text to $name, over the time of gzip -1" "${WALL[$name]} / ${WALL[gzip_1]}" '<=' 3
    done
    judge pack_1mb "$held_out" 26.8 47.2
    judge pack_5mb "$held_out" 28.7 49.8
    measure_max_ngrams
    [[ -z ${CHAT_TRAIN-} ]] || measure_mixture
}

main "$@"
