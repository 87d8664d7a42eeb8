# shellcheck shell=bash
# The flags that close a vocabulary, for every job that makes a model. Needs outputs.sh.
# shellcheck disable=SC2034 # the jobs read these variables

vocab_files=() vocab_size='' min_word_count=''
# For a task whose program takes the options of common/lexicon/word_choice.h.
vocabulary_sources=() vocabulary_arguments=()

vocabulary_usage() {
    cat <<'END'
The vocabulary; all other words become <unk>:
  --vocab FILE...            listed words stay: a plain list, a lexicon, words with counts,
                             or hunspell's .dic, inflected by the .aff beside it
  --min-word-count N         words that occur N times stay, listed or not
  --vocab-size N             of those, only the N commonest stay
END
}

# Fails if the flag is none of these.
vocabulary_flag() {
    case $1 in
    --vocab) take_files vocab_files ;;
    --min-word-count) take_number min_word_count 1 "$LARGEST_COUNT" ;;
    --vocab-size) take_number vocab_size 1 "$LARGEST_COUNT" ;;
    *) return 1 ;;
    esac
}

vocabulary_is_closed() {
    ((${#vocab_files[@]})) || [[ -n $vocab_size$min_word_count ]]
}

add_vocabulary_source() {
    vocabulary_sources+=(--source "$1" "$2")
    results_depend_on "$1" "$(cksum <"$2")"
}

# Call it once, among the job's declarations.
record_vocabulary_settings() {
    local path affixes
    vocabulary_is_closed || return 0
    ((${#vocab_files[@]} == 0)) || setting vocab "${vocab_files[*]}"
    [[ -z $min_word_count ]] || setting min_word_count "$min_word_count"
    [[ -z $vocab_size ]] || setting vocab_size "$vocab_size"
    results_depend_on "$min_word_count" "$vocab_size"
    for path in "${vocab_files[@]}"; do
        add_vocabulary_source --vocab "$path"
        for affixes in "${path%.*}".{aff,AFF}; do
            [[ ${path,,} != *.dic || ! -f $affixes ]] || add_vocabulary_source --affixes "$affixes"
        done
    done
    [[ -z $min_word_count ]] || vocabulary_arguments+=(--min-word-count "$min_word_count")
    [[ -z $vocab_size ]] || vocabulary_arguments+=(--vocab-size "$vocab_size")
}
