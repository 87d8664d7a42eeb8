# shellcheck shell=bash
# From chunks of text to merged shards and their totals.
# shellcheck disable=SC2154 # flags.sh and the runner set these variables

# The shards' numbers and prefixes, and all their files of counts, for the tasks that read them.
shard_numbers=() shard_prefixes=() shard_files=()

# Estimates of disk use are for English prose. Each order above 2 adds about this share of the
# text's size to the runs, and again to the merged shards.
counts_bytes() {
    bytes=$(($1 * (order * order - order) / 14))
}

declare_count_tasks() {
    local chunk bytes
    local -a outputs
    for chunk in "${!chunk_prefixes[@]}"; do
        outputs=("${chunk_prefixes[chunk]}.words" "${shard_numbers[@]/#/${chunk_prefixes[chunk]}.}")
        counts_bytes "${CHUNK_BYTES[chunk]}"
        task "count-$chunk" --stage count --remote --chunk "$chunk" --out "${outputs[@]}" \
            --estimate "$bytes" --tune "--memory=$TASK_MEMORY" --tune "--spill-entries=$spill_entries" \
            -- count --order "$order" --tokenizer "$tokenizer" --shards "$SHARDS" \
            --output "${chunk_prefixes[chunk]}"
        scratch "${outputs[@]}"
    done
}

declare_reconcile_tasks() {
    local shard level bytes
    local -a word_files=("${chunk_prefixes[@]/%/.words}") runs outputs
    task merge-vocabulary --stage reconcile --in "${word_files[@]}" --out vocabulary runs/maps \
        --tune "--memory=$TASK_MEMORY" \
        -- merge-vocabulary --vocabulary vocabulary --maps runs/maps --words "${word_files[@]}"
    counts_bytes $((INPUT_BYTES / SHARDS))
    for shard in "${shard_numbers[@]}"; do
        runs=("${chunk_prefixes[@]/%/.$shard}")
        outputs=()
        for ((level = 2; level <= order; level++)); do
            outputs+=("shards/$shard.$level")
        done
        shard_files+=("${outputs[@]}")
        task "reconcile-$shard" --stage reconcile --remote --repeatable \
            --in vocabulary runs/maps "${runs[@]}" --out "shards/$shard.1" "${outputs[@]}" \
            --estimate "$bytes" --tune "--memory=$TASK_MEMORY" \
            -- reconcile --order "$order" --vocabulary vocabulary --maps runs/maps \
            --output "shards/$shard" --runs "${runs[@]}"
    done
    scratch runs/maps
}

declare_counting() {
    local number
    local -a chunk_prefixes=()
    for ((number = 0; number < CHUNK_COUNT; number++)); do
        printf -v 'chunk_prefixes[number]' 'runs/%04d' "$number"
    done
    for ((number = 0; number < SHARDS; number++)); do
        printf -v 'shard_numbers[number]' '%04d' "$number"
    done
    shard_prefixes=("${shard_numbers[@]/#/shards/}")
    declare_count_tasks
    declare_reconcile_tasks
    task normalize --stage normalize --in vocabulary "${shard_prefixes[@]/%/.1}" --out totals \
        -- normalize --order "$order" --smoothing "$smoothing" --discount "$discount" \
        --vocabulary vocabulary --output totals --shards "${shard_prefixes[@]}"
}
