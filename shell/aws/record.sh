# shellcheck shell=bash
# shellcheck disable=SC2034 # the other modules read these variables
# The format of a run's state in S3: a line KEY=VALUE for each value, in which `%` is %25 and a
# newline %0A. A key may repeat. Instances can write there, so records are never evaluated.

readonly RUN_FORMAT=1
# Beside the results in out/. The checksums are written last, and mean that all else is there.
readonly CHECKSUMS=SHA256SUMS JOB_STDOUT=stdout.txt

# record_add FILE KEY VALUE...
record_add() {
    local file=$1 key=$2 value
    shift 2
    for value; do
        value=${value//%/%25}
        printf '%s=%s\n' "$key" "${value//$'\n'/%0A}"
    done >>"$file"
}

# record_list FILE KEY ARRAY: all values of the key; none where there is no such file.
record_list() {
    local -n record_values=$3
    local record_line
    record_values=()
    [[ -f $1 ]] || return 0
    while IFS= read -r record_line; do
        [[ $record_line == "$2="* ]] || continue
        record_line=${record_line#*=}
        record_line=${record_line//%0A/$'\n'}
        record_values+=("${record_line//%25/%}")
    done <"$1"
}

record_text() {
    local -a values
    record_list "$1" "$2" values
    printf '%s' "${values[0]-}"
}

# Prints 0 for anything but a number, since bash's arithmetic would evaluate it.
record_number() {
    local value
    value=$(record_text "$1" "$2")
    [[ $value =~ ^[1-9][0-9]{0,17}$ ]] || value=0
    echo "$value"
}

# record_outcome FILE OUTCOME REASON
record_outcome() {
    : >"$1"
    record_add "$1" outcome "$2"
    record_add "$1" reason "$3"
}
