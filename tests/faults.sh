# shellcheck shell=bash
# What the runner's tests share. Jobs that meet faults keep their files in disk/.
source "$(dirname "${BASH_SOURCE[0]}")/models.sh"

# faulty [VARIABLE=VALUE...] COMMAND...: runs it under tests/preload/faults.c, with fresh state/.
faulty() {
    clear_fault_state
    (exec_faulty "$@")
}

clear_fault_state() {
    [[ -d state ]] || mkdir state
    local file
    for file in steps count struck go; do : >"state/$file"; done
}

# A command in the background would ignore Ctrl-C, so the signals are set as on a terminal.
exec_faulty() {
    exec env --default-signal LD_PRELOAD="$TOOLS/faults.so" FAULT_DIR="$(pwd -P)/disk" \
        FAULT_STATE="$PWD/state" ASAN_OPTIONS=verify_asan_link_order=0 "$@"
}

# The process and all below it.
family_of() {
    local child
    echo "$1"
    for child in $(pgrep -P "$1"); do
        family_of "$child"
    done
}

is_gone() {
    [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

# The tasks whose markers a traced run put in place.
tasks_in_steps() {
    sed -n 's|^rename .*/markers/||p' "$1"
}

tasks_that_ran() {
    jq -r '[.tasks[] | select(.reused | not) | .name] | join(" ")' "$1/report.json" ||
        echo 'no report'
}

state_of() {
    spillgram status "$1" --json | jq -r .state
}

expect_no_temporary_files() {
    expect_equal '' "$(find "$1" -name '*.spillgram-tmp*')"
}

# A model in old/, and in new/ the model of other text and flags that RUN makes of a copy of it.
# RUN's steps are in all_steps. To fit in CI it is the least job; THOROUGH=1 adds the databases.
prepare_rebuild() {
    local flags=(--quiet --input text.gz --workers 1 --order 2 --no-sqlite)
    [[ -z ${THOROUGH-} ]] || flags=(--quiet --input text.gz --workers 1 --shards 2)
    head -n 20 "$SAMPLE" >text.txt
    build old --order 4 --no-sqlite --workers 1
    gzip <"$SAMPLE" >text.gz
    RUN=("$ROOT/orchestrate.sh" "${flags[@]}" --out-dir disk/model)
    spillgram "${flags[@]}" --out-dir new
    mkdir disk
    cp -a old disk/model
    faulty "${RUN[@]}"
    expect_same_results new disk/model
    cp state/steps all_steps
    OLD_SUMS=$(cd old && cksum ./*.*) NEW_SUMS=$(cd new && cksum ./*.*)
}

# The numbers of all writes, syncs and renames of lasting files. THOROUGH=1 adds the removals, the
# links, and the files of .spillgram/run, from which nothing resumes; otherwise a seeded few.
steps_to_break() {
    local number=0 step
    RANDOM=${SEED:-1}
    while read -r step; do
        number=$((number + 1))
        if [[ -n ${THOROUGH-} || $step != @(remove *|link *|*/.spillgram/run/*) ]] ||
            ((RANDOM % 8 == 0)); then
            echo "$number"
        fi
    done <all_steps
}

restore_old_model() {
    rm -rf disk/model
    cp -a old disk/model
}

# Each result is whole, and all are of the same run. Until publishing begins, all old ones are there.
expect_results_of_one_run() {
    local sum all_old=true all_new=true
    while read -r sum; do
        [[ $sum != *@(report.json|.spillgram-tmp) ]] || continue
        [[ $OLD_SUMS == *"$sum"* ]] || all_old=false
        [[ $NEW_SUMS == *"$sum"* ]] || all_new=false
    done < <(cd disk/model && cksum ./*.* 2>/dev/null)
    $all_old || $all_new || fail "partial or mixed results after: $(<state/struck)"
    grep -q ' model/[^/]*$' state/steps ||
        expect_equal "$OLD_SUMS" "$(cd disk/model && cksum ./*.*)"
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

# damage FILE cut|flip: at a place that $RANDOM picks.
damage() {
    local size offset byte
    size=$(stat -c %s "$1")
    offset=$(((RANDOM << 15 | RANDOM) % size))
    if [[ $2 == cut ]]; then
        truncate -s "$offset" "$1"
    else
        byte=$(od -An -tu1 -j "$offset" -N 1 "$1")
        printf -v byte %03o $((byte ^ 1 << RANDOM % 8))
        printf %b "\\0$byte" | dd of="$1" bs=1 seek="$offset" conv=notrunc status=none
    fi
}

# start_paused STEP FLAG...: starts a job into disk/model, as JOB_PID and in a session of its own,
# and returns once PAUSED_PID waits at that step. It logs to job.log.
start_paused() {
    clear_fault_state
    exec_faulty FAULT=pause FAULT_MATCH="$1" setsid "$ROOT/orchestrate.sh" "${@:2}" \
        --out-dir disk/model 2>job.log &
    JOB_PID=$!
    trap 'kill -KILL "$JOB_PID" 2>/dev/null || true' EXIT
    await 'the pause' job_has_paused
    # shellcheck disable=SC2034 # for the tests
    read -r PAUSED_PID _ <state/struck
}

job_has_paused() {
    [[ -s state/struck ]] && return
    kill -0 "$JOB_PID" || fail "the job ended before the pause: $(<job.log)"
    return 1
}

expect_job_status() {
    local status=0
    wait "$JOB_PID" || status=$?
    trap - EXIT
    ((status == $1)) || fail "expected status $1, got $status: $(<job.log)"
}

let_go() {
    echo >state/go
    expect_job_status 0
}
