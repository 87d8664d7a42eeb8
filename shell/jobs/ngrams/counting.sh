# shellcheck shell=bash
# From chunks of text to merged shards and their totals.
# shellcheck disable=SC2154 # flags.sh and the runner set these variables

# The shards' numbers and prefixes, and all their files of counts, for the tasks that read them.
shard_numbers=() shard_prefixes=() shard_files=() shard_totals=()
file_per_shard=false
# Where results are written in parts: their numbers, and the file of their borders.
part_numbers=() borders_file=()

# Estimates of disk use are for English prose. Each order above 2 adds about this share of the
# text's size to the runs, and again to the merged shards.
counts_bytes() {
    bytes=$(($1 * (order * order - order) / 14))
}

# declare_vocabulary TASK STAGE FILE [MAPS_FILE]: merges the words in $word_files.
declare_vocabulary() {
    local name=$1 stage=$2 file=$3 maps=${4-} part prefix program=merge-vocabulary
    local -a inputs=("${word_files[@]}" "${chosen[@]}") part_flags=() part_files=() options=(--tune "--memory=$TASK_MEMORY")
    local -a flags=("${chosen[@]/#/--chosen=}" --words "${word_files[@]}")
    for part in "${!part_numbers[@]}"; do
        prefix=words/$name.$part
        part_flags+=("--parts=$prefix") part_files+=("$prefix" ${maps:+"$prefix.maps"})
        task "$name-$part" --stage "$stage" --in "${inputs[@]}" --out "$prefix" ${maps:+"$prefix.maps"} "${options[@]}" \
            -- merge-vocabulary --parts "$PARTS" --part "$part" --vocabulary "$prefix" ${maps:+--maps "$prefix.maps"} "${flags[@]}"
    done
    ((PARTS == 1)) || program=join-vocabulary options=()
    task "$name" --stage "$stage" --in "${inputs[@]}" "${part_files[@]}" --out "$file" ${maps:+"$maps"} "${options[@]}" \
        -- "$program" --vocabulary "$file" ${maps:+--maps "$maps"} "${part_flags[@]}" "${flags[@]}"
    scratch "${part_files[@]}"
}

# declare_survey NAME: a pass over the text that finds only its words, as the vocabulary survey/NAME.
declare_survey() {
    local name=$1 chunk
    local -a word_files=()
    for chunk in "${!chunk_prefixes[@]}"; do
        word_files+=("survey/$name-$chunk.words")
        task "survey-$name-$chunk" --stage count --remote "${READING_TASK[@]}" --chunk "$chunk" --in "${word_tables[@]}" \
            --out "${word_files[-1]}" --tune "--memory=$TASK_MEMORY" \
            -- count --words-only --order 2 "${word_rules[@]}" --output "survey/$name-$chunk"
    done
    declare_vocabulary "survey-$name" count "survey/$name"
    scratch "${word_files[@]}"
}

declare_usual_spellings() {
    declare_survey usual
    word_tables+=(survey/usual) word_rules+=(--usual survey/usual)
}

declare_word_choice() {
    local -a seen=()
    if [[ -n $vocab_size$min_word_count ]]; then
        declare_survey seen
        seen=(survey/seen)
    fi
    task choose-vocabulary --stage count --in "${seen[@]}" --out chosen "${vocabulary_sources[@]}" \
        --tune "--memory=$TASK_MEMORY" -- choose-vocabulary --tokenizer "$text_settings" \
        "${vocabulary_arguments[@]}" "${seen[@]/#/--seen=}" --output chosen
    chosen=(chosen)
    word_tables+=(chosen) word_rules+=(--chosen chosen)
}

# A chunk's runs are one file, since shared file systems and S3 are slow at many small ones. But
# --hosts sends whole files, so there each shard gets its own. A job that has begun keeps its way.
choose_run_files() {
    local note=.spillgram/file-per-shard
    if $FORCE || ! compgen -G 'markers/count-*' >/dev/null; then
        if [[ -n $HOSTS_FILE ]]; then : >"$note"; elif [[ -e $note ]]; then rm -- "$note"; fi
    fi
    [[ ! -e $note ]] || file_per_shard=true
}

