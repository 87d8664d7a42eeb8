#!/usr/bin/env bash
# A small run is killed at each of its steps, and then resumed.
source "$(dirname "${BASH_SOURCE[0]}")/faults.sh"

test_a_kill_at_any_write_sync_or_rename_resumes_to_the_same_files() {
    local at steps faults=(kill-job kill-job kill-one)
    prepare_rebuild
    mapfile -t steps <all_steps
    ((${#steps[@]} > 100))
    RANDOM=${SEED:-1}
    for at in $(steps_to_break); do
        restore_old_model
        if faulty FAULT="${faults[RANDOM % 3]}" FAULT_AT="$at" "${RUN[@]}" 2>/dev/null; then
            fail "the job claimed success after a kill at: ${steps[at - 1]}"
        fi
        [[ $(<state/struck) == *" ${steps[at - 1]}" ]]
        expect_results_of_one_run
        expect_resume
    done
}

# What a power cut may undo is whatever was not synced, so the order of the steps decides.
test_every_file_is_synced_before_its_rename_and_every_rename_before_its_marker() {
    prepare_rebuild
    awk -v tasks="$(jq '.tasks | length' new/report.json)" '
        function directory(path) { sub("/[^/]*$", "", path); return path }
        function complain(text) { print "step " NR ", " $0 ": " text; failed = 1 }
        $2 ~ /\.spillgram\/(run|lock)/ { next }
        $1 == "write" { unsynced[$2] = 1 }
        $1 == "sync" { delete unsynced[$2]; delete loose[$2] }
        $1 == "rename" && ($2 ".spillgram-tmp") in unsynced { complain("not synced") }
        $1 == "rename" && $2 ~ /markers\// {
            for (name in loose) complain(name " is not synced")
            markers++
        }
        $1 == "rename" && $2 !~ /ledger$/ { loose[directory($2)] = 1 }
        $1 == "remove" && "model/work/markers" in loose { complain("its marker is not synced") }
        $1 == "remove" && $2 ~ /results\// && "model" in loose { complain("not yet published") }
        END { exit failed || markers != tasks }
    ' all_steps
}

test_any_subset_of_a_work_directory_resumes() {
    local round file
    cp "$SAMPLE" text.txt
    gzip -k text.txt
    export SPILLGRAM_CHUNK_BYTES=1000
    local run=(spillgram --quiet --input text.txt.gz --shards 2 --workers 1 --out-dir)
    "${run[@]}" whole --keep-runs
    RANDOM=${SEED:-1}
    for ((round = 0; round < 6; round++)); do
        rm -rf model
        cp -a whole model
        while read -r file; do
            ((RANDOM % (round * 4 + 2))) || rm "$file"
        done < <(find model -type f | sort)
        "${run[@]}" model
        expect_same_results whole model
    done
}

run_tests "$@"
