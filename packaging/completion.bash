# shellcheck shell=bash
# Completion for spillgram and spillgram-aws. It reads commands, flags and choices from --help.

_spillgram_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

# Takes a flag's row of --help. Prints "a b c" of "--flag a|b|c", "a, b or c" or "one of: a b c".
_spillgram_choices() {
    local alternatives='^  --[a-z-]+ ([a-z0-9]+(\|[a-z0-9]+)+) ' listed='one of: ([a-z ]+)$'
    local sentence=' NAME  +(([a-z]+, )+[a-z]+) or ([a-z]+) \('
    if [[ $1 =~ $alternatives || $1 =~ $listed ]]; then
        echo "${BASH_REMATCH[1]//|/ }"
    elif [[ $1 =~ $sentence ]]; then
        echo "${BASH_REMATCH[1]//,/} ${BASH_REMATCH[3]}"
    fi
}

# With no reply, bash completes what compopt names. It also does the quoting then.
_spillgram_value() {
    local row=$1 word=$2 kind
    read -r _ kind _ <<<"$row"
    case $kind in
    DIR) compopt -o dirnames ;;
    *FILE* | INPUT*) compopt -o default ;;
    *) _spillgram_offer "$(_spillgram_choices "$row")" "$word" ;;
    esac 2>/dev/null
}

_spillgram() {
    local program=${1/#\~\//$HOME/} word=$2 flag=$3 help row
    local -a command=()
    COMPREPLY=()
    if [[ $flag == = ]]; then
        flag=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != -* ]]; then
        command=("${COMP_WORDS[1]}")
    elif [[ ${COMP_WORDS[1]} == -* && $program != *aws* ]]; then
        command=(ngrams)
    fi
    help=$("$program" "${command[@]}" --help 2>/dev/null </dev/null) || return 0

    if [[ $flag == --?* ]] && row=$(grep -m 1 -e "^  $flag [^ ]" <<<"$help"); then
        _spillgram_value "$row" "$word"
    elif [[ $word == -* ]]; then
        ((COMP_CWORD > 1)) || help+=$'\n  --version'
        _spillgram_offer "--help $(sed -nE 's/^  (--[a-z0-9-]+).*/\1/p' <<<"$help")" "$word"
    elif ((COMP_CWORD == 1)); then
        _spillgram_offer "$(sed -nE 's/^  ([a-z][a-z-]*)  .*/\1/p' <<<"$help")" "$word"
    else
        compopt -o default 2>/dev/null
    fi
    return 0
}

complete -F _spillgram spillgram spillgram-aws
