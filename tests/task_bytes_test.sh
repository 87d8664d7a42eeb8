#!/usr/bin/env bash
# A work directory reuses any task whose key it knows, so a task's bytes must never change under the
# same key. tests/fixtures/task-bytes.tsv holds both for a sample of every job.
#
# `tests/task_bytes_test.sh --record` rewrites that table. It refuses while a key that is in the table
# gives other bytes: raise WORK_FORMAT_VERSION first, which changes every key.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

readonly TABLE=$ROOT/tests/fixtures/task-bytes.tsv

# job NAME ARGUMENT...: workers and memory may change a task's bytes, so they are fixed.
job() {
    spillgram "${@:2}" --out-dir "$1" --quiet --workers 1 --memory 256M --keep-runs >log 2>&1 ||
        fail "$(<log)"
}

run_every_job() {
    local -a sharded=(--shards 2 --spill-entries 200)
    unset SOURCE_DATE_EPOCH
    cp "$ROOT"/tests/fixtures/format-1/{text.txt,dump.xml,rows.txt} .
    printf '%s\n' the a mill absent >list.txt
    # Enough words for keys of more than 64 bits at order 5.
    { cat text.txt && seq 70000 | tr 0-9 a-j | paste -d ' ' - - - - - - -; } >wide.txt
    job order-3 --input text.txt "${sharded[@]}" --counts-tsv --arpa order-3/model.arpa \
        --combined order-3/en.combined --max-size 2K --case usual
    job order-4 --input wide.txt --order 4 --discount 0.5 --no-sqlite
    job order-5 --input wide.txt --order 5 --tokenizer whitespace
    job order-7 --input text.txt --order 7 --smoothing mkn --prune 0 0 1 --exclude-words list.txt --arpa order-7/model.arpa
    job closed --input text.txt --order 2 --case keep --vocab list.txt --min-word-count 2 \
        --arpa closed/model.arpa
    job legacy --input text.txt --legacy
    job budget --input text.txt --no-tables --no-sqlite --max-ngrams 60 --pack budget/model.sgm
    job convert convert --model closed/model.arpa --pack convert/model.sgm --pack-layout fast
    job mix mix --model order-3/model.arpa --model order-7/model.arpa --tune text.txt --arpa mix/model.arpa
    job wiki wiki --input dump.xml
    job stats stats --input rows.txt
}

# A line for each task: its key, a digest of its outputs, and its name. The header of a database holds
# the version of the SQLite library, and is left out.
list_tasks() {
    local marker key file digest
    for marker in */work/markers/*; do
        read -r key file digest < <(tail -n +2 "$marker" |
            jq -r '[.key, .outputs[0][0], (.outputs | map(.[2]) | add)] | @tsv')
        [[ $file != *.sqlite ]] || digest=$(tail -c +101 "${marker%%/*}/${file##*/}" | cksum)
        digest=$(md5sum <<<"$digest")
        printf '%s\t%s\t%s\n' "$key" "${digest:0:16}" "${marker/work\/markers\//}"
    done | LC_ALL=C sort -k 3
}

# expect_no_changed_bytes RECORDED FOUND
expect_no_changed_bytes() {
    local changed
    changed=$(awk 'FILENAME == ARGV[1] { was[$1, $3] = $2; next }
        ($1, $3) in was && was[$1, $3] != $2 { print $3 }' "$@")
    [[ -z $changed ]] || fail "these tasks write other bytes under an unchanged key, so old work" \
        "directories would be misused. Raise WORK_FORMAT_VERSION, then run $0 --record:"$'\n'"$changed"
}

test_no_task_changes_its_bytes_under_an_unchanged_key() {
    local job
    run_every_job
    list_tasks >found.tsv
    expect_no_changed_bytes "$TABLE" found.tsv
    diff "$TABLE" found.tsv >&2 || fail "tasks have new keys, which is safe; run $0 --record"
    for job in "$ROOT"/shell/jobs/*.sh; do
        job=${job##*/}
        jq -r .job ./*/report.json | grep -qx "${job%.sh}" || fail "run_every_job lacks $job"
    done
}

record() {
    set -euo pipefail
    directory=$(mktemp -d)
    trap 'rm -rf "$directory"' EXIT
    cd "$directory"
    run_every_job
    list_tasks >found.tsv
    expect_no_changed_bytes "$TABLE" found.tsv
    cp found.tsv "$TABLE"
}

if [[ ${1-} == --record ]]; then record; else run_tests "$@"; fi
