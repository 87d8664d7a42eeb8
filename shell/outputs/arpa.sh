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
    declare_arpa_task 0 --in "${description_files[@]}" -- export-arpa --description "$description"
}

declare_whole_arpa() {
    local level
    local -a backoffs=()
    for ((level = order - 1; level >= 1; level--)); do
        backoffs=("backoffs/$level" "${backoffs[@]}")
        task "backoffs-$level" --stage score --out "backoffs/$level" \
            --in vocabulary totals "${shard_prefixes[@]/%/.$((level + 1))}" \
            --estimate $((INPUT_BYTES * (level - 1) / 3)) "${memory[@]}" \
            -- backoffs --order "$level" --output "backoffs/$level" "${whole_model[@]}"
    done
    scratch "${backoffs[@]}"
    declare_arpa_task $((INPUT_BYTES * (order - 1) ** 2)) \
        --in vocabulary totals "${shard_files[@]}" "${backoffs[@]}" \
        -- export-whole-arpa "${whole_model[@]}" --backoffs "${backoffs[@]}"
}
