# shellcheck shell=bash
# The flags that shape a model, for every job that builds one.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the job's other files and the runner

readonly LARGEST_COUNT=1000000000000000

order=3
tokenizer='' smoothing='' discount='' legacy=false
max_followers=10 min_ngram_count=3 min_bigram_count=2
letter_case=lower exclude_words='' max_size=''
spill_entries=0
trigrams_path='' bigrams_path='' supports_path=''
with_sqlite=true with_counts_tsv=false
arpa_path='' combined_path='' locale_tag='' max_words=''

ngrams_flags_usage() {
    cat <<'END'
The model:
  --order N                  2 to 5 (3)
  --tokenizer NAME           words, whitespace or legacy (words)
  --smoothing NAME           kn, mkn or legacy (kn)
  --legacy                   both set to legacy: the same bytes as build_ngrams.py
  --discount D               for kn and legacy; above 0, at most 1 (0.75)
  --spill-entries N          spill a sorted run at this many words (from --memory)

The tables:
  --max-followers K          suggestions for each context (10)
  --min-ngram-count N        least support of a context of two or more words (3)
  --min-bigram-count N       least support of a one-word context (2)
  --max-size SIZE            keep the most useful contexts that fit, all tables together
  --case lower|usual         usual spells followers as the text mostly does (lower)
  --exclude-words FILE       words, one a line, that are never suggested or exported
  --output FILE              another path for trigrams.json; DIR is then FILE.work by default
  --output-bigrams FILE      another path for bigrams.json
  --output-bigrams-support FILE

Other outputs:
  --no-sqlite                leave out the databases, which the queries need
  --counts-tsv               also 1grams.tsv, 2grams.tsv...
  --arpa FILE                also the model in the ARPA format; FILE.gz is compressed
  --combined FILE            also a word list for Android keyboards; FILE.gz is compressed
  --locale TAG               of that list (en)
  --max-words N              in that list (all)
END
}

ngrams_flag() {
    case $1 in
    --order) take_number order 2 5 ;;
    --tokenizer) take_choice tokenizer words whitespace legacy ;;
    --smoothing) take_choice smoothing kn mkn legacy ;;
    --legacy) legacy=true ;;
    --discount) take_discount ;;
    --spill-entries) take_number spill_entries 1 "$LARGEST_COUNT" ;;
    --max-followers) take_number max_followers 1 "$LARGEST_COUNT" ;;
    --min-ngram-count) take_number min_ngram_count 0 "$LARGEST_COUNT" ;;
    --min-bigram-count) take_number min_bigram_count 0 "$LARGEST_COUNT" ;;
    --max-size) take_size max_size ;;
    --case) take_choice letter_case lower usual ;;
    --exclude-words) take_file exclude_words ;;
    --output) take_path trigrams_path ;;
    --output-bigrams) take_path bigrams_path ;;
    --output-bigrams-support) take_path supports_path ;;
    --no-sqlite) with_sqlite=false ;;
    --counts-tsv) with_counts_tsv=true ;;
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
    : "${tokenizer:=words}" "${smoothing:=kn}"
    [[ $smoothing != mkn || -z $discount ]] ||
        usage_error "--smoothing mkn estimates its own discounts; drop --discount, or use --smoothing kn"
    : "${discount:=0.75}"
    [[ -z $max_size ]] || ((max_size >= 2 * (order - 1))) ||
        usage_error "--max-size must be at least $((2 * (order - 1))), the size of empty tables"
}

settle_export_flags() {
    [[ -z $arpa_path || $smoothing != legacy ]] ||
        usage_error "legacy scores are no probabilities, so --arpa needs --smoothing kn or mkn"
    [[ -z $arpa_path || $tokenizer != legacy ]] ||
        usage_error "--arpa needs the sentence markers of --tokenizer words or whitespace"
    [[ -n $combined_path || -z $locale_tag$max_words ]] ||
        usage_error "--locale and --max-words describe the word list; add --combined FILE"
    [[ ${locale_tag:=en} =~ ^[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8})*$ ]] ||
        usage_error "--locale must be a tag such as en or pt_BR, not '$locale_tag'"
}

ngrams_check() {
    settle_model_flags
    settle_export_flags
    [[ $order != 2 || -z $trigrams_path ]] ||
        warn "--order 2 has no trigrams for --output; --output-bigrams names its table"
    [[ -n $OUT_DIR || -z $trigrams_path ]] || OUT_DIR=$trigrams_path.work
}

record_ngrams_settings() {
    setting order "$order"
    setting tokenizer "$tokenizer"
    setting smoothing "$smoothing"
    [[ $smoothing == mkn ]] || setting discount "$discount"
    setting max_followers "$max_followers"
    setting min_ngram_count "$min_ngram_count"
    setting min_bigram_count "$min_bigram_count"
    setting case "$letter_case"
    setting sqlite "$with_sqlite"
    [[ -z $max_size ]] || setting max_size "$max_size"
    [[ -z $exclude_words ]] || setting exclude_words "$exclude_words"
    edition "$order" "$tokenizer" "$smoothing" "$discount" "$max_followers" "$min_ngram_count" \
        "$min_bigram_count" "$letter_case" "$max_size" "${exclude_words:+$(cksum <"$exclude_words")}"
}
