#!/usr/bin/env bash
# The queries on a model of $TEXT, start-up included, with questions from $HELD_OUT. If $KENLM names
# the directory of KenLM's programs, eval's perplexities are checked against its `query`.
# bench/pack.sh races `score` against KenLM.
# shellcheck disable=SC2317 # time_once() and compare() call the contenders
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

readonly MODEL=$SCRATCH/model PACK=$SCRATCH/model.sgm LINES_ASKED=20000

# The largest resident set in MB, cached pages of files included.
resident_megabytes() {
    python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)' "$@"
}

one_question() { spillgram "${question[@]}"; }

# single TITLE MILLISECONDS COMMAND ARGUMENT...
single() {
    local title=$1 limit=$2 round times
    local -a question=("$3" --model "$MODEL" "${@:4}") seconds=()
    for ((round = 0; round < 2 * ROUNDS + 1; round++)); do
        times=$(time_once one_question)
        seconds+=("${times% *}")
    done
    target "$title: ms" "$(median "${seconds[@]}") * 1000" '<=' "$limit"
    target "$title: MB" "$(resident_megabytes "$ROOT/orchestrate.sh" "${question[@]}")" '<=' 50
}

# The text up to one word after another, as a keyboard would ask.
write_questions() {
    awk -v wanted="$LINES_ASKED" '{
        for (end = 1; end <= NF; end += 7) {
            line = ""
            for (i = end > 5 ? end - 5 : 1; i <= end; i++) line = line " " $i
            print line
            if (++written == wanted) exit
        }
    }' "$held_out" >"$SCRATCH/questions"
}

predict_lines() { spillgram predict --model "$MODEL" <"$SCRATCH/questions"; }
predict_json() { spillgram predict --model "$MODEL" --json <"$SCRATCH/questions"; }
predict_prefix() { spillgram predict --model "$MODEL" --prefix s <"$SCRATCH/questions"; }
prob_lines() { spillgram prob --model "$MODEL" <"$SCRATCH/questions"; }
evaluate() { spillgram eval --model "$MODEL" --input "$held_out" --json; }

evaluate_pack() { spillgram eval --model "$PACK" --input "$held_out" --json; }
evaluate_learning() { spillgram eval --model "$PACK" --input "$held_out" --json --learn; }
complete_from_pack() { spillgram predict --model "$PACK" --complete --top 3 <"$SCRATCH/questions"; }
score_on_one_core() { spillgram score --model "$PACK" --input "$text" --workers 1; }
score_on_all_cores() { spillgram score --model "$PACK" --input "$text"; }

# gain KEY: of learning, in points.
gain() {
    jq -s ".[1].$1 - .[0].$1" "$SCRATCH"/evaluate_{pack,learning}.out
}

bench_pack() {
    heading 'A 5 MB pack'
    spillgram --quiet --input "$text" --out-dir "$SCRATCH/keyboard" --order 4 --smoothing mkn \
        --no-sqlite --no-tables --pack "$PACK" --pack-size 5000000
    compare predict_lines complete_from_pack
    ROUNDS=1 compare evaluate_pack evaluate_learning
    target 'learning: more points of top-3' "$(gain top3_percent)" '>=' 1.3
    target 'learning: more points of keystrokes saved' "$(gain keystrokes_saved_percent)" '>=' 2.5
    ROUNDS=1 compare score_on_one_core score_on_all_cores
    target 'score: MB' \
        "$(peak_megabytes "$ROOT/orchestrate.sh" score --model "$PACK" --input "$text" --workers 2)" \
        '<=' 20
}

compare_with_kenlm() {
    local key label theirs
    "$ROOT/build/tools/tokenize" --input "$held_out" | sed 's/^<s> //; s/ <\/s>$//' |
        "$KENLM/query" -v summary "$MODEL/model.arpa" >"$SCRATCH/kenlm" 2>/dev/null
    for key in perplexity:including perplexity_without_unknown:excluding; do
        label="Perplexity ${key#*:} OOVs:"
        theirs=$(sed -n "s/^$label\t//p" "$SCRATCH/kenlm")
        target "$label off KenLM's, in millionths" \
            "sqrt(($(jq ".${key%:*}" "$SCRATCH/evaluate.out") / $theirs - 1) ^ 2) * 1e6" '<=' 10
    done
}

main() {
    local text held_out name
    text=$(unpacked "${TEXT:?name a text file in TEXT}")
    held_out=$(unpacked "${HELD_OUT:?name a text that is not part of TEXT in HELD_OUT}")
    spillgram --quiet --input "$text" --out-dir "$MODEL" ${KENLM:+--arpa "$MODEL/model.arpa"}

    heading "One question to a model of $(wc -c <"$text") bytes of text"
    single predict 50 predict one of the
    single 'predict --prefix' 50 predict --prefix s one of the
    single 'predict --top 1000' 50 predict --top 1000 one of the
    single prob 50 prob this is one of the best days of my life
    single 'mnemonic, 10 digits' 50 mnemonic 7225247386
    single 'mnemonic, 30 digits' 1000 mnemonic 722524738643556967532273255374

    write_questions
    heading "$(wc -l <"$SCRATCH/questions") lines on stdin"
    compare predict_lines predict_json predict_prefix prob_lines
    for name in predict_lines predict_json predict_prefix; do
        target "$name: lines a second" "$(wc -l <"$SCRATCH/questions") / ${WALL[$name]}" '>=' 5000
    done

    heading "eval on $(wc -w <"$held_out") words"
    ROUNDS=1 compare evaluate
    jq . "$SCRATCH/evaluate.out"
    [[ -z ${KENLM-} ]] || compare_with_kenlm
    bench_pack
}

main "$@"
