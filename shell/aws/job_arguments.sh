# shellcheck shell=bash
# shellcheck disable=SC2034 # the other modules read these variables
# Turns the words after `--` into the instance's command line, where our paths mean nothing.

# By the name of a result: the flag that named it, and the path that the user gave.
declare -A RESULT_FLAG_OF=() WANTED_PATH_OF=()

# map_result FLAG PATH: the file is made among the results, and comes back with them.
map_result() {
    local name=${2##*/}
    [[ -n $name && $name != @(.*|*[[:cntrl:]\\]*|"$CHECKSUMS"|"$JOB_STDOUT") ]] ||
        usage_error "$1: a result cannot be named ${name@Q}"
    [[ ${RESULT_FLAG_OF[$name]:=$1} == "$1" ]] ||
        usage_error "$1 and ${RESULT_FLAG_OF[$name]} both name a file $name; all results come" \
            "back in one directory"
    WANTED_PATH_OF[$name]=$2
    JOB_ARGUMENTS+=("$1" "out/$name")
}

# map_side_file FLAG PATH: it is uploaded, and so are the affixes beside a hunspell dictionary.
map_side_file() {
    [[ ! -d $2 ]] || usage_error "$1: $2 is a directory"
    stage_input "$2"
    [[ $2 != *.dic || ! -f ${2%.dic}.aff ]] ||
        ln -s "$(physical_path "${2%.dic}.aff")" "$SCRATCH/${STAGED_PATH%.dic}.aff"
    JOB_ARGUMENTS+=("$1" "$STAGED_PATH")
}

map_path() {
    if [[ $1 == @(--*-words|--vocab|--templates) ]]; then
        map_side_file "$@"
    elif [[ $2 == @(-|/dev/stdout) ]]; then
        JOB_ARGUMENTS+=("$1" -)
    else
        map_result "$@"
    fi
}

# map_job_arguments WORD...: sets JOB and JOB_ARGUMENTS.
map_job_arguments() {
    local flag
    JOB=ngrams JOB_ARGUMENTS=()
    if [[ ${1--} != -* ]]; then
        [[ $1 == @(ngrams|wiki|stats) ]] ||
            usage_error "'$1' is no job for an instance; those are ngrams, wiki and stats"
        JOB=$1
        shift
    fi
    while (($#)); do
        case ${1%%=*} in
        --input | --out-dir) usage_error "give ${1%%=*} before the --" ;;
        --work-dir | --hosts | --slurm | --help | -h | --version | --check-usage)
            usage_error "${1%%=*} makes no sense on an instance"
            ;;
        # A new run has nothing to ignore, and a relaunch must keep what is finished.
        --force) ;;
        --exclude-words | --offensive-words | --vocab | --templates | --arpa | --combined | --pack | \
            --words-tsv | --presage | --output | --output-*)
            flag=${1%%=*}
            [[ $1 != *=* ]] || set -- "$flag" "${1#*=}" "${@:2}"
            [[ ${2---} != --* ]] || usage_error "$flag needs a file"
            map_path "$flag" "$2"
            shift
            while [[ $flag == --vocab && ${2---} != --* ]]; do
                map_path "$flag" "$2"
                shift
            done
            ;;
        *) JOB_ARGUMENTS+=("$1") ;;
        esac
        shift
    done
    check_job_arguments
}

# So that a wrong flag costs no upload and no instance.
check_job_arguments() {
    "$BASH" "$ROOT_DIR/orchestrate.sh" "$JOB" --check-usage --input - --out-dir out --memory 1T \
        "${JOB_ARGUMENTS[@]}"
}

# How many times its text the job may need on disk: half again the job's own estimate, or more.
disk_factor() {
    local order=3 factor flag words=" ${JOB_ARGUMENTS[*]} " pattern='.* --order[ =]0*([1-9]0?) '
    [[ ! $words =~ $pattern ]] || order=${BASH_REMATCH[1]}
    factor=$((order * (order - 1) + 2))
    for flag in --arpa --counts-tsv; do
        [[ $words != *" $flag "* ]] || factor=$((factor + 2 * (order - 1) ** 2))
    done
    [[ $JOB != stats ]] || factor=2
    echo "$factor"
}
