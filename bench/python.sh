#!/usr/bin/env bash
# Times Model.score from Python on $HELD_OUT, with a 5-gram of the first 30 MB of $TEXT. $KENLM may
# name the directory of KenLM's programs, and $KENLM_PYTHON the one that holds its Python module.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# score_lines MODULE MODEL: prints the total and the best seconds of a pass, without the start-up.
score_lines() {
    PYTHONPATH=$SCRATCH/site:${KENLM_PYTHON-} /usr/bin/python3 - "$1" "$2" "$lines_file" "$ROUNDS" <<'END'
import importlib, sys, time, timeit
model = importlib.import_module(sys.argv[1]).Model(sys.argv[2])
lines = open(sys.argv[3], encoding="utf-8").read().split("\n")
total = lambda: sum(map(model.score, lines))
print(total(), min(timeit.repeat(total, timer=time.process_time, number=1, repeat=int(sys.argv[4]))))
END
}

heading 'score from Python'
make -s -C "$ROOT" wheel
/usr/bin/python3 -m pip install -q --no-index --root-user-action=ignore --target "$SCRATCH/site" "$ROOT"/build/bindings/*.whl
lines_file=$(unpacked "$HELD_OUT")
head -c 30000000 "$(unpacked "$TEXT")" | sed '$d' >"$SCRATCH/text"
spillgram --quiet --input "$SCRATCH/text" --out-dir "$SCRATCH/model" --order 5 --tokenizer whitespace \
    --smoothing mkn --no-tables --no-sqlite --pack "$SCRATCH/fast.sgm" --pack-layout fast ${KENLM:+--arpa "$SCRATCH/lm.arpa"}
read -r our_total our_seconds < <(score_lines spillgram "$SCRATCH/fast.sgm")
echo "spillgram: $our_seconds s, log10 $our_total"
[[ -n ${KENLM-} && -n ${KENLM_PYTHON-} ]] || exit 0
"$KENLM/build_binary" "$SCRATCH/lm.arpa" "$SCRATCH/lm.probing" 2>/dev/null
read -r their_total their_seconds < <(score_lines kenlm "$SCRATCH/lm.probing")
echo "KenLM, probing: $their_seconds s, log10 $their_total"
target "times as fast as KenLM's module" "$their_seconds / $our_seconds" '>=' 1
target "difference of the totals, percent" "100 * sqrt(($our_total / $their_total - 1) ^ 2)" '<=' 0.1
