# shellcheck shell=bash
# What convert and mix share: their flags, and the tasks that turn each --model into counts or a
# description. docs/internals/back-off-models.md draws them.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the outputs and the runner

# shellcheck source=jobs/ngrams/text_flags.sh
source "$SHELL_DIR/jobs/ngrams/text_flags.sh"
# shellcheck source=outputs.sh
source "$SHELL_DIR/outputs.sh"
# shellcheck source=vocabulary.sh
source "$SHELL_DIR/vocabulary.sh"

readonly MAX_MODELS=64 BYTES_PER_PART=$((24 << 20)) MAX_PARTS=64

TAKES_INPUT=false OUT_DIR_OPTIONAL=true
model_paths=() model_names=() exclude_words='' chosen_words='' needs_normalizing=false
# By model: the line that inspect-models prints.
model_facts=()
memory=() second_core=() excluded_file=() excluded_flag=()

models_usage() {
    cat <<'END'
A MODEL is a model directory, a pack, or an ARPA file, plain or compressed. --out-dir is needed
only to resume.

The text:
  --tokenizer NAME           of ARPA files, which do not say: words or whitespace (whitespace,
                             or that of the other models)
  --locale TAG               the language, for that tokenizer and the word list
  --case lower|usual|keep    usual makes a pack suggest usual spellings; keep is for ARPA files
  --emoji                    for ARPA files: each emoji is a word

END
    vocabulary_usage
    cat <<'END'
  --exclude-words FILE       words, one a line, that no output holds

Outputs:
END
    outputs_usage
    echo '  --max-followers K          bigrams of one word in the Android list (100)'
}

models_flag() {
    case $1 in
    --model)
        take_model
        while more_values_follow; do take_model; done
        ;;
    --max-followers) take_number listed_followers 1 "$LARGEST_COUNT" ;;
    --exclude-words) take_file exclude_words ;;
    *) text_flag "$1" || vocabulary_flag "$1" || outputs_flag "$1" ;;
    esac
}

take_model() {
    local variable="model_paths[${#model_paths[@]}]"
    take_file "$variable"
    model_names+=("$flag_value")
    [[ $flag_value != - ]] || printf -v "$variable" /dev/stdin
    [[ ! -d ${!variable} ]] || unset 'side_files[$variable]'
}

# Sets the array `paths`, with an empty one for each output that is not wanted.
output_paths() {
    paths=("$arpa_path" "$pack_path" "$combined_path" "$words_tsv_path" "$presage_path")
}

refuse_outputs_among() {
    local part path
    local -a paths
    output_paths
    for part; do
        for path in "${paths[@]}"; do
            [[ ! $path -ef $part ]] || usage_error "the output $path is a part of an input model; name another"
        done
    done
}

