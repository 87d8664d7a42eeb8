# shellcheck shell=bash
# What the runner's tests share. Jobs that meet faults keep their files in disk/.
source "$(dirname "${BASH_SOURCE[0]}")/models.sh"

# faulty [VARIABLE=VALUE...] COMMAND...: runs it under tests/preload/faults.c, with fresh state/.
faulty() {
    rm -rf state
    mkdir state
    (exec_faulty "$@")
}

# A command in the background would ignore Ctrl-C, so the signals are set as on a terminal.
exec_faulty() {
    exec env --default-signal LD_PRELOAD="$TOOLS/faults.so" FAULT_DIR="$(pwd -P)/disk" \
        FAULT_STATE="$PWD/state" ASAN_OPTIONS=verify_asan_link_order=0 "$@"
}

wait_until() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || fail "waited in vain for: $*"
        sleep 0.05
    done
}

# The tasks whose markers a traced run put in place.
tasks_in_steps() {
    sed -n 's|^rename .*/markers/||p' "$1"
}

tasks_that_ran() {
    jq -r '[.tasks[] | select(.reused | not) | .name] | join(" ")' "$1/report.json"
}

state_of() {
    spillgram status "$1" --json | jq -r .state
}

expect_no_temporary_files() {
    expect_equal '' "$(find "$1" -name '*.spillgram-tmp*')"
}

# A model of order 4 in old/, and in new/ the model of other text that RUN makes of a copy of it.
# Its steps are in all_steps.
prepare_rebuild() {
    head -n 20 "$SAMPLE" >text.txt
    build old --order 4
    gzip <"$SAMPLE" >text.gz
    RUN=("$ROOT/orchestrate.sh" --quiet --input text.gz --out-dir disk/model --workers 1)
    spillgram --quiet --input text.gz --out-dir new
    mkdir disk
    cp -a old disk/model
    faulty "${RUN[@]}"
    expect_same_results new disk/model
    cp state/steps all_steps
    OLD_SUMS=$(cd old && cksum ./*.*) NEW_SUMS=$(cd new && cksum ./*.*)
}

restore_old_model() {
    rm -rf disk/model
    cp -a old disk/model
}

# Each result is whole, and all are of the same run.
expect_results_of_one_run() {
    local sum all_old=true all_new=true
    while read -r sum; do
        [[ $sum != *@(report.json|.spillgram-tmp) ]] || continue
        [[ $OLD_SUMS == *"$sum"* ]] || all_old=false
        [[ $NEW_SUMS == *"$sum"* ]] || all_new=false
    done < <(cd disk/model && cksum ./*.* 2>/dev/null)
    $all_old || $all_new || fail "partial or mixed results after: $(<state/struck)"
}

# The same command gives the new model, and runs no task that the broken run finished.
expect_resume() {
    local struck step finished=' '
    struck=$(<state/struck)
    # The last step is not counted, since the fault may have kept it from happening.
    while read -r step; do
        [[ $step != rename*/markers/* || $step == "${struck#* }" ]] || finished+="${step##*/} "
    done <state/steps
    faulty "${RUN[@]}" 2>stderr || fail "no resume after $struck: $(<stderr)"
    [[ ! -s stderr ]] || fail "a complaint after $struck: $(<stderr)"
    while read -r step; do
        [[ $step != rename*/markers/* || $finished != *" ${step##*/} "* ]] ||
            fail "${step##*/} ran again after $struck"
    done <state/steps
    diff -r -q -x markers -x .spillgram -x report.json new disk/model >&2 ||
        fail "other files after $struck"
}
