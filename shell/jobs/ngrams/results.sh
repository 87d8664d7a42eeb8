# shellcheck shell=bash
# From merged shards to everything that the user gets.
# shellcheck disable=SC2154 # flags.sh, counting.sh and the runner set these variables

declare_exclusion() {
    [[ -n $exclude_words ]] || return 0
    task find-excluded --stage score --in vocabulary --out excluded --source --words "$exclude_words" \
        -- find-excluded --tokenizer "$text_settings" --vocabulary vocabulary --output excluded
    excluded_file=(excluded)
    excluded_flag=(--excluded excluded)
}

# It holds the model's id, which changes with the smoothing. So it counts as normalizing, though a
# job that stops before that stage gets it too.
declare_counts_database() {
    local stage=normalize
    stage_wanted "$stage" || stage=reconcile
    result_task load-counts "$stage" counts.sqlite '' \
        --in vocabulary "${shard_totals[@]}" "${shard_files[@]}" \
        --estimate $((INPUT_BYTES * (order * order - order) / 4)) "${memory[@]}" \
        -- load-counts --order "$order" --vocabulary vocabulary "${identity[@]}" \
        --shards "${shard_prefixes[@]}"
}

declare_normalized_database() {
    result_task load-normalized normalize normalized.sqlite '' \
        --in vocabulary totals "${shard_totals[@]}" "${shard_files[@]}" \
        --estimate $((INPUT_BYTES / 8)) "${memory[@]}" \
        -- load-normalized --tokenizer "$text_settings" "${identity[@]}" "${whole_model[@]}"
}

declare_counts_tsv() {
    local level
    for ((level = order; level >= 1; level--)); do
        result_task "export-counts-$level" reconcile "${level}grams.tsv" '' \
            --in vocabulary "${shard_files[@]}" --estimate $((INPUT_BYTES * (level - 1) ** 2 / 3)) \
            "${memory[@]}" -- export-counts --order "$level" --model-order "$order" \
            --vocabulary vocabulary --shards "${shard_prefixes[@]}"
    done
}

# Under --max-size, what one context may take depends on all those before it.
tables_are_in_parts() {
    ((PARTS > 1)) && [[ -z $max_size ]]
}

declare_score_tasks() {
    local shard
    local -a counts fragments borders=()
    ! tables_are_in_parts || borders=(borders)
    for shard in "${shard_numbers[@]}"; do
        list_order_files counts "shards/$shard" 2 "$order"
        list_order_files fragments "fragments/$shard" 2 "$order"
        [[ -z $max_size ]] || fragments+=("fragments/$shard.sizes")
        ! tables_are_in_parts || fragments+=("fragments/$shard.stretches")
        task "score-$shard" --stage score --remote \
            --in vocabulary totals "${counts[@]}" "${excluded_file[@]}" "${offensive_file[@]}" "${borders[@]}" \
            --out "${fragments[@]}" \
            --estimate $((INPUT_BYTES * order / 8 / SHARDS)) "${memory[@]}" \
            -- score --vocabulary vocabulary --totals totals "${suggestions[@]}" \
            ${max_size:+--priorities} "${borders[@]/#/--borders=}" \
            --output "fragments/$shard" --shards "shards/$shard"
        scratch "${fragments[@]}"
    done
}

# Uses the variables of declare_table.
declare_table_parts() {
    local part
    local -a stretches=("${prefixes[@]/%/.stretches}") support_receipt=()
    local -a receipts=("${part_numbers[@]/#/receipts/$level.}")
    local -a support_receipts=("${part_numbers[@]/#/receipts/supports.}")
    for part in "${!part_numbers[@]}"; do
        [[ -z ${supports-} ]] || support_receipt=("${support_receipts[part]}")
        task "assemble-$level-$part" --stage score --writes-part --estimate $((bytes / PARTS)) \
            --in vocabulary "${fragments[@]}" "${stretches[@]}" --out "${receipts[part]}" "${support_receipt[@]}" \
            -- assemble --order "$level" --vocabulary vocabulary "${usual_case[@]}" "${flags[@]}" \
            --parts "$PARTS" --part "$part" --output "results/$file" --receipt "${receipts[part]}" \
            "${support_receipt[@]/#/--support-receipt=}" --fragments "${fragments[@]}" --stretches "${stretches[@]}"
    done
    join_parts "assemble-$level" score "results/$file" "${receipts[@]}"
    [[ -z ${supports-} ]] || join_parts assemble-supports score "${supports[0]}" "${support_receipts[@]}"
    publish "results/$file" "${destination:-$OUT_DIR/$file}"
}

