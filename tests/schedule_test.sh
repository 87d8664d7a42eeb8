#!/usr/bin/env bash
# When tasks start, how many at once and with how much memory; and the machine's effect on that.
# shellcheck disable=SC2016 # the stand-ins expand these
source "$(dirname "${BASH_SOURCE[0]}")/faults.sh"

# toy FLAG...: a job of the tasks on stdin, as lines of `step NAME MEGABYTES SECONDS [OPTION...]`.
# A step logs "+ NAME MEGABYTES" with what it was given, fails if that is less than it needs, sleeps,
# and logs "- NAME".
toy() {
    echo text >text.txt
    install /dev/stdin program <<END
#!/bin/bash
given=\$((\${4#--memory=} >> 20))
((given >= \$2)) || { echo "! \$1 \$given" >>'$PWD/log'; echo "spillgram: \$1 is too big" >&2; exit 4; }
echo "+ \$1 \$given" >>'$PWD/log'
sleep "\$3"
echo "- \$1" >>'$PWD/log'
echo "\$1" >"\$1"
END
    {
        printf 'step() { task "$1" --stage only --out "$1" --tune "--memory=$TASK_MEMORY" "${@:4}" -- %q "${@:1:3}"; }\n' \
            "$PWD/program"
        cat
    } >tasks
    SPILLGRAM_JOBS=$ROOT/tests/jobs TOY_TASKS=$PWD/tasks \
        spillgram toy --quiet --input text.txt --out-dir out "$@"
}

# The most tasks, and the most megabytes, that ran at once.
peaks() {
    awk '$1 == "+" { tasks++; memory += given[$2] = $3 } $1 == "-" { tasks--; memory -= given[$2] }
        tasks > most { most = tasks } memory > most_memory { most_memory = memory }
        END { print most, most_memory }' log
}

test_any_graph_runs_in_order_within_its_workers_and_memory() {
    local round number inputs input tasks megabytes needs=(1 1 1 60 100 190)
    RANDOM=${SEED:-1}
    for round in 2 3 5; do
        rm -rf out log edges
        for number in {1..14}; do
            inputs=()
            for ((input = 1; input < number; input++)); do
                ((RANDOM % 7)) || { inputs+=("t$input") && echo "t$input t$number" >>edges; }
            done
            echo "step t$number ${needs[RANDOM % 6]} 0.0$((RANDOM % 5)) --in ${inputs[*]}"
        done >steps
        toy --workers "$round" --memory 222M <steps
        expect_equal 14 "$(grep -c '^-' log)"
        read -r tasks megabytes < <(peaks)
        ((tasks <= round && megabytes <= 200)) || fail "$tasks tasks had $megabytes MB"
        awk 'FILENAME == "log" { line[$1 $2] = FNR; next } line["-" $1] > line["+" $2] { exit 1 }' log edges
    done
}

test_a_task_that_lacks_memory_gets_more_and_spares_its_kind_the_failure() {
    toy --workers 4 --memory 222M <<<$'step a 90 0\nstep b 90 0 --in a\nstep c 90 0 --in a' 2>stderr
    expect_equal '' "$(<stderr)"
    expect_equal '! a 49 + a 98 + b 98 + c 98' "$(grep -v '^-' log | sort | xargs)"
}

test_a_stated_need_is_met_at_once() {
    toy --workers 4 --memory 222M <<<"step a 140 0 --needs-memory $((140 << 20))"
    expect_equal '+ a 147 - a' "$(xargs <log)"
}

test_a_task_that_all_the_memory_cannot_hold_fails_with_its_own_message() {
    expect_failure 1 'a is too big' toy --workers 4 --memory 222M <<<'step a 500 0'
    expect_equal 1 "$(wc -l <stderr)"
    expect_equal '! a 49 ! a 98 ! a 196' "$(xargs <log)"
}

# Past 2 MB, the planner's arrays move into files.
test_a_graph_too_large_for_the_planners_memory_is_planned_whole() {
    local tasks='step first 1 0
        STAGES+=(later) STOP_STAGE=only
        declare_record stages only "${STAGES[@]}"
        task wide --stage later --in first --out file-{1..40000} -- true
        task reader --stage later --in file-{1..40000} "$EXTRA" --out last -- true'
    EXTRA=first toy <<<"$tasks"
    expect_equal first "$(tasks_that_ran out)"
    EXTRA=file-40001 expect_failure 1 'uses file-40001, which no earlier task makes' toy <<<"$tasks"
}

test_gnu_parallel_is_what_starts_and_bounds_the_tasks() {
    local steps
    steps=$(printf 'step t%d 1 0.05\n' {1..6})
    mkdir path
    printf '#!/bin/bash\necho "$*" >"%s/options"\nexec %q "${@/#3/1}"\n' "$PWD" "$(type -P parallel)" |
        install /dev/stdin path/parallel
    PATH=$PWD/path:$PATH toy --workers 3 <<<"$steps"
    expect_text options '--jobs 3 '
    expect_equal 1 "$(peaks | cut -d ' ' -f 1)"
}

test_a_job_that_cannot_resume_and_has_no_queue_spares_gnu_parallels_start() {
    mkdir path
    printf '#!/bin/bash\ntouch "%s/started"\nexec %q "$@"\n' "$PWD" "$(type -P parallel)" | install /dev/stdin path/parallel
    printf 'a;1.0\n%.0s' {1..6} >rows.txt
    cp rows.txt more.txt
    local job=(env "PATH=$PWD/path:$PATH" "$ROOT/orchestrate.sh" stats --quiet --input rows.txt more.txt --workers 2)
    expect_equal '{a=1.0/1.0/1.0}' "$(SPILLGRAM_CHUNK_BYTES=36 "${job[@]}")"
    [[ ! -e started ]] || fail 'two chunks were queued for two workers'
    expect_equal '{a=1.0/1.0/1.0}' "$(SPILLGRAM_CHUNK_BYTES=36 "${job[@]}" --out-dir out)"
    [[ -e started ]] || fail 'a job with a directory went past GNU parallel'
}

test_a_gnu_parallel_that_first_waits_for_a_line_for_each_slot_gets_them() {
    mkdir path
    install /dev/stdin path/parallel <<END
#!/bin/bash
mapfile -t -n 3 first
exec '$(type -P parallel)' "\$@" < <(printf '%s\n' "\${first[@]}"; exec cat)
END
    PATH=$PWD/path:$PATH toy --workers 3 --stall-timeout 60s <<<$'step a 1 0\nstep b 1 0 --in a\nstep c 1 0 --in b'
    expect_equal 'a b c' "$(tasks_that_ran out)"
}

test_the_report_has_the_sum_of_the_tasks_and_their_longest_chain() {
    toy --workers 2 <<'END'
step first 1 0.1
run_tasks
step long 1 0.3
step short 1 0
step after-short 1 0.05 --in short
step last 1 0.05 --in long after-short
END
    jq -e '(.tasks | map({(.name): .seconds}) | add) as $t | .totals
        | (.task_seconds - ($t | add) | fabs) < 0.002 and .critical_path_seconds >= 0.45 and
        (.critical_path_seconds - $t.first - ([$t.long, $t.short + $t."after-short"] | max) - $t.last
            | fabs) < 0.002' out/report.json
}

test_the_callers_signals_and_settings_for_gnu_parallel_do_not_reach_the_tasks() {
    cp "$SAMPLE" text.txt
    build expected --workers 1 --no-sqlite
    mkdir -p 'josé/.parallel'
    echo --dry-run >'josé/.parallel/config'
    HOME=$PWD/josé PARALLEL=--dry-run PARALLEL_ENV='exit 3' PARALLEL_HOME='modèle' \
        env --ignore-signal=CHLD "$ROOT/orchestrate.sh" --quiet --input text.txt --no-sqlite \
        --workers 2 --out-dir 'modèle (2)'
    expect_same_results expected 'modèle (2)'
}

test_the_default_workers_keep_to_the_cgroups_share_of_the_cores() {
    local case version_1 all
    mkdir cgroup
    all=$(OMP_NUM_THREADS="" OMP_THREAD_LIMIT="" nproc)
    version_1=$(grep -oE '^[0-9]+:([a-z]+,)*cpu(,[a-z]+)*:' /proc/self/cgroup | cut -d : -f 2) || true
    for case in "max $all" '50000 1' "150000 $((all > 1 ? 2 : 1))" "900000000 $all"; do
        if [[ -n $version_1 ]]; then
            mkdir -p "cgroup/$version_1"
            case=${case/max/-1}
            echo "${case% *}" >"cgroup/$version_1/cpu.cfs_quota_us"
            echo 100000 >"cgroup/$version_1/cpu.cfs_period_us"
        else
            echo "${case% *} 100000" >cgroup/cpu.max
        fi
        SPILLGRAM_CGROUP_ROOT=$PWD/cgroup toy <<<'step a 1 0'
        expect_equal "${case#* }" "$(jq .settings.workers out/report.json)"
    done
}

test_the_shell_and_the_programs_read_sizes_alike() {
    local size
    for size in 33554432 32768k 32M 32mb 32MiB 0.5G 1.25g 0.001T; do
        toy --memory "$size" --workers 1 <<<'step a 1 0'
        expect_equal "$(numfmt --from=iec --round=down "$(sed -E 's/I?B$//' <<<"${size^^}")")" \
            "$(jq .settings.memory out/report.json)"
        expect_failure 3 'is missing' "$BIN/stats-merge" --memory "$size" --output x --parts missing
    done
    for size in M 1.M 1.2345G 32X 32Mi -1M '32 M' 99999999999T; do
        expect_failure 2 'a size such as' spillgram --memory="$size"
        expect_failure 2 'a size such as' "$BIN/stats-merge" --memory="$size"
    done
}

run_tests "$@"
