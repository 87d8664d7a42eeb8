# shellcheck shell=bash
# The files that a back-off model can be written as, for every job that makes one. A job hands over
# its counts with declare_outputs, or a description with declare_outputs_of_description.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the jobs and the runner

readonly LARGEST_COUNT=1000000000000000

# shellcheck source=outputs/description.sh
source "$SHELL_DIR/outputs/description.sh"
# shellcheck source=outputs/arpa.sh
source "$SHELL_DIR/outputs/arpa.sh"
# shellcheck source=outputs/budget.sh
source "$SHELL_DIR/outputs/budget.sh"
# shellcheck source=outputs/pack.sh
source "$SHELL_DIR/outputs/pack.sh"
# shellcheck source=outputs/offensive_words.sh
source "$SHELL_DIR/outputs/offensive_words.sh"
# shellcheck source=outputs/word_lists.sh
source "$SHELL_DIR/outputs/word_lists.sh"

outputs_usage() {
    arpa_usage
    pack_usage
    prune_usage
    budget_usage
    word_lists_usage
    offensive_words_usage
}

outputs_flag() {
    prune_flag "$1" || budget_flag "$1" || arpa_flag "$1" || pack_flag "$1" ||
        word_lists_flag "$1" || offensive_words_flag "$1" || unknown_flag
}

take_export_path() {
    take_output_path "$1"
    [[ ${flag_value,,} != *.@(bz2|xz|zst) ]] ||
        usage_error "$FLAG writes plain text, or gzip if the name ends in .gz"
}

# Whether an output holds the whole back-off model.
model_wanted() {
    [[ -n $arpa_path$pack_path ]]
}

outputs_wanted() {
    model_wanted || word_lists_wanted
}

settle_output_flags() {
    pack_check
    prune_check
    budget_check
    word_lists_check
}

# result_task NAME STAGE FILE DESTINATION OPTION... -- PROGRAM ARGUMENT...
# A task that makes one file for the user. An empty destination means FILE in the model directory.
result_task() {
    local name=$1 stage=$2 file=results/$3 destination=${4:-$OUT_DIR/$3}
    shift 4
    task "$name" --stage "$stage" --out "$file" "$@" --output "$file"
    publish "$file" "$destination"
}

# The ARPA file and the pack, of the description in use, or of the counts if there is none.
# --pack-size bounds the pack alone, so that pack is cut from the source and not from the ARPA's model.
declare_models() {
    local arpa=$arpa_path pack=$pack_path
    if [[ -n $pack_size ]]; then
        declare_sized_pack
        pack=''
    fi
    if [[ -n $arpa && -z $description$max_ngrams ]] && ! counts_are_trimmed; then
        declare_whole_arpa
        arpa=''
    fi
    [[ -n $arpa$pack ]] || return 0
    if [[ -n $max_ngrams ]]; then
        declare_budget
    elif [[ -z $description ]]; then
        declare_trimmed_counts described/counts
        scratch "${description_files[@]}"
    fi
    [[ -z $arpa ]] || declare_arpa
    [[ -z $pack ]] || declare_pack
}

# Needs what ngrams/results.sh sets for the tasks that read the merged shards.
declare_outputs() {
    declare_offensive_words vocabulary
    declare_models
    declare_word_lists_of_counts
}

# Needs the description in use, and the arrays `memory` and `second_core`.
declare_outputs_of_description() {
    declare_offensive_words "$description.words"
    declare_combined
    declare_count_lists_of_description
    declare_models
}
