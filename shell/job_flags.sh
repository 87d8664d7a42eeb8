# shellcheck shell=bash
# The flags that every job takes.
# shellcheck disable=SC2034 # the other modules read these variables

# shellcheck source=flags.sh
source "$SHELL_DIR/flags.sh"

INPUTS=() OUT_DIR='' WORK_DIR='' OUT_DIR_OPTIONAL=false HOSTS_FILE=''
WORKERS='' MEMORY=$((1 << 30)) SHARDS=0 STOP_STAGE=all STALL_SECONDS=10800 ENCODING=UTF-8
FORCE=false KEEP_RUNS=false CHECK_DISK=true CHECK_USAGE=false ON_SLURM=false
GIVEN_WORKERS='' MEMORY_IS_GIVEN=false TAKES_INPUT=true

common_usage() {
    printf '\nflags of every job:\n'
    ! $TAKES_INPUT || cat <<END
  --input FILE...            plain, gz, bz2, xz or zst files; directories; - for stdin
  --encoding NAME            of the input, as iconv names it (UTF-8)
END
    cat <<END
  --out-dir DIR              where the results go
  --work-dir DIR             where the job keeps what it resumes from (DIR/work)
  --workers N                tasks at once (the cores available)
  --memory SIZE              for all the job's processes together (1G)
  --shards N                 partitions that are reduced on their own (from the input's size)
  --stage NAME               stop after one of: ${STAGES[*]}
  --force                    ignore finished work
  --keep-runs                keep intermediate files after their last use
  --hosts FILE               spread tasks over the hosts of a GNU parallel --sshloginfile
  --slurm                    inside a Slurm allocation, run the tasks on its nodes
  --stall-timeout DURATION   end a job that makes no progress for this long (3h)
  --no-disk-check            start even if the disk looks too small
  --quiet                    print nothing unless something is wrong
  --check-usage              check the flags, and do nothing else
END
}

# Checked only once the whole command line is known to be right, since that failure comes first.
declare -A side_files=()

take_file() {
    take_path "$1"
    side_files[$1]=$flag_value
}

# Appends every word up to the next flag to an array, as take_file would take it.
take_files() {
    local -n _files=$1
    take_file "$1[${#_files[@]}]"
    while more_values_follow; do
        take_file "$1[${#_files[@]}]"
    done
}

check_readable() {
    [[ -e $1 ]] || die "cannot read $1: No such file or directory"
    [[ -r $1 ]] || die "cannot read $1: Permission denied"
}

take_flag() {
    $TAKES_INPUT || [[ $FLAG != --input && ($FLAG != --encoding || $JOB == mix) ]] || unknown_flag
    case $FLAG in
    --input) take_list INPUTS ;;
    --out-dir) take_path OUT_DIR ;;
    --work-dir) take_path WORK_DIR ;;
    --workers)
        take_number WORKERS 1 4096
        GIVEN_WORKERS=$WORKERS
        ;;
    --memory)
        take_size MEMORY
        MEMORY_IS_GIVEN=true
        ;;
    --shards) take_number SHARDS 1 1024 ;;
    --stage) take_choice STOP_STAGE "${STAGES[@]}" all ;;
    --force) FORCE=true ;;
    --keep-runs) KEEP_RUNS=true ;;
    --hosts) take_file HOSTS_FILE ;;
    --slurm) ON_SLURM=true ;;
    --stall-timeout) take_duration STALL_SECONDS ;;
    --encoding) take_text ENCODING ;;
    --no-disk-check) CHECK_DISK=false ;;
    --quiet) QUIET=true ;;
    --check-usage) CHECK_USAGE=true ;;
    --help | -h) "${JOB}_usage" && common_usage && exit ;;
    --version) echo "spillgram $(<"$ROOT_DIR/VERSION")" && exit ;;
    -*) "${JOB}_flag" "$FLAG" ;;
    *) usage_error "unexpected argument '$FLAG'; input files follow --input" ;;
    esac
}

parse_flags() {
    WORDS=("$@")
    while next_flag; do
        take_flag
    done
}

check_common_flags() {
    local input stdin_uses=0
    ((${#INPUTS[@]})) || ! $TAKES_INPUT || usage_error '--input is required'
    [[ -n $OUT_DIR ]] || $OUT_DIR_OPTIONAL || usage_error '--out-dir is required'
    ((MEMORY >= LEAST_MEMORY)) || usage_error '--memory is too small: a job needs at least 32M'
    [[ -z $HOSTS_FILE ]] || ! $ON_SLURM || usage_error '--slurm takes its nodes from Slurm; drop --hosts'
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
