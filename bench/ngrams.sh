#!/usr/bin/env bash
# Builds models from $TEXT beside `gzip -1`, and beside build_ngrams.py if $ORIGINAL names it.
# shellcheck disable=SC2317 # compare() calls the contenders
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

build() {
    spillgram --quiet --input "$text" --out-dir "$SCRATCH/${FUNCNAME[1]}" "$@"
}

gzip_1() { gzip -1 <"$text" >/dev/null; }
default() { build; }
no_sqlite() { build --no-sqlite; }
legacy() { build --legacy; }
small_input() { text=$ROOT/sample/messages.txt build; }

original() {
    local out=$SCRATCH/original
    python3 "$ORIGINAL" --input "$text" --workers "$(nproc)" --output "$out/trigrams.json" \
        --output-bigrams "$out/bigrams.json" --output-bigrams-support "$out/bigrams_support.json"
}

compare_with_original() {
    local file
    ROUNDS=1 compare original
    for file in trigrams.json bigrams.json bigrams_support.json; do
        cmp "$SCRATCH/original/$file" "$SCRATCH/legacy/$file" || die "--legacy differs in $file"
    done
    echo "--legacy wrote the same bytes as the original"
    target "default, times as fast as the original" "${WALL[original]} / ${WALL[default]}" '>=' 110
    target "--no-sqlite, times as fast" "${WALL[original]} / ${WALL[no_sqlite]}" '>=' 130
}

main() {
    local text peak
    text=$(unpacked "${TEXT:?name a text file in TEXT}")
    heading "n-grams of $(wc -c <"$text") bytes"
    compare gzip_1 default no_sqlite legacy small_input
    target "default, over the time of gzip -1" "${WALL[default]} / ${WALL[gzip_1]}" '<=' 0.82
    target "--no-sqlite, over the time of gzip -1" "${WALL[no_sqlite]} / ${WALL[gzip_1]}" '<=' 0.69
    target "a small input, seconds" "${WALL[small_input]}" '<=' 1
    peak=$(peak_megabytes "$ROOT/orchestrate.sh" --quiet --input "$text" --out-dir "$SCRATCH/peak")
    target "peak memory, MB" "$peak" '<=' 1024
    [[ -z ${ORIGINAL-} ]] || compare_with_original
}

main "$@"
