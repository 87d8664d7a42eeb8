# shellcheck shell=bash
# --offensive-words. The list stays beside the model, since it also names words that the model lacks.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the jobs and the other outputs

offensive_words=''
# The work files with the lists of model directories.
inherited_offensive_lists=()
# Empty, or what declare_offensive_words leaves for the tasks of the outputs.
offensive_file=() offensive_flag=()

offensive_words_usage() {
    cat <<'END'
  --offensive-words FILE     words, one a line, that stay known but are never suggested
END
}

offensive_words_flag() {
    [[ $1 == --offensive-words ]] && take_file offensive_words
}

# Call it once, among the job's declarations.
record_offensive_words() {
    [[ -n $offensive_words ]] || return 0
    setting offensive_words "$offensive_words"
    results_depend_on --offensive-words "$(cksum <"$offensive_words")"
}

# declare_offensive_words VOCABULARY: only the first call of a job declares anything.
declare_offensive_words() {
    [[ -n $offensive_words${inherited_offensive_lists[*]} && ${#offensive_file[@]} == 0 ]] || return 0
    task find-offensive --stage score --in "$1" "${inherited_offensive_lists[@]}" --out offensive \
        ${offensive_words:+--source --words "$offensive_words"} -- find-excluded --offensive \
        "${inherited_offensive_lists[@]/#/--words=}" --tokenizer "$text_settings" --vocabulary "$1" \
        --output offensive
    offensive_file=(offensive) offensive_flag=(--offensive offensive)
}
