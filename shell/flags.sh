# shellcheck shell=bash
# The flags that every job takes, and the helpers with which a job takes its own.
# shellcheck disable=SC2034 # the other modules read these variables

INPUTS=() OUT_DIR='' WORK_DIR='' OUT_DIR_OPTIONAL=false HOSTS_FILE=''
WORKERS='' MEMORY=$((1 << 30)) SHARDS=0 STOP_STAGE=all STALL_SECONDS=10800 ENCODING=UTF-8
FORCE=false KEEP_RUNS=false QUIET=false CHECK_DISK=true CHECK_USAGE=false

# The command line, the place in it, and the current flag with any value that was attached to it.
arguments=() next_argument=0 current_flag='' attached_value=() flag_value=''

common_usage() {
    cat <<END

flags of every job:
  --input FILE...            plain, gz, bz2, xz or zst files; directories; - for stdin
  --out-dir DIR              where the results go
  --work-dir DIR             where the job keeps what it resumes from (DIR/work)
  --workers N                tasks at once (the cores available)
  --memory SIZE              for all the job's processes together (1G)
  --shards N                 partitions that are reduced on their own (from the input's size)
  --stage NAME               stop after one of: ${STAGES[*]}
  --force                    ignore finished work
  --keep-runs                keep intermediate files that are spent
  --hosts FILE               spread tasks over the hosts of a GNU parallel --sshloginfile
  --stall-timeout DURATION   end a job that makes no progress for this long (3h)
  --encoding NAME            of the input, as iconv names it (UTF-8)
  --no-disk-check            start even if the disk looks too small
  --quiet                    print nothing unless something is wrong
  --check-usage              check the flags, and do nothing else
END
}

more_values_follow() {
    ((next_argument < ${#arguments[@]})) && [[ ${arguments[next_argument]} != --* ]]
}

take_value() {
    if ((${#attached_value[@]})); then
        flag_value=${attached_value[0]} attached_value=()
    elif more_values_follow; then
        flag_value=${arguments[next_argument]}
        next_argument=$((next_argument + 1))
    else
        usage_error "$current_flag needs a value"
    fi
}

refuse_value() {
    usage_error "$current_flag takes $1, not '$flag_value'"
}

take_text() {
    take_value
    printf -v "$1" %s "$flag_value"
}

take_number() {
    take_value
    [[ $flag_value =~ ^[0-9]{1,18}$ ]] && ((10#$flag_value >= $2 && 10#$flag_value <= $3)) ||
        refuse_value "a whole number from $2 to $3"
    printf -v "$1" %d $((10#$flag_value))
}

# take_scaled KIND VARIABLE DESCRIPTION PATTERN: a number, perhaps with a fraction, times the unit in
# the pattern's first group.
take_scaled() {
    local -A _units=([1]=1 [k]=$((1 << 10)) [m]=$((1 << 20)) [g]=$((1 << 30)) [t]=$((1 << 40)))
    [[ $1 == size ]] || _units=([1]=1 [s]=1 [m]=60 [h]=3600)
    take_value
    [[ ${flag_value,,} =~ ^([0-9]{1,15})(\.([0-9]{1,3}))?$4$ ]] || refuse_value "$3"
    local _whole=$((10#${BASH_REMATCH[1]})) _fraction=${BASH_REMATCH[3]}000
    local _unit=${_units[${BASH_REMATCH[4]:-1}]} _amount
    _amount=$((_whole * _unit + 10#${_fraction:0:3} * _unit / 1000))
    ((_whole < (1 << 60) / _unit && _amount > 0)) || refuse_value "$3"
    printf -v "$2" %d "$_amount"
}

take_size() {
    take_scaled size "$1" 'a size such as 512M or 2G' '([kmgt]?)(i?b)?'
}

take_duration() {
    take_scaled duration "$1" 'a duration such as 90s, 10m or 3h' '([smh])'
}

take_choice() {
    local _variable=$1 _choice _list
    shift
    take_value
    for _choice; do
        if [[ $flag_value == "$_choice" ]]; then
            printf -v "$_variable" %s "$_choice"
            return
        fi
    done
    printf -v _list '%s, ' "$@"
    refuse_value "one of ${_list%, }"
}

take_path() {
    take_value
    [[ -n $flag_value ]] || refuse_value 'a path'
    if [[ $flag_value == /* ]]; then
        printf -v "$1" %s "$flag_value"
    else
        printf -v "$1" %s "$PWD/$flag_value"
    fi
}

# Checked only once the whole command line is known to be right, since that failure comes first.
side_files=()

take_file() {
    take_path "$1"
    side_files+=("$flag_value")
}

check_readable() {
    [[ -e $1 ]] || die "cannot read $1: No such file or directory"
    [[ -r $1 ]] || die "cannot read $1: Permission denied"
}

take_inputs() {
    take_value
    INPUTS+=("$flag_value")
    while more_values_follow; do
        take_value
        INPUTS+=("$flag_value")
    done
}

unknown_flag() {
    usage_error "unknown flag $current_flag"
}

take_flag() {
    case $current_flag in
    --input) take_inputs ;;
    --out-dir) take_path OUT_DIR ;;
    --work-dir) take_path WORK_DIR ;;
    --workers) take_number WORKERS 1 4096 ;;
    --memory) take_size MEMORY ;;
    --shards) take_number SHARDS 1 1024 ;;
    --stage) take_choice STOP_STAGE "${STAGES[@]}" all ;;
    --force) FORCE=true ;;
    --keep-runs) KEEP_RUNS=true ;;
    --hosts) take_file HOSTS_FILE ;;
    --stall-timeout) take_duration STALL_SECONDS ;;
    --encoding) take_text ENCODING ;;
    --no-disk-check) CHECK_DISK=false ;;
    --quiet) QUIET=true ;;
    --check-usage) CHECK_USAGE=true ;;
    --help | -h) "${JOB}_usage" && common_usage && exit ;;
    --version) echo "spillgram $(<"$ROOT_DIR/VERSION")" && exit ;;
    -*) "${JOB}_flag" "$current_flag" ;;
    *) usage_error "unexpected argument '$current_flag'; input files follow --input" ;;
    esac
}

parse_flags() {
    arguments=("$@")
    while ((next_argument < ${#arguments[@]})); do
        current_flag=${arguments[next_argument]}
        next_argument=$((next_argument + 1))
        if [[ $current_flag == --*=* ]]; then
            attached_value=("${current_flag#*=}") current_flag=${current_flag%%=*}
        fi
        take_flag
        ((${#attached_value[@]} == 0)) || usage_error "$current_flag takes no value"
    done
}

check_common_flags() {
    local input stdin_uses=0
    ((${#INPUTS[@]})) || usage_error '--input is required'
    [[ -n $OUT_DIR ]] || $OUT_DIR_OPTIONAL || usage_error '--out-dir is required'
    for input in "${INPUTS[@]}"; do
        [[ -n $input ]] || usage_error '--input takes a path, not an empty argument'
        [[ $input != - ]] || ((stdin_uses++ == 0)) || usage_error 'stdin can be read only once'
    done
    if [[ ${ENCODING,,} =~ ^utf-?8$ ]]; then
        ENCODING=UTF-8
    elif [[ -z $ENCODING ]] || ! iconv -f "$ENCODING" -t UTF-8 </dev/null &>/dev/null; then
        usage_error "--encoding '$ENCODING' is unknown; iconv --list shows the names"
    fi
}

check_files_are_readable() {
    local path
    for path in "${INPUTS[@]}" "${side_files[@]}"; do
        [[ $path == - ]] || check_readable "$path"
    done
}
