#!/usr/bin/env bash
# Next-word accuracy on $HELD_OUT of tables built from $TEXT, by size.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# judge TITLE LEAST_TOP3 [FLAG...]
judge() {
    local title=$1 least=$2 top1 top3 bytes
    shift 2
    spillgram --quiet --input "$text" --out-dir "$SCRATCH/model" --no-sqlite "$@"
    bytes=$(cat "$SCRATCH"/model/{bi,tri}grams.json | wc -c)
    "$JUDGE" "$SCRATCH/model" "$held_out" --json >"$SCRATCH/accuracy.json"
    read -r top1 top3 < <(jq -r '"\(.top1) \(.top3)"' "$SCRATCH/accuracy.json")
    target "$title: $bytes bytes, top-1 $(calculate "$top1")%, top-3" "$top3" '>=' "$least"
}

main() {
    local text held_out
    : "${JUDGE:?name a program that scores tables, such as next-word-accuracy, in JUDGE}"
    text=$(unpacked "${TEXT:?name a text file in TEXT}")
    held_out=$(unpacked "${HELD_OUT:?name another text file in HELD_OUT}")
    heading "next-word accuracy"
    judge default 28.3
    judge "5 MB" 27 --max-followers 3 --max-size 5000000
    judge "1 MB" 24.5 --max-followers 3 --max-size 1000000
    judge --legacy 0 --legacy
}

main "$@"