declare_count_tasks() {
    local chunk bytes
    local -a outputs files=(0000) layout=()
    ! $file_per_shard || files=("${shard_numbers[@]}") layout=(--file-per-shard)
    for chunk in "${!chunk_prefixes[@]}"; do
        outputs=("${chunk_prefixes[chunk]}.words" "${files[@]/#/${chunk_prefixes[chunk]}.}")
        counts_bytes "${CHUNK_BYTES[chunk]}"
        task "count-$chunk" --stage count --remote "${READING_TASK[@]}" --chunk "$chunk" --out "${outputs[@]}" \
            --estimate "$bytes" --tune "--memory=$TASK_MEMORY" --tune "--spill-entries=$spill_entries" \
            --in "${word_tables[@]}" -- count --order "$order" --shards "$SHARDS" "${word_rules[@]}" \
            "${layout[@]}" --output "${chunk_prefixes[chunk]}"
        scratch "${outputs[@]}"
    done
}

declare_borders() {
    borders_file=(borders)
    task cut-parts --stage reconcile --in vocabulary --out borders \
        -- cut-parts --vocabulary vocabulary --parts "$PARTS" --output borders
}

declare_reconcile_tasks() {
    local shard bytes
    local -a word_files=("${chunk_prefixes[@]/%/.words}") runs outputs share remote=(--remote)
    $file_per_shard || [[ -z $HOSTS_FILE ]] || remote=()
    declare_vocabulary merge-vocabulary reconcile vocabulary runs/maps
    ((PARTS == 1)) || declare_borders
    counts_bytes $((INPUT_BYTES / SHARDS))
    for shard in "${shard_numbers[@]}"; do
        runs=("${chunk_prefixes[@]/%/.0000}") share=(--shard "$((10#$shard))" --shards "$SHARDS")
        ! $file_per_shard || runs=("${chunk_prefixes[@]/%/.$shard}") share=()
        list_order_files outputs "shards/$shard" 2 "$order"
        shard_files+=("${outputs[@]}")
        task "reconcile-$shard" --stage reconcile "${remote[@]}" --repeatable \
            --in vocabulary runs/maps "${borders_file[@]}" "${runs[@]}" \
            --out "shards/$shard.1" "${outputs[@]}" \
            --estimate "$bytes" --tune "--memory=$TASK_MEMORY" \
            -- reconcile --order "$order" --vocabulary vocabulary --maps runs/maps \
            --output "shards/$shard" "${share[@]}" "${borders_file[@]/#/--borders=}" --runs "${runs[@]}"
    done
    scratch runs/maps
}

declare_counting() {
    local number
    # The flags by which count turns text into words, and the work files that they name.
    local -a word_rules=("${READING[@]}" --tokenizer "$text_settings") word_tables=()
    local -a chunk_prefixes=() chosen=()
    for ((number = 0; number < CHUNK_COUNT; number++)); do
        printf -v 'chunk_prefixes[number]' 'runs/%04d' "$number"
    done
    for ((number = 0; number < SHARDS; number++)); do
        printf -v 'shard_numbers[number]' '%04d' "$number"
    done
    for ((number = 0; PARTS > 1 && number < PARTS; number++)); do
        printf -v 'part_numbers[number]' '%04d' "$number"
    done
    shard_prefixes=("${shard_numbers[@]/#/shards/}")
    shard_totals=("${shard_prefixes[@]/%/.1}")
    [[ $letter_case != keep ]] || declare_usual_spellings
    ! vocabulary_is_closed || declare_word_choice
    choose_run_files
    declare_count_tasks
    declare_reconcile_tasks
    task normalize --stage normalize --in vocabulary "${shard_totals[@]}" --out totals \
        -- normalize --order "$order" --smoothing "$smoothing" --discount "$discount" \
        --vocabulary vocabulary --output totals --shards "${shard_prefixes[@]}"
}
