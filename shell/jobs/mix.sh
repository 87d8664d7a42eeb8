# shellcheck shell=bash
# The job that interpolates finished models into one.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the outputs and the runner

# shellcheck source=../models.sh
source "$SHELL_DIR/models.sh"

STAGES=(import score)
weights=() tune_text='' tune_name='' as_json=false
# By model, once they are declared.
model_descriptions=() model_orders=()
# What tuning found: the tokens, the unknown ones, and the perplexity.
tuning_figures=()

mix_usage() {
    cat <<'END'
usage: spillgram mix --model MODEL --model MODEL... (--weights W,W... | --tune TEXT) [OUTPUT...] [FLAGS]

Mixes models of any orders and vocabularies into one, and prints their weights.

example: spillgram mix --model books --model chat.arpa --tune chat-dev.txt --arpa mixed.arpa

  --weights W,W...           one for each model; they are scaled to sum to 1
  --tune TEXT                find the weights that predict this text best
  --json                     print them as {"weights":[...],...}

END
    models_usage
    echo
    corpus_flags_usage | sed '1s/.*/The text of --tune:/; $d'
    echo '  --encoding NAME            as iconv names it (UTF-8)'
}

mix_flag() {
    case $1 in
    --weights) take_weights ;;
    --tune)
        take_file tune_text
        tune_name=$flag_value
        [[ $tune_name != - ]] || tune_text=/dev/stdin tune_name='standard input'
        ;;
    --json) as_json=true ;;
    *) corpus_flag "$1" || models_flag "$1" ;;
    esac
}

