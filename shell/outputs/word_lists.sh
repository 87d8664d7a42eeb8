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
        --in "${description_files[@]}" "${excluded_file[@]}" "${memory[@]}" \
        -- export-combined --description "$description" "${excluded_flag[@]}" \
        --max-followers "${max_followers:-10}" --locale "${locale_tag:-en}" \
        --max-words "${max_words:-0}" --date "${SOURCE_DATE_EPOCH:-0}" "${compression[@]}"
}

# From the current description, less the words of $excluded_file.
declare_word_lists() {
    [[ -z $combined_path ]] || declare_combined
}

# A keyboard looks back one word, where a model of order 2 does better than a longer one's bigrams.
# Its description keeps all words, so that excluding one changes no other's frequency.
declare_word_lists_of_counts() {
    local -a inputs=()
    word_lists_wanted || return 0
    declare_description_of_counts described/bigrams 2 --order 2 --min-support "${min_bigram_count:-2}"
    declare_word_lists
    scratch "${description_files[@]}"
}
