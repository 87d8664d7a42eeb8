#!/usr/bin/env bash
# `make pipeline`: builds a model from $SPILLGRAM_INPUT, or from the sample, and shows a little of it.
set -euo pipefail

show_suggestions() {
    local spillgram=$1 model=$2 text words
    printf '\nNext words from %s:\n' "$model"
    for text in "thank you" "see you" "i am" "one of"; do
        words=$("$spillgram" predict --model "$model" --top 3 "$text" | cut -f 1 | paste -s -d ' ')
        printf '  %-10s -> %s\n' "$text" "$words"
    done
}

main() {
    local root=${BASH_SOURCE[0]%/*}/.. model=${SPILLGRAM_OUT:-out}
    "$root/orchestrate.sh" "--input=${SPILLGRAM_INPUT:-$root/sample/messages.txt}" \
        "--out-dir=$model" "$@"
    if [[ -f $model/model.json && -f $model/normalized.sqlite ]]; then
        show_suggestions "$root/orchestrate.sh" "$model"
    fi
}

main "$@"
