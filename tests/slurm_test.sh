#!/usr/bin/env bash
# Jobs with --slurm, on a real cluster. Every result is held against a run on this machine.
# shellcheck disable=SC2016 # the stand-ins expand these
# shellcheck source=tests/slurm.sh
source "$(dirname "$0")/slurm.sh"

export SPILLGRAM_CHUNK_BYTES=450
FLAGS=(--quiet --input text.txt --shards 2 --no-sqlite)

need_cluster() {
    [[ -n ${CLUSTER-} ]] && return
    [[ -z ${CI-} ]] || fail 'Slurm is not installed; see scripts/packages.txt'
    skip 'Slurm is not installed'
}

# Leaves the programs in bin/, for stand-ins to replace, and the local results in expected/.
prepare() {
    need_cluster
    await 'the nodes' all_nodes_are_idle
    trap 'scancel --user="$(id -un)"' EXIT
    cp "$SAMPLE" text.txt
    spillgram "${FLAGS[@]}" --workers 1 --out-dir expected "$@"
    mkdir bin
    ln -s "$BIN"/* bin
    export SPILLGRAM_BIN=$PWD/bin
}

# before_program PROGRAM: the lines on stdin run first, with the test's directory in $here.
before_program() {
    rm "bin/$1"
    { printf '#!/bin/bash\nhere=%q\n' "$PWD" && cat && printf 'exec %q "$@"\n' "$BIN/$1"; } >"bin/$1"
    chmod +x "bin/$1"
}

# in_allocation ARGUMENT...: runs spillgram with all three nodes.
in_allocation() {
    salloc --quiet --nodes=3 --exclusive --mem=600M --no-kill "$ROOT/orchestrate.sh" "$@" --slurm
}

machines_of() {
    jq -r '[.tasks[].host] | unique | join(" ")' "$1/report.json"
}

lost_nodes() {
    jq -r '[.hosts[] | select(.lost) | .name] | join(" ")' "$1/report.json"
}

hold_counts_on_n2() {
    before_program count <<<'[[ $SLURMD_NODENAME != n2 ]] || { echo $$ >"$here/held"; exec sleep 600; }'
}

test_outside_an_allocation_it_says_how_to_get_one() {
    echo 'a b' >text.txt
    SLURM_JOB_ID='' expect_failure 2 'salloc --nodes' build model --slurm
    [[ ! -e model ]]
    build model --slurm --check-usage
    expect_failure 2 'drop --hosts' build model --slurm --hosts text.txt
}

test_every_task_is_a_step_that_asks_for_its_memory_and_cores() {
    local out=$'modèle "$(x)"'
    prepare --arpa expected/lm.arpa
    before_program count <<<'scontrol show step "$SLURM_JOB_ID.$SLURM_STEP_ID" | grep -o "TRES=.*" >>"$here/asked"'
    before_program normalize <<'END'
echo "$SLURM_CPUS_PER_TASK" >>"$here/cores"
((SLURM_CPUS_PER_TASK == 2)) || exit 4
END
    in_allocation "${FLAGS[@]}" --out-dir "$out" --arpa "$out/lm.arpa" 2>stderr
    expect_equal '' "$(<stderr)"
    expect_same_results expected "$out"
    expect_equal 'n1 n2 n3' "$(machines_of "$out")"
    jq -e 'all(.hosts[]; .sent_bytes + .received_bytes == 0)' "$out/report.json"
    # Two steps share a node's 600M.
    expect_equal '' "$(grep -v 'cpu=1,mem=2[6-9][0-9]M' asked)"
    expect_equal $'1\n2' "$(<cores)"
    expect_no_temporary_files "$out"
}

test_a_node_that_dies_in_mid_run_has_its_tasks_run_by_the_others() {
    local job
    prepare
    hold_counts_on_n2
    SPILLGRAM_HOST_TIMEOUT=10 in_allocation "${FLAGS[@]}" --out-dir model 2>stderr &
    job=$!
    await 'n2 to count' test -s held
    signal_node n2 KILL
    wait "$job" || fail "$(<stderr)"
    start_node n2
    expect_same_results expected model
    expect_text stderr 'warning: the node n2 '
    expect_equal n2 "$(lost_nodes model)"
    expect_equal '' "$(jq -r '.tasks[] | select(.host == "n2" and .stage != "split") | .name' model/report.json)"
}

test_a_node_that_falls_silent_is_given_up_and_its_tasks_end_when_it_wakes() {
    local job
    prepare
    hold_counts_on_n2
    SPILLGRAM_HOST_TIMEOUT=10 in_allocation "${FLAGS[@]}" --out-dir model 2>stderr &
    job=$!
    await 'n2 to count' test -s held
    signal_node n2 STOP
    await 'the warning' grep -q 'the node n2 has been silent' stderr
    signal_node n2 CONT
    await 'its count to end' is_gone "$(<held)"
    wait "$job" || fail "$(<stderr)"
    expect_same_results expected model
}

test_a_node_that_starts_no_step_is_left_out_until_none_is_left() {
    prepare
    mkdir path
    printf '#!/bin/bash\n[[ $* != *--nodelist=$BROKEN* ]] || cd /\nexec %q "$@"\n' "$(type -P srun)" |
        install /dev/stdin path/srun
    PATH=$PWD/path:$PATH BROKEN=n expect_failure 1 'no node is left' in_allocation "${FLAGS[@]}" --out-dir model
    PATH=$PWD/path:$PATH BROKEN=n1 in_allocation "${FLAGS[@]}" --out-dir model 2>stderr
    expect_text stderr 'the node n1 lost the task split: cannot read'
    expect_same_results expected model
}

test_a_batch_job_that_is_requeued_and_then_cancelled_resumes() {
    local job program
    prepare
    for program in reconcile normalize; do
        before_program "$program" <<<"[[ -e \$here/go-$program ]] || { echo \$\$ >\$here/$program; exec sleep 600; }"
    done
    printf '#!/bin/bash\nexec %q %s --out-dir model --slurm\n' "$ROOT/orchestrate.sh" "${FLAGS[*]}" >job.sh
    job=$(sbatch --parsable --nodes=3 --exclusive --mem=600M --requeue --output=job.log job.sh)
    await 'the first hold' test -s reconcile
    touch go-reconcile
    scontrol requeue "$job"
    await 'the nodes' all_nodes_are_idle
    await 'the second hold' has_been_restarted "$job"
    scancel "$job"
    await 'the task to end' is_gone "$(<normalize)"
    await 'the nodes' all_nodes_are_idle
    touch go-normalize
    in_allocation "${FLAGS[@]}" --out-dir model
    expect_same_results expected model
    expect_equal 'normalize score' "$(stages_that_ran model)"
}

# A requeued job would wait two minutes by itself.
has_been_restarted() {
    [[ -s normalize ]] || ! { scontrol update "job=$1" StartTime=now 2>/dev/null || true; }
}

test_stats_needs_no_output_directory_and_bad_input_gets_its_usual_message() {
    need_cluster
    printf 'a;1\nb;2\na;4\n' >rows
    expect_equal '{a=1.0/2.5/4.0, b=2.0/2.0/2.0}' "$(in_allocation stats --quiet --input - <rows)"
    expect_equal rows "$(ls -A)"
    echo 'c;cold' >>rows
    expect_failure 1 cold spillgram stats --quiet --input rows
    mv stderr expected
    expect_failure 1 cold in_allocation stats --quiet --input rows
    expect_same_file expected stderr
}

! slurm_is_installed || start_cluster
run_tests "$@"
