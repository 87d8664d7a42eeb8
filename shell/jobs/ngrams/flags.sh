# shellcheck shell=bash
# The flags that shape a model, for every job that builds one.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the job's other files and the runner

readonly MAX_ORDER=10 MAX_TABLE_ORDER=5

order=3
smoothing='' discount='' legacy=false
max_followers=10 min_ngram_count=3 min_bigram_count=2
exclude_words='' max_size=''
spill_entries=0
trigrams_path='' bigrams_path='' supports_path=''
with_tables=true with_sqlite=true with_counts_tsv=false

ngrams_flags_usage() {
    text_flags_usage
    echo
    vocabulary_usage
    cat <<'END'

The model:
  --order N                  2 to 10; above 5 there are no tables or databases (3)
  --smoothing NAME           kn, mkn or legacy (kn)
  --legacy                   legacy tokenizer and smoothing: the bytes of build_ngrams.py
  --discount D               for kn and legacy; above 0, at most 1 (0.75)
  --spill-entries N          spill a sorted run at this many words (from --memory)

The tables:
  --max-followers K          suggestions for each context (10; 100 in --combined)
  --min-ngram-count N        least support of a context of two or more words (3)
  --min-bigram-count N       least support of a one-word context (2)
  --max-size SIZE            keep the most useful contexts that fit, all tables together
  --exclude-words FILE       words, one a line, that are never suggested or exported
  --output FILE              another path for trigrams.json; DIR is then FILE.work by default
  --output-bigrams FILE      another path for bigrams.json
  --output-bigrams-support FILE

Other outputs:
  --no-tables                leave out the JSON tables
  --no-sqlite                leave out the databases, which the queries need
  --counts-tsv               also 1grams.tsv, 2grams.tsv...
END
    outputs_usage
}

ngrams_flag() {
    case $1 in
    --order) take_number order 2 "$MAX_ORDER" ;;
    --smoothing) take_choice smoothing kn mkn legacy ;;
    --legacy) legacy=true ;;
    --discount) take_discount ;;
    --spill-entries) take_number spill_entries 1 "$LARGEST_COUNT" ;;
    --max-followers)
        take_number max_followers 1 "$LARGEST_COUNT"
        listed_followers=$max_followers
        ;;
    --min-ngram-count) take_number min_ngram_count 0 "$LARGEST_COUNT" ;;
    --min-bigram-count) take_number min_bigram_count 0 "$LARGEST_COUNT" ;;
    --max-size) take_size max_size ;;
    --exclude-words) take_file exclude_words ;;
    --output) take_path trigrams_path ;;
    --output-bigrams) take_path bigrams_path ;;
    --output-bigrams-support) take_path supports_path ;;
    --no-tables) with_tables=false ;;
    --no-sqlite) with_sqlite=false ;;
    --counts-tsv) with_counts_tsv=true ;;
    *) corpus_flag "$1" || text_flag "$1" || vocabulary_flag "$1" || outputs_flag "$1" ;;
    esac
}

# Spells the number one way, so that .5 and 0.50 are the same setting.
take_discount() {
    local given
    take_text given
    if [[ $given =~ ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?$ ]]; then
        printf -v discount '%.18g' "$given"
        [[ ! $discount =~ ^(1|0\.[0-9]+|[0-9.]+e-[0-9]+)$ ]] || return 0
    fi
    usage_error "--discount must be a number above 0 and at most 1, not '$given'"
}

settle_model_flags() {
    if $legacy; then
        [[ ${tokenizer:=legacy} == legacy && ${smoothing:=legacy} == legacy ]] ||
            usage_error "--legacy sets both --tokenizer and --smoothing; leave it out to choose them"
    fi
    settle_text_flags
    : "${smoothing:=kn}"
    [[ $smoothing != mkn || -z $discount ]] ||
        usage_error "--smoothing mkn estimates its own discounts; drop --discount, or use --smoothing kn"
    : "${discount:=0.75}"
}

settle_table_flags() {
    local cause=--no-tables
    if ((order > MAX_TABLE_ORDER)); then
        with_tables=false with_sqlite=false cause="--order $order"
        $with_counts_tsv || outputs_wanted ||
            warn "--order $order has no JSON tables or databases; add an output such as --arpa FILE"
    fi
    $with_tables || [[ -z $max_size$trigrams_path$bigrams_path$supports_path ]] ||
        usage_error "--max-size and the --output flags are for the JSON tables, which $cause leaves out"
    [[ -z $max_size ]] || ((max_size >= 2 * (order - 1))) ||
        usage_error "--max-size must be at least $((2 * (order - 1))), the size of empty tables"
    [[ $order != 2 || -z $trigrams_path ]] ||
        warn "--order 2 has no trigrams for --output; --output-bigrams names its table"
}

settle_export_flags() {
    ! model_wanted || [[ $smoothing != legacy ]] ||
        usage_error "legacy scores are no probabilities, so --arpa and --pack need --smoothing kn or mkn"
    ! model_wanted || [[ $tokenizer != legacy ]] ||
        usage_error "--arpa and --pack need the sentence markers of --tokenizer words or whitespace"
    settle_output_flags
}

ngrams_check() {
    settle_model_flags
    settle_table_flags
    settle_export_flags
    [[ -n $OUT_DIR || -z $trigrams_path ]] || OUT_DIR=$trigrams_path.work
}

record_ngrams_settings() {
    setting order "$order"
    setting tokenizer "$tokenizer"
    setting text_settings "$text_settings"
    setting smoothing "$smoothing"
    [[ $smoothing == mkn ]] || setting discount "$discount"
    setting max_followers "$max_followers"
    setting min_ngram_count "$min_ngram_count"
    setting min_bigram_count "$min_bigram_count"
    setting case "$letter_case"
    setting tables "$with_tables"
    setting sqlite "$with_sqlite"
    [[ -z $max_size ]] || setting max_size "$max_size"
    [[ -z $exclude_words ]] || setting exclude_words "$exclude_words"
    record_vocabulary_settings
    record_offensive_words
    results_depend_on "$order" "$text_settings" "$smoothing" "$discount" "$max_followers" "$min_ngram_count" \
        "$min_bigram_count" "$letter_case" "$max_size" "${exclude_words:+$(cksum <"$exclude_words")}"
}
