# shellcheck shell=bash
# --arpa
# shellcheck disable=SC2034,SC2154 # these variables are shared with the jobs and the other outputs

arpa_path=''

arpa_usage() {
    cat <<'END'
  --arpa FILE                the model in the ARPA format; FILE.gz is compressed
END
}

arpa_flag() {
    [[ $1 == --arpa ]] && take_export_path arpa_path
}

# declare_arpa_task PLAIN_BYTES OPTION... -- PROGRAM ARGUMENT...
declare_arpa_task() {
    local bytes=$1 compression=()
    shift
    [[ ${arpa_path,,} != *.gz ]] || compression=(--gzip) bytes=$((bytes / 3))
    task export-arpa --stage score --out results/model.arpa --estimate "$bytes" "${memory[@]}" \
        "${second_core[@]}" "$@" "${compression[@]}" --output results/model.arpa
    publish_model results/model.arpa "$arpa_path"
}

# How much of the model is left is not known yet, so this asks for no room.
declare_arpa() {
    declare_arpa_task 0 --in "${description_files[@]}" -- export-described-arpa --description "$description"
}

# Sets the array `backoffs`.
declare_backoffs() {
    local level shard
    local -a files
    for ((level = order - 1; level >= 1; level--)); do
        files=("${shard_prefixes[@]/#*\//backoffs/$level.}")
        backoffs=("${files[@]}" "${backoffs[@]}")
        for shard in "${!files[@]}"; do
            task "backoffs-$level-$shard" --stage score --out "${files[shard]}" \
                --in vocabulary totals "${borders_file[@]}" "${shard_prefixes[shard]}.$((level + 1))" \
                --estimate $((INPUT_BYTES * (level - 1) / 3 / ${#files[@]})) "${memory[@]}" \
                -- backoffs --order "$level" --vocabulary vocabulary --totals totals \
                "${borders_file[@]/#/--borders=}" --output "${files[shard]}" --shards "${shard_prefixes[shard]}"
        done
    done
    scratch "${backoffs[@]}"
}

# Each part is measured first, so that all know where to write.
declare_arpa_in_parts() {
    local part
    local -a sizes=("${part_numbers[@]/#/sizes/arpa.}") receipts=("${part_numbers[@]/#/receipts/arpa.}")
    local -a model=("${whole_model[@]}" --borders borders --backoffs "${backoffs[@]}")
    local -a inputs=(vocabulary totals borders "${shard_files[@]}" "${backoffs[@]}")
    for part in "${!part_numbers[@]}"; do
        task "measure-arpa-$part" --stage score --repeatable --in "${inputs[@]}" --out "${sizes[part]}" \
            "${memory[@]}" -- export-arpa-part --part "$part" --output "${sizes[part]}" "${model[@]}"
    done
    for part in "${!part_numbers[@]}"; do
        task "export-arpa-$part" --stage score --writes-part --in "${inputs[@]}" "${sizes[@]}" \
            --out "${receipts[part]}" --estimate $((INPUT_BYTES * (order - 1) ** 2 / PARTS)) "${memory[@]}" \
            -- export-arpa-part --part "$part" --into results/model.arpa --output "${receipts[part]}" \
            "${model[@]}" --sizes "${sizes[@]}"
    done
    join_parts export-arpa score results/model.arpa "${receipts[@]}"
    scratch "${sizes[@]}"
    publish_model results/model.arpa "$arpa_path"
}

declare_whole_arpa() {
    local -a backoffs=() borders_file=()
    if [[ -n ${part_numbers-} && ${arpa_path,,} != *.gz ]]; then
        borders_file=(borders)
        declare_backoffs
        declare_arpa_in_parts
    else
        declare_backoffs
        declare_arpa_task $((INPUT_BYTES * (order - 1) ** 2)) \
            --in vocabulary totals "${shard_files[@]}" "${backoffs[@]}" \
            -- export-arpa "${whole_model[@]}" --backoffs "${backoffs[@]}"
    fi
}
