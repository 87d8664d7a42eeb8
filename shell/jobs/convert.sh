# shellcheck shell=bash
# The job that writes a finished model in another form.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the outputs and the runner

# shellcheck source=../models.sh
source "$SHELL_DIR/models.sh"

STAGES=(import score)

convert_usage() {
    cat <<'END'
usage: spillgram convert --model MODEL OUTPUT... [FLAGS]

Writes a model as an ARPA file, a pack or a word list, whole or cut down.

example: spillgram convert --model lm.arpa.gz --vocab lexicon.txt --pack lm.sgm

END
    models_usage
}

convert_flag() {
    models_flag "$1"
}

convert_check() {
    ((${#model_paths[@]} <= 1)) || usage_error 'convert takes one --model; spillgram mix takes several'
    models_check
    outputs_wanted || usage_error 'there is nothing to write; add an output such as --arpa FILE or --pack FILE'
}

# A directory has counts, so the result is the one that its text would give with the same flags.
convert_counts() {
    local shapes_counts=true
    declare_counts_of 0
    prune_fits "$order"
    # A directory that did not take the tables' default was given --max-followers.
    ((max_followers == 10)) || : "${listed_followers:=$max_followers}"
    local -a whole_model=(--shards "${shard_prefixes[@]}" --vocabulary vocabulary --totals totals)
    declare_outputs
}

convert_tasks() {
    inspect_models
    if model_is_directory 0; then
        convert_counts
    else
        refuse_prune "${model_names[0]}"
        refuse_min_word_count "${model_names[0]}"
        declare_description_of 0
        # A pack's numbers are rounded, and other toolkits refuse an ARPA file of such numbers.
        [[ ${model_facts[0]} != pack* || -z $arpa_path ]] || needs_normalizing=true
        declare_trimming model
        declare_outputs_of_description
    fi
}
