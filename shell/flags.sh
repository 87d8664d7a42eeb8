# shellcheck shell=bash
# Reads a command line. Put it in WORDS, then loop on next_flag, which sets FLAG. Each take_* reads
# that flag's value, from `--flag value` or `--flag=value`, into the variable that it is given, or
# exits 2. Needs messages.sh.

# Words are unset as they are read, so "${WORDS[@]}" is always the rest.
WORDS=() FLAG=''
next_word=0 attached_value=() flag_value=''

shift_word() {
    flag_value=${WORDS[next_word]}
    unset 'WORDS[next_word]'
    next_word=$((${#WORDS[@]} ? next_word + 1 : 0))
}

next_flag() {
    ((${#attached_value[@]} == 0)) || usage_error "$FLAG takes no value"
    ((${#WORDS[@]})) || return 1
    shift_word
    FLAG=$flag_value
    if [[ $FLAG == --*=* ]]; then
        attached_value=("${FLAG#*=}") FLAG=${FLAG%%=*}
    fi
}

more_values_follow() {
    ((${#WORDS[@]})) && [[ ${WORDS[next_word]} != --* ]]
}

take_value() {
    if ((${#attached_value[@]})); then
        flag_value=${attached_value[0]} attached_value=()
    elif more_values_follow; then
        shift_word
    else
        usage_error "$FLAG needs a value"
    fi
}

refuse_value() {
    usage_error "$FLAG takes $1, not '$flag_value'"
}

take_text() {
    take_value
    printf -v "$1" %s "$flag_value"
}

take_number() {
    take_value
    if [[ ! $flag_value =~ ^[0-9]{1,18}$ ]] || ((10#$flag_value < $2 || 10#$flag_value > $3)); then
        refuse_value "a whole number from $2 to $3"
    fi
    printf -v "$1" %d $((10#$flag_value))
}

# take_scaled KIND VARIABLE DESCRIPTION PATTERN: a number, perhaps with a fraction, times the unit
# in the pattern's first group.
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

# The same for a result, where - is standard output.
take_output_path() {
    take_path "$1"
    [[ $flag_value != - ]] || printf -v "$1" /dev/stdout
}

# Appends every word up to the next flag to an array.
take_list() {
    local -n _list_variable=$1
    take_value
    _list_variable+=("$flag_value")
    while more_values_follow; do
        shift_word
        _list_variable+=("$flag_value")
    done
}

unknown_flag() {
    usage_error "unknown flag $FLAG"
}
