#!/usr/bin/env bash
# The forms of a --hosts file. A stand-in for ssh notes how it was called, and connects to nothing.
# shellcheck disable=SC2016 # the stand-ins expand these
# shellcheck source=tests/models.sh
source "$(dirname "$0")/models.sh"

readonly OURS='-T -o ControlMaster=yes -o ControlPath=SOCKET -o ControlPersist=no -o ConnectTimeout=20'
readonly BATCH="$OURS -o BatchMode=yes"

# stand_in NAME LINE
stand_in() {
    mkdir -p path
    printf '#!/bin/bash\n%s\n' "$2" >"path/$1"
    chmod +x "path/$1"
}

prepare() {
    stand_in ssh 'echo "${0##*/} ${*:1:$#-1}" >>calls; echo "no route" >&2; exit 255'
    cp path/ssh path/myssh
    export PATH=$PWD/path:$PATH HOME=$PWD
    unset PARALLEL_SSH PARALLEL_HOME XDG_CONFIG_HOME
    echo 'a b' >text.txt
}

# expect_calls CALL...: of the file `list`, in any order.
expect_calls() {
    rm -f calls
    expect_failure 1 'no host of' build model --hosts list
    expect_equal "$(printf '%s\n' "$@" | sort)" "$(sed 's|=/tmp/spillgram-ssh[^ ]*|=SOCKET|' calls | sort)"
}

# refuses TEXT FORMAT: a file that printf writes.
refuses() {
    # shellcheck disable=SC2059
    printf -- "$2" >list
    expect_failure 1 "$1" build model --hosts list
    [[ ! -e calls && ! -e model ]] || fail "something was started for $2"
}

test_every_documented_form_of_a_login() {
    prepare
    cat >list <<END
# a comment, with a comma
a.invalid
  me@b.invalid
8/c.invalid
2/you@d.invalid:2222
4/ssh -p 23 -o 'SetEnv A=b' e.invalid
myssh -l me f.invalid
/$PWD/path/myssh g.invalid
6/$PWD/path/myssh h.invalid
@one+two/4/ssh -J x,,y\\,z i.invalid, j.invalid # two hosts
[::1]:22,::1p23,::1#24
3/a.invalid
me@example.invalid@k.invalid
END
    expect_calls "ssh $BATCH a.invalid" "ssh $BATCH -l me b.invalid" "ssh $BATCH c.invalid" \
        "ssh $BATCH -p 2222 -l you d.invalid" "ssh -p 23 -o SetEnv A=b $BATCH e.invalid" \
        'myssh -l me f.invalid' 'myssh g.invalid' 'myssh h.invalid' \
        "ssh -J x,y,z $BATCH i.invalid" "ssh $BATCH j.invalid" "ssh $BATCH -p "{22,23,24}" ::1" \
        "ssh $BATCH -l me@example.invalid k.invalid"
    expect_text stderr 'the host you@d.invalid:2222 cannot be reached: no route'
}

test_a_file_as_people_save_it() {
    local format
    prepare
    for format in '\xef\xbb\xbf2/a\r\n\r\nb\r\n' '\xef\xbb\xbf# hosts\ra\r \t\rb' '\t2 / a\xc2\xa0\n\nb,\n'; do
        # shellcheck disable=SC2059
        printf "$format" >list
        expect_calls "ssh $BATCH a" "ssh $BATCH b"
    done
}

test_groups_and_the_default_file() {
    prepare
    mkdir .parallel
    printf '@fast/d\n..\n' >.parallel/sshloginfile
    printf '@fast+big/a\n@slow/2/b\nc\ne\n..\n@fast\n@e\n' >list
    expect_calls "ssh $BATCH "{a,d,e}
}

test_a_password_reaches_sshpass_and_nothing_else() {
    prepare
    stand_in sshpass 'echo "$SSHPASS $1" >>calls; exec "${@:2}"'
    printf '%s\n' 'me:s3cr$t@a' 'you:@b' >list
    SSHPASS=inherited expect_calls 's3cr$t -e' "ssh $OURS -l me a" 'inherited -e' "ssh $OURS -l you b"
    ! grep -r s3cr stderr model || fail 'the password got out'
}

test_what_is_no_list_of_hosts_is_refused_with_its_line() {
    prepare
    refuses 'lists no host' '# nothing\n\n'
    refuses 'lists no host of the group x' 'a\n@x\n'
    refuses 'UTF-16' '\xff\xfea\0\n\0'
    refuses 'line 2: a host takes from 1 to' 'a\n0/b\n'
    refuses "line 3: 'node1' is no command" '\r\na\r\nnode1 node2\r\n'
    refuses "line 1: 'a;b' is no host" 'a;b\n'
    refuses "'-oProxyCommand=x' is no host" '-oProxyCommand=x\n'
    refuses "'\$(words)' is no host" '$(words)\n'
    refuses 'stdin' '-\n'
    expect_failure 1 'No such file' build model --hosts absent
    expect_failure 1 'Is a directory' build model --hosts path
}

test_a_colon_alone_is_a_local_run() {
    prepare
    echo '3/:' >list
    build model --no-sqlite --hosts list
    expect_equal '3 null' "$(jq -r '"\(.settings.workers) \(.hosts)"' model/report.json)"
}

test_memory_holds_on_each_host() {
    prepare
    mkdir bin
    ln -s "$BIN"/* bin
    cp --remove-destination "$BIN/serve-task" bin
    rm bin/count
    stand_in count "printf '%s\n' \"\$@\" >'$PWD/arguments'; exec '$BIN/count' \"\$@\""
    mv path/count bin
    stand_in myssh 'exec bash -c "${*:2}"'
    stand_in spillgram 'TMPDIR=$PWD exec "bin/$1" "${@:2}"'
    echo '64/myssh a' >list
    spillgram --input text.txt --out-dir model --no-sqlite --memory 256M --hosts list 2>stderr
    local slots memory
    slots=$(sed -n "s/.*--memory allows \([0-9]*\) of the hosts' 64 slots.*/\1/p" stderr)
    memory=$(sed -n 's/^--memory=//p' arguments)
    ((slots > 1 && slots * memory <= 256 << 20 && slots * memory > 200 << 20)) ||
        fail "$slots slots of $memory bytes"
    expect_failure 2 'with these hosts, a job needs at least' build small --memory 64M --hosts list
}

run_tests "$@"
