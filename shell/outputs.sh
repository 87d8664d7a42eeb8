# shellcheck shell=bash
# The files that a back-off model can be written as: their flags, and the tasks that make them.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the jobs and the runner

readonly LARGEST_COUNT=1000000000000000

arpa_path='' combined_path='' locale_tag='' max_words=''

outputs_usage() {
    cat <<'END'
  --arpa FILE                also the model in the ARPA format; FILE.gz is compressed
  --combined FILE            also a word list for Android keyboards; FILE.gz is compressed
  --locale TAG               of that list (en)
  --max-words N              in that list (all)
END
}

outputs_flag() {
    case $1 in
    --arpa) take_export_path arpa_path ;;
    --combined) take_export_path combined_path ;;
    --locale) take_text locale_tag ;;
    --max-words) take_number max_words 1 "$LARGEST_COUNT" ;;
    *) unknown_flag ;;
    esac
}

take_export_path() {
    take_path "$1"
    case ${flag_value,,} in
    -) printf -v "$1" /dev/stdout ;;
    *.bz2 | *.xz | *.zst) usage_error "$FLAG writes plain text, or gzip if the name ends in .gz" ;;
    esac
}

outputs_wanted() {
    [[ -n $arpa_path$combined_path ]]
}

settle_output_flags() {
    [[ -n $combined_path || -z $locale_tag$max_words ]] ||
        usage_error "--locale and --max-words describe the word list; add --combined FILE"
    [[ ${locale_tag:=en} =~ ^[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8})*$ ]] ||
        usage_error "--locale must be a tag such as en or pt_BR, not '$locale_tag'"
    [[ -z $combined_path || ${SOURCE_DATE_EPOCH:-0} =~ ^[0-9]{1,18}$ ]] ||
        usage_error "SOURCE_DATE_EPOCH must be a whole number of seconds since 1970, not '$SOURCE_DATE_EPOCH'"
}

# result_task NAME STAGE FILE DESTINATION OPTION... -- PROGRAM ARGUMENT...
# A task that makes one file for the user. An empty destination means FILE in the model directory.
result_task() {
    local name=$1 stage=$2 file=results/$3 destination=${4:-$OUT_DIR/$3}
    shift 4
    task "$name" --stage "$stage" --out "$file" "$@" --output "$file"
    publish "$file" "$destination"
}

declare_arpa() {
    local level
    local -a backoffs=() compression=()
    for ((level = order - 1; level >= 1; level--)); do
        backoffs=("backoffs/$level" "${backoffs[@]}")
        task "backoffs-$level" --stage score --out "backoffs/$level" \
            --in vocabulary totals "${shard_prefixes[@]/%/.$((level + 1))}" \
            --estimate $((INPUT_BYTES * (level - 1) / 3)) "${memory[@]}" \
            -- backoffs --order "$level" --output "backoffs/$level" "${whole_model[@]}"
    done
    scratch "${backoffs[@]}"
    [[ ${arpa_path,,} != *.gz ]] || compression=(--gzip)
    result_task export-arpa score model.arpa "$arpa_path" \
        --in vocabulary totals "${shard_files[@]}" "${backoffs[@]}" "${excluded_file[@]}" \
        --estimate $((INPUT_BYTES * (order - 1) ** 2 / (${#compression[@]} ? 3 : 1))) "${memory[@]}" \
        "${second_core[@]}" -- export-arpa "${whole_model[@]}" "${compression[@]}" "${excluded_flag[@]}" \
        --backoffs "${backoffs[@]}"
}

declare_combined() {
    local -a compression=()
    [[ ${combined_path,,} != *.gz ]] || compression=(--gzip)
    result_task export-combined score words.combined "$combined_path" \
        --in vocabulary totals "${shard_prefixes[@]/%/.2}" "${excluded_file[@]}" "${memory[@]}" \
        -- export-combined "${whole_model[@]}" "${suggestions[@]}" --locale "$locale_tag" \
        --max-words "${max_words:-0}" --date "${SOURCE_DATE_EPOCH:-0}" "${compression[@]}"
}

declare_outputs() {
    [[ -z $arpa_path ]] || declare_arpa
    [[ -z $combined_path ]] || declare_combined
}