take_weights() {
    local -a given=()
    local weight
    take_list given
    IFS=', ' read -r -a weights <<<"${given[*]}"
    ((${#weights[@]})) || usage_error '--weights needs a value'
    for weight in "${weights[@]}"; do
        [[ ! $weight =~ ^-[0-9.] ]] || usage_error "--weights cannot be negative, as $weight is"
        [[ $weight =~ ^\+?([0-9]{1,15}\.?|[0-9]{0,15}\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?$ ]] ||
            usage_error "--weights takes numbers with commas between them, such as 0.3,0.7, not '$weight'"
    done
}

# To six digits, and unchanged if they sum to 1 already, so that the printed ones give the same model.
scale_weights() {
    local scaled
    scaled=$(awk '{
        for (i = 1; i <= NF; i++) sum += $i
        if (sum == 0) exit 1
        for (i = 1; i <= NF; i++) printf "%.6g ", $i / (sum > 0.99999 && sum < 1.00001 ? 1 : sum)
    }' <<<"${weights[*]}") || usage_error '--weights are all 0; at least one model must count'
    read -r -a weights <<<"$scaled"
}

mix_check() {
    ((${#model_paths[@]} != 1)) || usage_error 'mix needs at least two models; spillgram convert takes one'
    models_check
    refuse_min_word_count 'a mixture'
    if [[ -n $tune_text ]]; then
        ((${#weights[@]} == 0)) || usage_error '--tune finds the weights; give it or --weights, not both'
        [[ ! -d $tune_text ]] || usage_error "--tune takes one file of text, and $tune_name is a directory"
        return
    fi
    ((${#weights[@]})) || usage_error 'give the weights with --weights W,W..., or a text to find them on with --tune'
    ((${#weights[@]} == ${#model_paths[@]})) ||
        usage_error "the number of --weights (${#weights[@]}) does not match the number of models" \
            "(${#model_paths[@]}); give one for each, in their order"
    scale_weights
    outputs_wanted || usage_error 'there is nothing to write; add an output such as --arpa FILE or --pack FILE'
}

tune_weights() {
    local -a inputs=("$@") reading=(${INPUT_FORMAT:+"--input-format=$INPUT_FORMAT"} ${INPUT_FIELD:+"--field=$INPUT_FIELD"})
    ! $SKIP_BAD_RECORDS || reading+=(--skip-bad)
    [[ $ENCODING == UTF-8 ]] || reading+=("--encoding=$ENCODING")
    stage_wanted score || finish_job
    task tune --stage score --in "${inputs[@]}" --out tuned --source --text "$tune_text" \
        "${memory[@]}" --tune "--name=$tune_name" -- tune-weights --tokenizer "$text_settings" \
        "${reading[@]}" --output tuned --models "${model_descriptions[@]}"
    run_tasks
    { read -r -a weights && read -r -a tuning_figures; } <tuned
    scale_weights
}

# declare_mixture NAME: of model_descriptions. A model with no weight adds neither words nor n-grams.
declare_mixture() {
    local number part order=0
    local -a files inputs numbers=() prefixes=() shares=()
    for number in "${!weights[@]}"; do
        [[ ${weights[number]} != 0 ]] || continue
        numbers+=("$number") prefixes+=("${model_descriptions[number]}") shares+=("${weights[number]}")
        order=$((model_orders[number] > order ? model_orders[number] : order))
    done
    for ((part = 0; part < SHARDS; part++)); do
        inputs=()
        for number in "${numbers[@]}"; do
            files_to_read_part "${model_descriptions[number]}" "${model_orders[number]}" "$part"
            inputs+=("${files[@]}")
        done
        part_files_of "mixed/$1" "$order" "$part"
        task "mix-$1-$part" --stage score --remote --in "${inputs[@]}" --out "${files[@]}" "${memory[@]}" \
            -- mix-models --tokenizer "$text_settings" --part "$part" --output "mixed/$1" \
            --models "${prefixes[@]}" --weights "${shares[@]}"
    done
    use_description "mixed/$1" "$order" "$SHARDS"
}

# Whether --combined needs a model of order 2 of that one, for the reason in outputs/word_lists.sh.
needs_own_bigrams() {
    local order
    read -r _ order _ <<<"${model_facts[$1]}"
    [[ -n $combined_path ]] && model_is_directory "$1" && ((order > 2))
}

declare_combined_of_bigrams() {
    local number
    local -a model_descriptions=("${model_descriptions[@]}") model_orders=("${model_orders[@]}")
    for number; do
        model_descriptions[number]=models/$number/bigrams$number model_orders[number]=2
    done
    declare_mixture bigrams
    declare_trimming bigrams
    declare_offensive_words "$description.words"
    declare_combined
}

# declare_mixed_outputs NUMBER...: given the models that have a description of their own bigrams.
declare_mixed_outputs() {
    if (($#)); then
        declare_combined_of_bigrams "$@"
        local combined_path=''
    fi
    outputs_wanted || return 0
    declare_mixture model
    declare_trimming model
    declare_outputs_of_description
}

mix_tasks() {
    local number bigrams
    local -a all_files=() with_bigrams=()
    inspect_models
    for number in "${!model_paths[@]}"; do
        model_is_directory "$number" || refuse_prune "${model_names[number]}"
        bigrams=''
        ! needs_own_bigrams "$number" || bigrams=bigrams$number with_bigrams+=("$number")
        declare_description_of "$number" "$bigrams"
        model_descriptions+=("$description") model_orders+=("$description_order")
        all_files+=("${description_files[@]}")
    done
    [[ -z $tune_text ]] || tune_weights "${all_files[@]}"
    setting weights "$(comma_separated "${weights[@]}")"
    declare_mixed_outputs "${with_bigrams[@]}"
}

comma_separated() {
    local IFS=,
    printf %s "$*"
}

# An output may have taken stdout.
mix_finish() {
    local result path descriptor=1
    local -a paths
    result=$(comma_separated "${weights[@]}")
    if $as_json; then
        result="{\"weights\":[$result]"
        ((${#tuning_figures[@]} == 0)) || printf -v result '%s,"tokens":%s,"unknown":%s,"perplexity_without_unknown":%s' \
            "$result" "${tuning_figures[@]}"
        result+='}'
    fi
    output_paths
    for path in "${paths[@]}"; do
        [[ ! $path -ef /dev/stdout ]] || descriptor=2
    done
    ((${#weights[@]} == 0)) || printf '%s\n' "$result" >&"$descriptor" || die 'cannot write the weights'
}
