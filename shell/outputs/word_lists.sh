# shellcheck shell=bash
# The files for keyboards that have an engine of their own.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the jobs and the other outputs

combined_path='' words_tsv_path='' presage_path='' max_words='' max_bigrams=''
# --max-followers, if it was given: the list has a larger default than the tables.
listed_followers=''

word_lists_usage() {
    cat <<'END'
  --combined FILE            a word list for Android keyboards; FILE.gz is compressed
  --words-tsv FILE           word, tab, count, commonest first, as Keyman takes it
  --presage FILE             a database for Presage
  --max-words N              in those three (all)
  --max-bigrams N            in the Android list, where each takes 4 bytes (80000)
END
}

word_lists_flag() {
    case $1 in
    --combined) take_export_path combined_path ;;
    --words-tsv) take_export_path words_tsv_path ;;
    --presage)
        take_output_path presage_path
        [[ ${flag_value,,} != *.@(gz|bz2|xz|zst) ]] ||
            usage_error "Presage reads no compressed database; name it ${flag_value%.*}"
        ;;
    --max-words) take_number max_words 1 "$LARGEST_COUNT" ;;
    --max-bigrams) take_number max_bigrams 0 "$LARGEST_COUNT" ;;
    *) return 1 ;;
    esac
}

word_lists_wanted() {
    [[ -n $combined_path$words_tsv_path$presage_path ]]
}

word_lists_check() {
    [[ -z $max_words ]] || word_lists_wanted ||
        usage_error "--max-words describes a word list; add --combined, --words-tsv or --presage FILE"
    [[ -n $combined_path || -z $max_bigrams ]] ||
        usage_error "--max-bigrams describes the Android word list; add --combined FILE"
    [[ -z $combined_path || ${SOURCE_DATE_EPOCH:-0} =~ ^[0-9]{1,18}$ ]] ||
        usage_error "SOURCE_DATE_EPOCH must be a whole number of seconds since 1970, not '$SOURCE_DATE_EPOCH'"
}

# declare_word_list PROGRAM FILE DESTINATION TASK_OPTION... -- ARGUMENT...
declare_word_list() {
    local program=$1 file=$2 destination=$3
    local -a options=() compression=()
    [[ -n $destination ]] || return 0
    [[ ${destination,,} != *.gz ]] || compression=(--gzip)
    shift 3
    while [[ $1 != -- ]]; do
        options+=("$1")
        shift
    done
    result_task "$program" score "$file" "$destination" "${options[@]}" "${memory[@]}" \
        --in "${excluded_file[@]}" "${offensive_file[@]}" -- "$program" "${@:2}" "${excluded_flag[@]}" \
        "${offensive_flag[@]}" ${max_words:+--max-words "$max_words"} "${compression[@]}"
}

# Of the description in use.
declare_combined() {
    declare_word_list export-combined words.combined "$combined_path" --in "${description_files[@]}" \
        -- --description "$description" --max-bigrams "${max_bigrams:-80000}" \
        --max-followers "${listed_followers:-100}" --locale "${locale_tag:-en}" --date "${SOURCE_DATE_EPOCH:-0}"
}

declare_count_lists_of_description() {
    declare_word_list export-words words.tsv "$words_tsv_path" --in "$description".{words,1} \
        -- --description "$description"
    declare_word_list export-presage presage.db "$presage_path" --in "${description_files[@]}" \
        -- --description "$description"
}

# Android's engine looks back one word, where a model of order 2 does better than a longer one's
# bigrams. Its description keeps all words, so that excluding one changes no other's frequency.
declare_word_lists_of_counts() {
    local -a inputs=() counts=("${shard_prefixes[@]/%/.2}")
    ((order < 3)) || counts+=("${shard_prefixes[@]/%/.3}")
    declare_word_list export-words words.tsv "$words_tsv_path" --in vocabulary \
        -- --vocabulary vocabulary "${prune_flag[@]}"
    declare_word_list export-presage presage.db "$presage_path" --in vocabulary "${counts[@]}" \
        -- --vocabulary vocabulary --order "$order" --shards "${shard_prefixes[@]}" "${prune_flag[@]}"
    [[ -n $combined_path ]] || return 0
    declare_description_of_counts described/bigrams 2 --order 2 --min-support "${min_bigram_count:-2}" \
        "${prune_flag[@]}"
    declare_combined
    scratch "${description_files[@]}"
}
