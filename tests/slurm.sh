# shellcheck shell=bash
# A real Slurm of three nodes, n1 to n3, on loopback, with a key and configuration of its own. Each
# daemon's pid is in CLUSTER/NAME.pid.
source "$(dirname "${BASH_SOURCE[0]}")/faults.sh"

PATH=$PATH:/usr/sbin:/sbin
readonly NODES=(n1 n2 n3)

# start_daemon NAME COMMAND...
start_daemon() {
    setsid "${@:2}" </dev/null >>"$CLUSTER/$1.log" 2>&1 &
    echo $! >"$CLUSTER/$1.pid"
    disown
}

start_node() {
    mkdir -p "$CLUSTER/spool/$1"
    start_daemon "$1" slurmd -D -N "$1"
}

# slurmd detaches each step's slurmstepd, which is known by this node's log file that it holds open.
processes_of_node() {
    local pid
    for pid in "$(<"$CLUSTER/$1.pid")" $(pgrep -x slurmstepd); do
        [[ -z $(find "/proc/$pid/fd" -lname "$CLUSTER/$1.slurmd" 2>/dev/null) ]] || family_of "$pid"
    done
}

# signal_node NAME SIGNAL: as if it befell the whole machine.
signal_node() {
    local pids
    mapfile -t pids < <(processes_of_node "$1" | tac)
    kill -STOP "${pids[@]}" 2>/dev/null || true
    kill "-$2" "${pids[@]}" 2>/dev/null || true
}

write_configuration() {
    local port=$1 user
    user=$(id -un)
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$CLUSTER/munge.socket,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$CLUSTER/state
SlurmctldPidFile=$CLUSTER/state/pid
SlurmdPidFile=$CLUSTER/spool/%n/pid
SlurmdSpoolDir=$CLUSTER/spool/%n
SlurmdLogFile=$CLUSTER/%n.slurmd
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=n[1-3] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[$((port + 1))-$((port + 3))] CPUs=2 RealMemory=1000
PartitionName=all Nodes=ALL Default=YES State=UP
END
}

all_nodes_are_idle() {
    [[ $(sinfo --noheader --format='%D %T' 2>/dev/null) == '3 idle' ]]
}

stop_cluster() {
    local name
    for name in "${NODES[@]}"; do
        signal_node "$name" KILL
    done
    kill -KILL "$(<"$CLUSTER/controller.pid")" "$(<"$CLUSTER/munge.pid")" 2>/dev/null || true
    rm -rf "$CLUSTER"
}

ports_are_free() {
    local hex
    printf -v hex '|%04X' "$1" $(($1 + 1)) $(($1 + 2)) $(($1 + 3))
    ! grep -qE ":(${hex#|}) " /proc/net/tcp
}

slurm_is_installed() {
    type -P munged slurmctld slurmd srun >/dev/null
}

start_cluster() {
    local name port
    CLUSTER=$(mktemp -d /tmp/spillgram-slurm.XXXXXX)
    export SLURM_CONF=$CLUSTER/slurm.conf
    trap stop_cluster EXIT
    mkdir "$CLUSTER/state"
    export LD_PRELOAD=$TOOLS/localhost.so
    # Below the ports that the kernel hands out, and apart from those of the ssh tests.
    until port=$((10000 + RANDOM % 9000)) && ports_are_free "$port"; do :; done
    write_configuration "$port"
    (umask 077 && head -c 128 /dev/urandom >"$CLUSTER/munge.key")
    start_daemon munge munged --foreground --force --key-file="$CLUSTER/munge.key" \
        --socket="$CLUSTER/munge.socket" --pid-file="$CLUSTER/state/munge" --seed-file="$CLUSTER/seed"
    await munged test -S "$CLUSTER/munge.socket"
    start_daemon controller slurmctld -D
    for name in "${NODES[@]}"; do
        start_node "$name"
    done
    await 'the nodes' all_nodes_are_idle
}
