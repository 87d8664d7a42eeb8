# shellcheck shell=bash
# --max-ngrams, and the ranking of n-grams that --pack-size needs too. They start from the
# description in use, or from the counts if there is none. docs/internals/pruning.md draws the tasks.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the jobs and the other outputs

max_ngrams=''
# What declare_ranking leaves for the task that cuts: the source's order, options and work files,
# and the files of the ranked n-grams.
source_order=0 source_flags=() source_files=() ranked_files=()

budget_usage() {
    cat <<'END'
  --max-ngrams N             keep the N most useful n-grams, words included, in that model
END
}

budget_flag() {
    [[ $1 == --max-ngrams ]] && take_number max_ngrams 1 "$LARGEST_COUNT"
}

budget_check() {
    [[ -z $max_ngrams ]] || model_wanted ||
        usage_error '--max-ngrams trims the ARPA file and the pack; add --arpa FILE or --pack FILE'
}

# declare_expected_counts NAME MOST_NGRAMS: leaves their files in the array `files`.
declare_expected_counts() {
    local level earlier=()
    for ((level = source_order < 2 ? 1 : 2; level <= source_order; level++)); do
        list_order_files files "$1/expected-$level" 1 "$level"
        task "$1-expect-$level" --stage score --in "${source_files[@]}" "${earlier[@]}" \
            --out "${files[@]}" "${memory[@]}" -- expect-counts "${source_flags[@]}" --max-ngrams "$2" \
            --order "$level" --output "$1/expected-$level" ${earlier:+--earlier} "${earlier[@]}"
        scratch "${files[@]}"
        earlier=("${files[@]}")
    done
}

# declare_candidates NAME PART TASK_OPTION... -- ARGUMENT...: adds to the array `candidates`.
declare_candidates() {
    local name=$1 prefix=$1/candidates-$2 part=$2 with_words=()
    shift 2
    ((part > 0)) || with_words=(--with-words)
    task "$name-candidates-$part" --stage score --out "$prefix".{tree,priorities} "${memory[@]}" \
        --in "${source_files[@]}" "$@" "${source_flags[@]}" "${with_words[@]}" --output "$prefix"
    scratch "$prefix".{tree,priorities}
    candidates+=("$prefix")
}

# declare_ranking NAME MOST_NGRAMS WORD_RULE [ARGUMENT]: ranks the n-grams into NAME/ranked.
declare_ranking() {
    local name=$1 most=$2 word_rule=$3 part
    local -a candidates=() files
    ! vocabulary_is_closed || word_rule=all
    local -a find=(-- find-candidates --max-ngrams "$most" --words "$word_rule" "${@:4}")
    if [[ -n $description ]]; then
        source_order=$description_order source_files=("${description_files[@]}")
        source_flags=(--description "$description")
        declare_expected_counts "$name" "$most"
        declare_candidates "$name" 0 "${files[@]}" "${find[@]}" --input "${files[@]}"
    else
        source_order=$order source_files=(vocabulary totals)
        source_flags=(--vocabulary vocabulary --totals totals --tokenizer "$text_settings")
        for part in "${!shard_prefixes[@]}"; do
            list_order_files files "${shard_prefixes[part]}" 2 "$source_order"
            declare_candidates "$name" "$part" "${files[@]}" "${excluded_file[@]}" --remote \
                "${find[@]}" --input "${shard_prefixes[part]}" "${excluded_flag[@]}" "${prune_flag[@]}"
        done
    fi
    list_order_files files "$name/ranked" 1 "$source_order"
    ranked_files=("${files[@]}" "$name/ranked.priorities")
    task "$name-rank" --stage score --out "${ranked_files[@]}" "${memory[@]}" \
        --in "${source_files[@]}" "${candidates[@]/%/.tree}" "${candidates[@]/%/.priorities}" \
        -- rank-ngrams "${source_flags[@]}" --max-ngrams "$most" --output "$name/ranked" \
        --candidates "${candidates[@]}"
    scratch "${ranked_files[@]}"
}

# Puts the description of the pruned model in use.
declare_budget() {
    setting max_ngrams "$max_ngrams"
    declare_ranking budget "$max_ngrams" if-room
    use_description budget/model "$source_order" 1
    task budget-keep --stage score --in "${source_files[@]}" "${ranked_files[@]}" \
        --out "${description_files[@]}" "${memory[@]}" -- keep-ngrams "${source_flags[@]}" \
        --ranked budget/ranked --max-ngrams "$max_ngrams" --output "$description"
    scratch "${description_files[@]}"
}