models_check() {
    local path
    ((${#model_paths[@]})) || usage_error '--model is required'
    ((${#model_paths[@]} <= MAX_MODELS)) || usage_error "at most $MAX_MODELS models can be mixed"
    [[ -z $OUT_DIR || ! -e $OUT_DIR/model.json ]] ||
        usage_error "working in $OUT_DIR would replace the model there; give --out-dir a directory of its own"
    for path in "${model_paths[@]}"; do
        [[ ! $WORK_DIR -ef $path && ! $WORK_DIR -ef $path/work ]] ||
            usage_error "working in $path would replace the model there; give --out-dir a directory of its own"
        [[ ! -d $path ]] || refuse_outputs_among "$path"/{report.json,*grams*.json,{counts,normalized}.sqlite,[0-9]*grams.tsv}
    done
    [[ $tokenizer != legacy ]] ||
        usage_error 'a back-off model has sentence markers, so --tokenizer must be words or whitespace'
    if [[ -n $tokenizer ]]; then
        settle_text_flags
    elif [[ $letter_case == keep ]] || $with_emoji; then
        usage_error '--case keep and --emoji describe an ARPA file; add --tokenizer words'
    fi
    settle_output_flags
}

# Sets model_facts, text_settings and SHARDS, which is the number of every description's parts.
inspect_models() {
    local facts bytes spelling index
    facts=$("$BIN_DIR/inspect-models" --model "${model_paths[@]}" "${model_names[@]/#/--name=}" \
        ${text_settings:+--tokenizer "$text_settings"}) || exit
    { read -r text_settings && mapfile -t model_facts; } <<<"$facts"
    [[ $text_settings != *locale=* || -n $locale_tag ]] || {
        locale_tag=${text_settings#*locale=}
        locale_tag=${locale_tag%%,*}
    }
    INPUT_BYTES=0
    for index in "${!model_facts[@]}"; do
        read -r _ _ bytes spelling _ <<<"${model_facts[index]}"
        INPUT_BYTES=$((INPUT_BYTES + bytes))
        [[ $spelling != usual ]] || letter_case=usual
    done
    ((SHARDS)) || SHARDS=$((INPUT_BYTES / BYTES_PER_PART < MAX_PARTS ? INPUT_BYTES / BYTES_PER_PART + 1 : MAX_PARTS))
    memory=(--tune "--memory=$TASK_MEMORY")
    ((WORKERS == 1)) || second_core=(--tune --second-core)
    setting models "${model_names[*]}"
    setting tokenizer "$text_settings"
    [[ -z $exclude_words ]] || setting exclude_words "$exclude_words"
    record_vocabulary_settings
    record_offensive_words
}

model_is_directory() {
    [[ ${model_facts[$1]} == directory* ]]
}

# declare_exclusion_in VOCABULARY OUTPUT OPTION... -- ARGUMENT...
declare_exclusion_in() {
    local vocabulary=$1 output=$2
    shift 2
    task "find-${output//\//-}" --stage score --in "$vocabulary" --out "$output" "$@" \
        --tokenizer "$text_settings" --vocabulary "$vocabulary" --output "$output"
    excluded_file=("$output") excluded_flag=(--excluded "$output")
}

# declare_counts_of NUMBER: a model directory's counts, as the n-gram job has them after its stage
# normalize, but under $counts_home. It applies the vocabulary's flags and --exclude-words if
# $shapes_counts is true, and always the directory's own excluded words.
declare_counts_of() {
    local number=$1 home=$counts_home smoothing discount excluded_count offensive_count shard
    local -a runs=() outputs sources=() arguments=() lists=() own_list=()
    read -r _ order INPUT_BYTES _ smoothing discount excluded_count offensive_count max_followers \
        min_bigram_count <<<"${model_facts[number]}"
    # The estimates of disk use start from the size of the text.
    INPUT_BYTES=$((INPUT_BYTES * 4 / (order * order - order)))
    if $shapes_counts; then
        sources=("${vocabulary_sources[@]}") arguments=("${vocabulary_arguments[@]}")
        [[ -z $exclude_words ]] || lists=(--source --words "$exclude_words")
    fi
    [[ ! -f ${model_paths[number]}/counts.sqlite ]] ||
        sources+=(--source --file "${model_paths[number]}/counts.sqlite")
    shard_prefixes=() shard_files=() excluded_file=() excluded_flag=()
    for ((shard = 0; shard < SHARDS; shard++)); do
        runs+=("${home}runs.$shard") shard_prefixes+=("${home}shards/$shard")
    done
    task "import-$number" --stage import --source --file "${model_paths[number]}/model.json" \
        "${sources[@]}" "${memory[@]}" \
        --out "$home"{vocabulary,maps,excluded.txt,offensive.txt} "${runs[@]}" \
        -- import-database "${arguments[@]}" --shards "$SHARDS" --output "$home."
    for shard in "${!runs[@]}"; do
        list_order_files outputs "${shard_prefixes[shard]}" 2 "$order"
        shard_files+=("${outputs[@]}")
        task "reconcile-$number-$shard" --stage import --remote --repeatable "${memory[@]}" \
            --in "$home"{vocabulary,maps} "${runs[shard]}" --out "${shard_prefixes[shard]}.1" "${outputs[@]}" \
            -- reconcile --order "$order" --vocabulary "${home}vocabulary" --maps "${home}maps" \
            --output "${shard_prefixes[shard]}" --runs "${runs[shard]}"
    done
    scratch "${runs[@]}" "${home}maps"
    task "normalize-$number" --stage import --in "${home}vocabulary" "${shard_prefixes[@]/%/.1}" \
        --out "${home}totals" -- normalize --order "$order" --smoothing "$smoothing" --discount "$discount" \
        --vocabulary "${home}vocabulary" --output "${home}totals" --shards "${shard_prefixes[@]}"
    ((offensive_count == 0)) || inherited_offensive_lists+=("${home}offensive.txt")
    ((excluded_count == 0)) || own_list=("${home}excluded.txt")
    ((${#lists[@]} + ${#own_list[@]} == 0)) ||
        declare_exclusion_in "${home}vocabulary" "${home}excluded" "${lists[@]}" --in "${own_list[@]}" \
            -- find-excluded "${own_list[@]/#/--words=}"
}

# declare_description_of NUMBER [BIGRAMS_NAME]: puts that model's description in use. Given the
# name, a directory also gets the model of order 2, as models/NUMBER/BIGRAMS_NAME.
declare_description_of() {
    local number=$1 counts_home=models/$1/ shapes_counts=false order INPUT_BYTES
    local max_followers min_bigram_count
    local -a shard_prefixes shard_files excluded_file excluded_flag
    if model_is_directory "$number"; then
        declare_counts_of "$number"
        [[ -z ${2-} ]] || declare_trimmed_counts "$counts_home$2" 2
        declare_trimmed_counts "${counts_home}model$number"
        scratch "${shard_files[@]}"
        return
    fi
    local -a guessed=()
    [[ -n $tokenizer || $text_settings != whitespace* || -z $pack_path${tune_text-} ]] || guessed=(--guessed)
    read -r _ order INPUT_BYTES _ <<<"${model_facts[number]}"
    use_description "${counts_home}model$number" "$order" "$SHARDS"
    task "import-$number" --stage import --source --model "${model_paths[number]}" "${memory[@]}" \
        --out "${description_files[@]}" --tune "--name=${model_names[number]}" --estimate $((INPUT_BYTES / 3)) \
        -- import-model --tokenizer "$text_settings" "${guessed[@]}" --parts "$SHARDS" --output "$description"
}

# Chooses among the words of the description in use, and sets $chosen_words.
declare_choice_of_words() {
    chosen_words=$description.words
    if vocabulary_is_closed; then
        task choose-vocabulary --stage score --in "$description.words" --out chosen \
            "${vocabulary_sources[@]}" "${memory[@]}" -- choose-vocabulary --tokenizer "$text_settings" \
            "${vocabulary_arguments[@]}" --seen "$description.words" --output chosen
        chosen_words=chosen
    fi
    [[ -z $exclude_words ]] ||
        declare_exclusion_in "$chosen_words" excluded --source --words "$exclude_words" -- find-excluded
}

# declare_trimming NAME: applies the vocabulary's flags and --exclude-words to the description in
# use. Every description that a job trims must have the same words. Trimming also makes each context
# sum to 1, so it is done with nothing to drop if $needs_normalizing is true.
declare_trimming() {
    local whole=$description part
    local -a files whole_files
    $needs_normalizing || vocabulary_is_closed || [[ -n $exclude_words ]] || return 0
    [[ -n $chosen_words ]] || declare_choice_of_words
    for ((part = 0; part < SHARDS; part++)); do
        files_to_read_part "$whole" "$description_order" "$part"
        whole_files=("${files[@]}")
        [[ $chosen_words == "$whole.words" ]] || whole_files+=("$chosen_words")
        part_files_of "trimmed/$1" "$description_order" "$part"
        task "trim-$1-$part" --stage score --remote --in "${whole_files[@]}" "${excluded_file[@]}" \
            --out "${files[@]}" "${memory[@]}" -- trim-model --description "$whole" \
            --chosen "$chosen_words" "${excluded_flag[@]}" --part "$part" --output "trimmed/$1"
    done
    use_description "trimmed/$1" "$description_order" "$SHARDS"
}

# files_to_read_part PREFIX ORDER PART: sets the array `files`.
files_to_read_part() {
    part_files_of "$@"
    (($3 == 0)) || files+=("$1.words" "$1.1")
}

# refuse_prune WHAT_HAS_NO_COUNTS
refuse_prune() {
    ((${#prune_flag[@]} == 0)) ||
        usage_error "--prune needs counts, which $1 does not have; use --max-ngrams"
}

refuse_min_word_count() {
    [[ -z $min_word_count ]] ||
        usage_error "--min-word-count needs counts, which $1 does not have; use --vocab-size"
}
