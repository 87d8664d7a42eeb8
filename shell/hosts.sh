# shellcheck shell=bash
# Opens a session on each of --hosts, gives them slots, and lets them go. See docs/hosts.md.
# shellcheck disable=SC2034 # the other modules read these variables

# shellcheck source=hosts_file.sh
source "$SHELL_DIR/hosts_file.sh"

# What this machine spends on an ssh and the program of ours that talks through it.
readonly CONNECTION_MEMORY=$((4 << 20))
readonly LEAST_MEMORY_WITH_HOSTS=$((128 << 20))

# Tasks share ssh connections. sshd takes ten commands on each (MaxSessions), the holder among them.
readonly TASKS_PER_CONNECTION=8

holder_pids=() host_commands=() host_task_memory=() socket_directory=''

# Each is a line for sh, which reads the variables `master` and `connection`.
compose_host_commands() {
    local base_directory=$1 host quoted as_the_user_had_it socket=none
    shell_quote "$base_directory"
    as_the_user_had_it="cd $quoted;"
    shell_quote "${TMPDIR:-/tmp}"
    as_the_user_had_it+=" export TMPDIR=$quoted;"
    # Not in TMPDIR, since a socket's path must be short, and ssh reads % and spaces in it.
    socket_directory=$(mktemp -d /tmp/spillgram-ssh.XXXXXXXX 2>/dev/null) || true
    shell_quote "${SPILLGRAM_REMOTE:-spillgram} serve-task"
    for host in "${!host_names[@]}"; do
        [[ -z $socket_directory ]] || socket=$socket_directory/$host-\$connection
        host_commands[host]="$as_the_user_had_it socket=$socket; ${host_logins[host]} $quoted"
    done
}

# start_holders CONNECTION HOST...: all at once. Leaves the descriptors of their answers in `answers`.
start_holders() {
    local host answer
    answers=()
    for host in "${@:2}"; do
        exec {answer}< <(exec "$BIN_DIR/hold-host" --name="${host_names[host]}" \
            --command="master=yes connection=$1; ${host_commands[host]}" </dev/null)
        started_pids[host]=$! answers[host]=$answer
    done
}

# Sets `verdict`, `cores` and `session`.
await_holder() {
    local answer=${answers[$1]}
    read -r -u "$answer" verdict cores session || true
    exec {answer}<&-
    [[ $verdict != ready ]] || holder_pids+=("${started_pids[$1]}")
}

# A host that is down must not keep a job from resuming, but one that is set up wrongly stops it.
open_sessions() {
    local host verdict cores session all_fit=true
    start_holders 0 "${!host_names[@]}"
    for host in "${!answers[@]}"; do
        await_holder "$host"
        if [[ $verdict == ready ]]; then
            sessions[host]=$session
            : "${host_slots[host]:=$cores}"
        else
            unset 'host_slots[host]'
            [[ $verdict == unreachable ]] || all_fit=false
        fi
    done
    $all_fit || die "not every host of $HOSTS_FILE can run this job; mend those, or take them out"
    $LOCAL_TAKES_REMOTE || ((${#host_slots[@]})) || die "no host of $HOSTS_FILE can be reached"
}

# One login at a time on each host. A host that refuses one more gets fewer tasks.
open_more_connections() {
    local connection served host wanting verdict cores session
    for ((connection = 1; ; connection++)); do
        served=$((connection * TASKS_PER_CONNECTION)) wanting=()
        for host in "${!host_slots[@]}"; do
            [[ ${host_logins[host]} != *ControlPath=\$socket* ]] || ((host_slots[host] <= served)) ||
                wanting+=("$host")
        done
        ((${#wanting[@]})) || return 0
        start_holders "$connection" "${wanting[@]}"
        for host in "${wanting[@]}"; do
            await_holder "$host"
            [[ $verdict == ready ]] || host_slots[host]=$served
        done
    done
}

# --memory holds on each machine. Its first half is all that connections may take of this one's.
give_host_its_share() {
    local host=$1 WORKERS=${host_slots[$1]} TASK_MEMORY ALONE_MEMORY
    local affordable=$((MEMORY / 2 / CONNECTION_MEMORY - ${#host_slots[@]}))
    ((wanted_slots <= affordable)) || WORKERS=$((WORKERS * affordable / wanted_slots))
    ((WORKERS > 0)) || WORKERS=1
    share_memory
    host_slots[host]=$WORKERS host_task_memory[host]=$TASK_MEMORY
    remote_slots=$((remote_slots + WORKERS))
}

share_among_hosts() {
    local host wanted_slots=0
    for host in "${!host_slots[@]}"; do
        wanted_slots=$((wanted_slots + host_slots[host]))
    done
    for host in "${!host_slots[@]}"; do
        give_host_its_share "$host"
    done
    ((remote_slots == wanted_slots)) ||
        say "note: --memory allows $remote_slots of the hosts' $wanted_slots slots; more would use all"
    MEMORY=$((MEMORY - (remote_slots + ${#host_slots[@]}) * CONNECTION_MEMORY - BACK_END_MEMORY)) \
        share_memory
}

check_memory_for_hosts() {
    local least=$((${#host_names[@]} * 4 * CONNECTION_MEMORY + LEAST_MEMORY_WITH_HOSTS))
    ((MEMORY >= least)) ||
        usage_error "--memory is too small: with these hosts, a job needs at least $((least >> 20))M"
}

# Sets ALL_SLOTS, the tasks that may run at once, and TASK_SLOTS, those of them that may be --remote.
reach_hosts() {
    local answers=() started_pids=() sessions=() remote_slots=0 host
    if ((${#host_names[@]})); then
        check_memory_for_hosts
        compose_host_commands "$1"
        open_sessions
        share_among_hosts
        open_more_connections
    fi
    for host in "${!sessions[@]}"; do
        host_commands[host]="master=no; ${host_commands[host]} --session=${sessions[host]}"
    done
    ALL_SLOTS=$((WORKERS + remote_slots)) TASK_SLOTS=$remote_slots
    ! $LOCAL_TAKES_REMOTE || TASK_SLOTS=$ALL_SLOTS
}

declare_hosts() {
    local host
    declare_record host local '' "$WORKERS" "$TASK_MEMORY"
    for host in "${!host_slots[@]}"; do
        declare_record host "${host_names[host]}" "${host_commands[host]}" "${host_slots[host]}" \
            "${host_task_memory[host]}"
    done
}

# Returns when the hosts have removed their files.
release_hosts() {
    if ((${#holder_pids[@]})); then
        kill -TERM "${holder_pids[@]}" 2>/dev/null || true
        wait "${holder_pids[@]}" 2>/dev/null || true
    fi
    [[ -z $socket_directory ]] || rm -rf -- "$socket_directory"
}
