#!/usr/bin/env bash
# spillgram's one entry point. A command is a job (shell/jobs/NAME.sh), a script
# (shell/commands/NAME.sh) or a program. This file stays small because queries start through it.
set -euo pipefail

usage() {
    cat <<'END'
usage: spillgram COMMAND [ARGUMENT...]

Jobs, which resume after any interruption:
  ngrams     build an n-gram model from text (the default command)
  wiki       build one from a Wikipedia dump
  convert    prune a model, or write it in another format
  mix        mix several models into one
  stats      min, mean and max of each name in a table

Queries on a model:
  predict    suggest the next word
  prob       the probability of a phrase
  mnemonic   phrases that spell a phone number
  score      the perplexity of each line or document, or filter by it
  eval       perplexity and next-word accuracy on a text

Others:
  demo       write a web page on which to type with a pack
  generate   write sample rows for stats
  status     tell whether a job is running, done, failed or stalled
  report     chart a job's report.json as a web page
  finished   list a job's finished work, to copy it elsewhere

Each has --help. --version prints the version.

example: spillgram --input corpus.txt --out-dir model && spillgram predict --model model 'see you'
END
}

find_ourselves() {
    local self=${BASH_SOURCE[0]}
    [[ $self == /* ]] || self=$PWD/$self
    [[ ! -L $self ]] || self=$(readlink -f -- "$self")
    ROOT_DIR=${self%/*}
    SHELL_DIR=$ROOT_DIR/shell
    BIN_DIR=${SPILLGRAM_BIN:-$ROOT_DIR/build/bin}
    [[ -n ${SPILLGRAM_BIN-} || -d $BIN_DIR ]] || BIN_DIR=$ROOT_DIR/bin
    [[ $BIN_DIR == /* ]] || BIN_DIR=$PWD/$BIN_DIR
}

need_program() {
    [[ -x $BIN_DIR/$1 ]] || die "the program $1 is not built; run make in $ROOT_DIR"
}

# shellcheck disable=SC1090,SC1091 # each module is checked by itself
main() {
    local command=ngrams
    PATH=${PATH:+$PATH:}/usr/local/bin:/usr/bin:/bin
    find_ourselves
    source "$SHELL_DIR/messages.sh"
    case ${1-} in
    '') usage >&2 && exit 2 ;;
    -h | --help | help) usage && exit ;;
    --version) echo "spillgram $(<"$ROOT_DIR/VERSION")" && exit ;;
    -*) ;;
    *) command=$1 && shift ;;
    esac
    if [[ $command =~ ^(predict|prob|score|mnemonic|eval|generate|status|finished|serve-task)$ ]]; then
        # The program `score` is the task that ranks followers.
        [[ $command != score ]] || command=score-text
        need_program "$command"
        exec "$BIN_DIR/$command" "$@"
    elif [[ $command != */* && -f $SHELL_DIR/commands/$command.sh ]]; then
        source "$SHELL_DIR/commands/$command.sh"
        "${command}_main" "$@"
    elif [[ -f ${SPILLGRAM_JOBS:-$SHELL_DIR/jobs}/$command.sh && $command =~ ^[a-z]+$ ]]; then
        source "$SHELL_DIR/job.sh"
        source "${SPILLGRAM_JOBS:-$SHELL_DIR/jobs}/$command.sh"
        run_job "$command" "$@"
    else
        usage_error "unknown command '$command'"
    fi
}

main "$@"
