# shellcheck shell=bash
# The word lists for keyboards.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the jobs and the other outputs

combined_path='' max_words=''

word_lists_usage() {
    cat <<'END'
  --combined FILE            a word list for Android keyboards; FILE.gz is compressed
  --max-words N              in that list (all)
END
}

word_lists_flag() {
    case $1 in
    --combined) take_export_path combined_path ;;
    --max-words) take_number max_words 1 "$LARGEST_COUNT" ;;
    *) return 1 ;;
    esac
}

word_lists_wanted() {
    [[ -n $combined_path ]]
}

word_lists_check() {
    [[ -n $combined_path || -z $max_words ]] ||
        usage_error "--max-words describes the word list; add --combined FILE"
    [[ -z $combined_path || ${SOURCE_DATE_EPOCH:-0} =~ ^[0-9]{1,18}$ ]] ||
        usage_error "SOURCE_DATE_EPOCH must be a whole number of seconds since 1970, not '$SOURCE_DATE_EPOCH'"
}

declare_combined() {
    local -a compression=()
    [[ ${combined_path,,} != *.gz ]] || compression=(--gzip)
    result_task export-combined score words.combined "$combined_path" \
        --in vocabulary totals "${shard_prefixes[@]/%/.2}" "${excluded_file[@]}" "${memory[@]}" \
        -- export-combined "${whole_model[@]}" "${suggestions[@]}" --locale "${locale_tag:-en}" \
        --max-words "${max_words:-0}" --date "${SOURCE_DATE_EPOCH:-0}" "${compression[@]}"
}
