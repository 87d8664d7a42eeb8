#!/usr/bin/env bash
# The pack's size and speed. Both layouts of a 5-gram of 30 MB of $TEXT score 10 MB more of it, beside
# KenLM if $KENLM names the directory of its programs. Then a 5 MB pack suggests words for $HELD_OUT.
# shellcheck disable=SC2317 # compare() calls the contenders
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

readonly TIMER=$ROOT/build/tools/pack_speed UNSEEN=$SCRATCH/unseen.txt

tokenized() {
    "$ROOT/build/tools/tokenize" --input "$1" | sed 's/^<s> //; s/ <\/s>$//; s/<skip>/0/g'
}

# figure FILE NAME: of the timer's output.
figure() {
    sed -n "s/^$2 //p" "$SCRATCH/$1"
}

score_fast() { spillgram score --model "$SCRATCH/fast.sgm" --input "$UNSEEN" --workers 1; }
score_small() { spillgram score --model "$SCRATCH/small.sgm" --input "$UNSEEN" --workers 1; }
kenlm_probing() { "$KENLM/query" -v sentence "$SCRATCH/probing.bin" <"$UNSEEN"; }
kenlm_trie() { "$KENLM/query" -v sentence "$SCRATCH/trie.bin" <"$UNSEEN"; }

build_models() {
    local layout
    head -c 30000000 "$1" | sed '$d' >"$SCRATCH/piece"
    tokenized "$SCRATCH/piece" >"$SCRATCH/seen.txt"
    tail -c 10000000 "$1" | sed 1d >"$SCRATCH/piece"
    tokenized "$SCRATCH/piece" >"$UNSEEN"
    for layout in small fast; do
        spillgram --quiet --input "$SCRATCH/seen.txt" --out-dir "$SCRATCH/model" --order 5 \
            --tokenizer whitespace --smoothing mkn --no-sqlite --no-tables \
            --arpa "$SCRATCH/model.arpa" --pack "$SCRATCH/$layout.sgm" --pack-layout "$layout"
        "$TIMER" score "$SCRATCH/$layout.sgm" "$UNSEEN" >"$SCRATCH/$layout.times"
        echo "$layout: $(paste -sd ' ' "$SCRATCH/$layout.times")"
    done
}

# perplexity_error LAYOUT EXACT: in percent.
perplexity_error() {
    calculate "100 * sqrt(($(figure "$1.times" perplexity) / $2 - 1) ^ 2)"
}

race_kenlm() {
    local exact step
    "$KENLM/build_binary" probing "$SCRATCH"/{model.arpa,probing.bin} 2>/dev/null
    "$KENLM/build_binary" -q 8 -b 8 -a 22 -S 1G trie "$SCRATCH"/{model.arpa,trie.bin} 2>/dev/null
    exact=$("$KENLM/query" -v summary "$SCRATCH/probing.bin" <"$UNSEEN" 2>/dev/null | sed -n '1s/.*\t//p')
    target 'fast: perplexity off by, percent' "$(perplexity_error fast "$exact")" '<=' 0.1
    target 'small: perplexity off by, percent' "$(perplexity_error small "$exact")" '<=' 1
    compare kenlm_probing score_fast kenlm_trie score_small
    target 'fast: times as fast as probing' "${WALL[kenlm_probing]} / ${WALL[score_fast]}" '>=' 3
    target 'small: times as fast as the trie' "${WALL[kenlm_trie]} / ${WALL[score_small]}" '>=' 1.2
    [[ -x $KENLM/kenlm_benchmark ]] || return 0
    "$KENLM/kenlm_benchmark" -v -m "$SCRATCH/probing.bin" <"$UNSEEN" >"$SCRATCH/ids"
    step=$("$KENLM/kenlm_benchmark" -q -t 1 -m "$SCRATCH/probing.bin" <"$SCRATCH/ids" 2>/dev/null |
        awk '/^Seconds per query/ { print $7 * 1e9 }')
    target 'fast: times as fast word by word' "$step / $(figure fast.times step_ns)" '>=' 1
}

bench_scoring() {
    local ngrams
    heading 'A 5-gram of 30 MB of text'
    build_models "$1"
    ngrams=$(head "$SCRATCH/model.arpa" | awk -F = '/^ngram/ { sum += $2 } END { print sum }')
    target 'fast: bytes an n-gram' "$(wc -c <"$SCRATCH/fast.sgm") / $ngrams" '<=' 12
    target 'small: bytes an n-gram' "$(wc -c <"$SCRATCH/small.sgm") / $ngrams" '<=' 3.5
    if [[ -n ${KENLM-} ]]; then
        race_kenlm
    else
        compare score_fast score_small
    fi
}

bench_typing() {
    heading 'A 5 MB pack in the library'
    spillgram --quiet --input "$1" --out-dir "$SCRATCH/keyboard" --order 4 --smoothing mkn \
        --no-sqlite --no-tables --pack "$SCRATCH/keyboard.sgm" --pack-size 5000000
    tokenized "$2" >"$SCRATCH/typed.txt"
    "$TIMER" type "$SCRATCH"/{keyboard.sgm,typed.txt} >"$SCRATCH/typing"
    target 'milliseconds to open' "$(figure typing open_ms)" '<=' 5
    target 'MB of heap, with a session' "$(figure typing heap_bytes) / 1e6" '<=' 1
    target 'microseconds for the top 3 next words' "$(figure typing next_us)" '<=' 20
    target 'microseconds for the top 3 completions' "$(figure typing complete_us)" '<=' 20
    target 'microseconds at worst' "$(figure typing worst_us)" '<=' 1000
}

main() {
    local text held_out
    text=$(unpacked "${TEXT:?name a text file in TEXT}")
    held_out=$(unpacked "${HELD_OUT:?name a text file in HELD_OUT}")
    bench_scoring "$text"
    bench_typing "$text" "$held_out"
}

main "$@"