# declare_table ORDER FILE DESTINATION BYTES [SUPPORTS_FILE]
declare_table() {
    local level=$1 file=$2 destination=$3 bytes=$4
    local -a prefixes=("${shard_numbers[@]/#/fragments/}") sizes=() supports=("${@:5}")
    local -a fragments=("${prefixes[@]/%/.$level}") flags=("${supports[@]/#/--support=}")
    ((level != (order < 3 ? order : 3))) || flags+=(--samples)
    if tables_are_in_parts; then
        declare_table_parts
        return
    elif [[ -n $max_size ]]; then
        sizes=("${prefixes[@]/%/.sizes}")
        flags+=(--max-size "$max_size" --model-order "$order" --sizes "${sizes[@]}")
        bytes=$((bytes < max_size ? bytes : max_size))
    fi
    result_task "assemble-$level" score "$file" "$destination" ${5:+--out "$5"} \
        --in vocabulary "${fragments[@]}" "${sizes[@]}" --estimate "$bytes" "${second_core[@]}" \
        -- assemble --order "$level" --vocabulary vocabulary "${usual_case[@]}" "${flags[@]}" \
        --fragments "${fragments[@]}"
}

declare_tables() {
    local level
    ((order < 3)) || declare_table 3 trigrams.json "$trigrams_path" "$INPUT_BYTES"
    for ((level = 4; level <= order; level++)); do
        declare_table "$level" "${level}grams.json" '' "$INPUT_BYTES"
    done
    declare_table 2 bigrams.json "$bigrams_path" $((INPUT_BYTES / 12)) results/bigrams_support.json
    publish results/bigrams_support.json "${supports_path:-$OUT_DIR/bigrams_support.json}"
}

declare_description() {
    result_task describe-model score model.json '' \
        --in vocabulary totals "${shard_totals[@]}" "${excluded_file[@]}" "${offensive_file[@]}" \
        -- describe-model --tokenizer "$text_settings" "${identity[@]}" "${whole_model[@]}" \
        "${suggestions[@]}" ${max_size:+--max-size "$max_size"}
}

# The long tasks that one core must do alone come first, and the short ones fill in beside them.
declare_results() {
    local -a memory=(--tune "--memory=$TASK_MEMORY") excluded_file=() excluded_flag=() usual_case=()
    local -a whole_model=(--shards "${shard_prefixes[@]}" --vocabulary vocabulary --totals totals)
    # The discount as model.json has it, to 15 digits of a double. The shell rounds a long double.
    local recorded_discount
    recorded_discount=$(awk '{ printf "%.15g", $1 }' <<<"$discount")
    local -a identity=(--settings "$text_settings $smoothing $recorded_discount") second_core=()
    ((WORKERS == 1)) || second_core=(--tune --second-core)
    declare_exclusion
    declare_offensive_words vocabulary
    [[ $letter_case != usual ]] || usual_case=(--usual-case)
    local -a suggestions=(--max-followers "$max_followers" --min-ngram-count "$min_ngram_count"
        --min-bigram-count "$min_bigram_count" "${usual_case[@]}" "${excluded_flag[@]}" "${offensive_flag[@]}")

    declare_outputs
    ! $with_sqlite || declare_counts_database
    ! $with_counts_tsv || declare_counts_tsv
    if $with_tables; then
        declare_score_tasks
        declare_tables
    fi
    declare_description
    ! $with_sqlite || declare_normalized_database
}
