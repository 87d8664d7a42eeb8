# shellcheck shell=bash
# Real sshd servers on loopback, with keys, configuration and a home of their own. The host NAME
# lives in hosts/NAME: path/spillgram is what it finds on its PATH, and tmp/ is its TMPDIR.
source "$(dirname "${BASH_SOURCE[0]}")/faults.sh"

SSHD=$(PATH=$PATH:/usr/sbin:/sbin type -P sshd) || true

# signal_host NAME SIGNAL: as if it befell the whole machine.
signal_host() {
    local pids
    mapfile -t pids < <(family_of "$(<"hosts/$1/pid")" | tac)
    # All are frozen, and children go first, so that none sees another die and cleans up.
    kill -STOP "${pids[@]}" 2>/dev/null || true
    kill "-$2" "${pids[@]}" 2>/dev/null || true
    [[ $2 != KILL ]] || rm "hosts/$1/pid"
}

stop_hosts() {
    local file
    cd "$CASE" || return
    for file in hosts/*/pid; do
        [[ ! -e $file ]] || signal_host "$(basename "${file%/pid}")" KILL
    done
}

prepare_ssh() {
    [[ -n $SSHD && -n $(type -P ssh) ]] || skip 'OpenSSH is not installed'
    [[ $(getent passwd "$EUID") == *sh ]] || skip 'this account has no login shell'
    # Run by root, sshd wants this empty directory, which otherwise only its service makes.
    ((EUID != 0)) || mkdir -p /run/sshd
    CASE=$PWD
    trap stop_hosts EXIT
    mkdir hosts
    ssh-keygen -q -t ed25519 -N '' -f hosts/client_key
    ssh-keygen -q -t ed25519 -N '' -f hosts/server_key
    echo "* $(<hosts/server_key.pub)" >hosts/known_hosts
    cat >ssh_config <<END
HostName 127.0.0.1
IdentityFile "$CASE/hosts/client_key"
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile "$CASE/hosts/known_hosts"
GlobalKnownHostsFile /dev/null
KexAlgorithms curve25519-sha256
END
    export PARALLEL_SSH='ssh -F ssh_config'
}

# serve_with NAME: the lines on stdin become that host's spillgram. They may call `real`.
serve_with() {
    {
        echo '#!/bin/bash'
        # shellcheck disable=SC2016 # the host's shell expands it
        printf 'real() { SPILLGRAM_BIN=$HOME/bin %q "$@"; }\n' "$ROOT/orchestrate.sh"
        cat
    } >"hosts/$1/path/spillgram"
    chmod +x "hosts/$1/path/spillgram"
}

# replace_program NAME PROGRAM: the lines on stdin become that program, on that host.
replace_program() {
    rm "hosts/$1/bin/$2"
    { echo '#!/bin/bash' && cat; } >"hosts/$1/bin/$2"
    chmod +x "hosts/$1/bin/$2"
}

has_started_or_failed() {
    grep -q 'Server listening' "$1/log" || ! kill -0 "$(<"$1/pid")" 2>/dev/null
}

listen() {
    local home=$1 port=$2 use_pam=$3
    cat >"$home/sshd_config" <<END
ListenAddress 127.0.0.1:$port
HostKey "$CASE/hosts/server_key"
AuthorizedKeysFile "$CASE/hosts/client_key.pub"
AuthenticationMethods publickey
PidFile none
StrictModes no
PermitUserRC no
UsePAM $use_pam
SetEnv "HOME=$home" "TMPDIR=$home/tmp" "PATH=$home/path:/usr/bin:/bin"
END
    : >"$home/log"
    "$SSHD" -D -f "$home/sshd_config" -E "$home/log" &
    echo $! >"$home/pid"
    disown
    await sshd has_started_or_failed "$home"
    grep -q 'Server listening' "$home/log"
}

# Without PAM, an sshd that is run by root refuses a root whose password is locked.
refuses_root() {
    ((EUID == 0)) && ! ssh -F ssh_config -o BatchMode=yes "$1" true
}

start_host() {
    local name=$1 home port attempts=0
    [[ -d hosts ]] || prepare_ssh
    home=$CASE/hosts/$name
    mkdir -p "$home"/{bin,path,tmp}
    ln -s "$BIN"/* "$home/bin"
    cp --remove-destination "$BIN/serve-task" "$home/bin"
    serve_with "$name" <<<'real "$@"'
    until port=$((20000 + RANDOM % 12000)) && listen "$home" "$port" no; do
        ((++attempts < 10)) || fail "sshd does not start: $(<"$home/log")"
    done
    echo "$port" >"$home/port"
    printf 'Host %s\n    Port %s\n' "$name" "$port" >>ssh_config
    refuses_root "$name" || return 0
    signal_host "$name" KILL
    await 'the port' listen "$home" "$port" yes
}

is_empty() {
    [[ -z $(ls -A "$1") ]]
}

expect_hosts_clean() {
    local name
    for name; do
        await "$name to remove its files" is_empty "hosts/$name/tmp"
    done
}
