# shellcheck shell=bash
# Reads --hosts, a GNU parallel --sshloginfile, whose entries are
# [@GROUP+.../][SLOTS/][SSH COMMAND ][USER[:PASSWORD]@]HOST[:PORT], or `:` for this machine.
# shellcheck disable=SC2034 # hosts.sh reads these variables

readonly MOST_HOSTS=1000 MOST_HOST_SLOTS=4096 MOST_HOSTS_FILE_BYTES=$((1 << 20))

# For each host: its name, the command line that logs in, and its slots, or '' for one on each core.
host_names=() host_logins=() host_slots=()
LOCAL_TAKES_REMOTE=true

shell_quote() {
    quoted="'${1//\'/\'\\\'\'}'"
}

# Names no entry, since that may hold a password.
refuse_entry() {
    die "$place: $*"
}

# Sets `host` and `port`.
parse_address() {
    local address=$1
    if [[ $address =~ ^\[([^][]+)\](:([0-9]+))?$ ||
        $address =~ ^([[:alnum:]_][[:alnum:]._-]*)(:([0-9]+))?$ ||
        $address =~ ^([[:xdigit:]]*:[[:xdigit:]]*:[[:xdigit:]:]*)([p.#]([0-9]+))?$ ]]; then
        host=${BASH_REMATCH[1]} port=${BASH_REMATCH[3]}
    fi
    [[ -n $host && $host != -* ]] ||
        refuse_entry "'${address//[[:cntrl:]]/?}' is no host; write [SLOTS/][SSH COMMAND ][USER@]HOST[:PORT]"
}

check_login_program() {
    local program=$1
    # Anything else is for the shell to work out.
    [[ $program =~ ^[[:alnum:]_./+-]+$ ]] || return 0
    type -P -- "$program" >/dev/null && return
    [[ $program != ssh && $program != sshpass ]] || refuse_entry "$program is not installed"
    refuse_entry "'$program' is no command; what stands before a host must be an ssh command," \
        'so give each host a line of its own'
}

# Sets `login` and `name`. Our options come last, since ssh keeps the first value that it is given.
parse_login() {
    local target=${1##*[[:blank:]]} user='' host='' port='' quoted command program
    command=${1%"$target"}
    name=$command login=${command:-${PARALLEL_SSH:-ssh} }
    [[ $target != *@* ]] || user=${target%@*}
    parse_address "${target##*@}"
    program=${login%%[[:blank:]]*}
    check_login_program "$program"
    if [[ ${program##*/} == ssh ]]; then
        # shellcheck disable=SC2016 # hosts.sh sets these for the shell that logs in
        login+='-T -o ControlMaster=$master -o ControlPath=$socket -o ControlPersist=no '
        login+='-o ConnectTimeout=20 '
        [[ $user == *:* ]] || login+='-o BatchMode=yes '
    fi
    if [[ $user == *:* ]]; then
        check_login_program sshpass
        # By way of the environment, the password is in no file and on no command line.
        local variable=SPILLGRAM_PASSWORD_$((password_count++)) password=${user#*:}
        export "$variable=${password:-${SSHPASS-}}"
        environment="SSHPASS=\$$variable " login="sshpass -e $login" user=${user%%:*}
    fi
    shell_quote "$user"
    login+=${port:+-p $port }${user:+-l $quoted }
    shell_quote "$host"
    login+=$quoted
    name+=${user:+$user@}${target##*@}
}

add_entry() {
    local entry=$1 groups='' slots='' name=: login='' environment=''
    if [[ $entry =~ ^@([^/]+)/?(.*)$ ]]; then
        groups=${BASH_REMATCH[1]} entry=${BASH_REMATCH[2]}
        [[ -n $entry ]] || { chosen_groups+=+$groups && return; }
    fi
    if [[ $entry =~ ^([0-9]+)[[:blank:]]*/[[:blank:]]*(.*)$ ]]; then
        slots=${BASH_REMATCH[1]} entry=${BASH_REMATCH[2]}
        ((${#slots} < 9 && (slots = 10#$slots) >= 1 && slots <= MOST_HOST_SLOTS)) ||
            refuse_entry "a host takes from 1 to $MOST_HOST_SLOTS tasks at once"
    fi
    [[ $entry == : ]] || parse_login "$entry"
    [[ -n ${entry_logins[$name]-} ]] || entry_names+=("$name")
    ((${#entry_names[@]} <= MOST_HOSTS)) || refuse_entry "more than $MOST_HOSTS hosts are listed"
    entry_logins[$name]="${environment}exec env $login"
    entry_slots[$name]=${slots:-${entry_slots[$name]-}}
    entry_groups[$name]+=+$groups+$name+
}

include_default_file() {
    local directory
    ((++includes == 1)) || return 0
    for directory in "${PARALLEL_HOME-}" "${XDG_CONFIG_HOME:+$XDG_CONFIG_HOME/parallel}" "${HOME-}/.parallel"; do
        [[ ! -d $directory ]] || break
    done
    [[ -r $directory/sshloginfile ]] || refuse_entry "cannot read $directory/sshloginfile, which '..' stands for"
    read_entries "$directory/sshloginfile"
}

# A comma parts entries, unless it is doubled or follows a backslash.
add_line() {
    local line=${1%%[[:blank:]]#*} entry entries
    [[ ! $line =~ ^[[:blank:]]*# ]] || return 0
    line=${line//\\,/$'\1'}
    IFS=, read -r -a entries <<<"${line//,,/$'\1'}"
    for entry in "${entries[@]}"; do
        read -r entry <<<"${entry//$'\1'/,}"
        case $entry in
        '') ;;
        ..) include_default_file ;;
        -) refuse_entry "'-' would read hosts from stdin; list them in the file" ;;
        *) add_entry "$entry" ;;
        esac
    done
}

read_entries() {
    local file=$1 text line number=0 place
    [[ ! -d $file ]] || die "cannot read $file: Is a directory"
    # It succeeds only where it stops early: at a NUL, or at the limit.
    if IFS= read -r -d '' -n "$MOST_HOSTS_FILE_BYTES" text <"$file"; then
        ((${#text} < MOST_HOSTS_FILE_BYTES)) || die "$file is over 1 MB, too long for a list of hosts"
        die "$file holds NUL bytes, as UTF-16 does; save it as UTF-8"
    fi
    text=${text//$'\xef\xbb\xbf'/} text=${text//$'\xc2\xa0'/ } text=${text//$'\r\n'/$'\n'}
    while IFS= read -r line; do
        place="$file, line $((++number))"
        add_line "$line"
    done <<<"${text//$'\r'/$'\n'}"
}

is_chosen() {
    local group groups
    [[ -n $chosen_groups ]] || return 0
    IFS=+ read -r -a groups <<<"${chosen_groups#+}"
    for group in "${groups[@]}"; do
        [[ ${entry_groups[$1]} != *"+$group+"* ]] || return 0
    done
    return 1
}

read_hosts_file() {
    [[ -n $HOSTS_FILE ]] || return 0
    local name entry_names=() chosen_groups='' includes=0 password_count=0
    local -A entry_logins=() entry_slots=() entry_groups=()
    check_readable "$HOSTS_FILE"
    read_entries "$HOSTS_FILE"
    LOCAL_TAKES_REMOTE=false
    for name in "${entry_names[@]}"; do
        is_chosen "$name" || continue
        if [[ $name == : ]]; then
            LOCAL_TAKES_REMOTE=true WORKERS=${WORKERS:-${entry_slots[$name]}}
        else
            host_names+=("$name") host_logins+=("${entry_logins[$name]}")
            host_slots+=("${entry_slots[$name]}")
        fi
    done
    $LOCAL_TAKES_REMOTE || ((${#host_names[@]})) ||
        die "$HOSTS_FILE lists no host${chosen_groups:+ of the group ${chosen_groups#+}}"
}
