# shellcheck shell=bash
# Descriptions of back-off models (common/backoff/description.h), and --prune, which trims the one
# that is made of counts.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the jobs and the other outputs

# Empty, or --prune and its thresholds.
prune_flag=()
# Where the vocabulary and the totals are: empty, or a directory with its slash.
counts_home=''
# The one that the outputs are made of.
description='' description_order=0 description_parts=0 description_files=()

prune_usage() {
    cat <<'END'
  --prune T...               by order: drop n-grams seen at most T times, as lmplz does
END
}

prune_flag() {
    local -a given=() thresholds
    local threshold previous=0
    [[ $1 == --prune ]] || return 1
    take_list given
    IFS=', ' read -r -a thresholds <<<"${given[*]}"
    ((${#thresholds[@]})) || usage_error '--prune needs a value'
    prune_flag=(--prune)
    for threshold in "${thresholds[@]}"; do
        [[ $threshold =~ ^[0-9]{1,15}$ ]] ||
            usage_error "--prune takes a whole number for each order, such as 0 1 1, not '$threshold'"
        ((10#$threshold >= previous)) ||
            usage_error "--prune ${given[*]}: the thresholds must not fall, or an n-gram could" \
                "outlive its own parts; raise $threshold to at least $previous"
        previous=$((10#$threshold))
        prune_flag+=("$previous")
    done
}

# prune_fits ORDER
prune_fits() {
    ((${#prune_flag[@]} - 1 <= $1)) ||
        usage_error "--prune has $((${#prune_flag[@]} - 1)) thresholds for a model of order $1;" \
            'give one for each order, or fewer, and the last repeats'
}

prune_check() {
    ((${#prune_flag[@]})) || return 0
    [[ -z ${order-} ]] || prune_fits "$order"
    outputs_wanted || usage_error '--prune leaves the tables whole; add --arpa FILE, --pack FILE or a word list'
}

counts_are_trimmed() {
    ((${#excluded_file[@]})) || [[ ${#prune_flag[@]} != 0 && ${prune_flag[-1]} != 0 ]]
}

# list_order_files ARRAY PREFIX FIRST LAST: sets the array to PREFIX.FIRST ... PREFIX.LAST.
list_order_files() {
    local -n _order_files=$1
    local level
    _order_files=()
    for ((level = $3; level <= $4; level++)); do
        _order_files+=("$2.$level")
    done
}

# part_files_of PREFIX ORDER PART: sets the array `files`. Part 0 has the words too.
part_files_of() {
    local level
    files=()
    (($3 != 0)) || files=("$1.words" "$1.1")
    for ((level = 2; level <= $2; level++)); do
        files+=("$1.$level.$3")
    done
}

# description_files_of PREFIX ORDER PARTS: sets the array `files`.
description_files_of() {
    local part all=()
    for ((part = 0; part < $3; part++)); do
        part_files_of "$1" "$2" "$part"
        all+=("${files[@]}")
    done
    files=("${all[@]}")
}

# use_description PREFIX ORDER PARTS
use_description() {
    local -a files
    description_files_of "$@"
    description=$1 description_order=$2 description_parts=$3 description_files=("${files[@]}")
}

# declare_description_of_counts PREFIX ORDER ARGUMENT...: each shard becomes a part. The array
# `inputs` has any further work files that the arguments name.
declare_description_of_counts() {
    local prefix=$1 top=$2 part
    local -a files counts
    shift 2
    for part in "${!shard_prefixes[@]}"; do
        list_order_files counts "${shard_prefixes[part]}" 2 "$top"
        part_files_of "$prefix" "$top" "$part"
        task "describe-${prefix##*/}-$part" --stage score --remote --repeatable --out "${files[@]}" \
            --in "$counts_home"{vocabulary,totals} "${counts[@]}" "${inputs[@]}" "${memory[@]}" \
            --estimate $((INPUT_BYTES * (top - 1) / 3 / ${#shard_prefixes[@]})) \
            -- describe-counts --vocabulary "${counts_home}vocabulary" --totals "${counts_home}totals" \
            --output "$prefix" \
            --tokenizer "$text_settings" --parts "${#shard_prefixes[@]}" --part "$part" \
            "$@" --shards "${shard_prefixes[part]}"
    done
    use_description "$prefix" "$top" "${#shard_prefixes[@]}"
}

# declare_trimmed_counts PREFIX [ORDER]: the model of the counts, less what --prune and
# --exclude-words drop.
declare_trimmed_counts() {
    local -a inputs=("${excluded_file[@]}")
    declare_description_of_counts "$1" "${2:-$order}" ${2:+--order "$2"} "${excluded_flag[@]}" "${prune_flag[@]}"
}
