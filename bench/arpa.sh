#!/usr/bin/env bash
# From tokenized text to an ARPA file, beside `gzip -1`, and beside KenLM if $KENLM names the
# directory of its programs. Then every probability is checked against KenLM's.
# shellcheck disable=SC2317 # compare() calls the contenders
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

gzip_1() { gzip -1 <"$text" >/dev/null; }

to_arpa() {
    spillgram --quiet --input "$text" --out-dir "$SCRATCH/to_arpa" --order "$order" --memory 1G \
        --tokenizer whitespace --smoothing mkn --no-sqlite --no-tables \
        --arpa "$SCRATCH/to_arpa/model.arpa"
}

lmplz() {
    mkdir "$SCRATCH/lmplz"
    "$KENLM/lmplz" -o "$order" -S 1G -T "$SCRATCH/lmplz/" --text "$text" \
        --arpa "$SCRATCH/lmplz/model.arpa"
}

# Both files are sorted by n-gram, so that the comparison needs little memory.
largest_difference() {
    local name
    for name in to_arpa lmplz; do
        grep -a $'\t' "$SCRATCH/$name/model.arpa" |
            sort -t $'\t' -k 2,2 -S 2G -T "$SCRATCH" -o "$SCRATCH/$name/sorted"
    done
    awk -F '\t' -v other="$SCRATCH/lmplz/sorted" '
        function note(difference) { if (difference * difference > worst) worst = difference ^ 2 }
        {
            if ((getline line <other) <= 0 || !split(line, theirs, "\t") || (theirs[2] "") != ($2 ""))
                exit unequal = 1
            note($1 - theirs[1]); note($3 - theirs[3])
        }
        END { if (unequal || (getline line <other) > 0) exit 1; printf "%.9f", sqrt(worst) }
    ' "$SCRATCH/to_arpa/sorted" || die "the two files hold different n-grams"
}

main() {
    local raw text=$SCRATCH/tokenized.txt order difference
    local -A least_speedup=([3]=10 [5]=5)
    raw=$(unpacked "${TEXT:?name a text file in TEXT}")
    # A last word that is seen nowhere else keeps a quirk of lmplz out of its discounts.
    { "$ROOT/build/tools/tokenize" --input "$raw" | sed 's/^<s> //; s/ <\/s>$//; s/<skip>/0/g' &&
        echo the-last-word; } >"$text"
    for order in 3 5; do
        heading "ARPA of order $order from $(wc -c <"$text") bytes"
        ROUNDS=$((ROUNDS < 3 ? ROUNDS : 3)) compare gzip_1 to_arpa ${KENLM:+lmplz}
        [[ -n ${KENLM-} ]] || continue
        target "times as fast as lmplz" "${WALL[lmplz]} / ${WALL[to_arpa]}" '>=' "${least_speedup[$order]}"
        difference=$(largest_difference)
        target "largest difference from lmplz, in millionths" "$difference * 1e6" '<=' 100
    done
}

main "$@"
