# shellcheck shell=bash
# --pack and the flags that shape it.
# shellcheck disable=SC2034,SC2154 # these variables are shared with the jobs and the other outputs

pack_path='' pack_size='' pack_layout='' pack_bits=''

pack_usage() {
    cat <<'END'
  --pack FILE                the model as one file that is mapped and asked at once (.sgm)
  --pack-size SIZE           the best pack of at most SIZE: picks words, n-grams and bits
  --pack-layout small|fast   small answers everything; fast only scores (small)
  --pack-bits N              bits of a probability, 2 to 16 (8 in small, 16 in fast)
END
}

pack_flag() {
    case $1 in
    --pack)
        take_output_path pack_path
        [[ ${flag_value,,} != *.@(gz|bz2|xz|zst) ]] ||
            usage_error "a pack is mapped, so it is never compressed; name it ${flag_value%.*}"
        ;;
    --pack-size) take_size pack_size ;;
    --pack-layout) take_choice pack_layout small fast ;;
    --pack-bits) take_number pack_bits 2 16 ;;
    *) return 1 ;;
    esac
}

pack_check() {
    [[ -n $pack_path || -z $pack_size$pack_layout$pack_bits ]] ||
        usage_error '--pack-size, --pack-layout and --pack-bits describe the pack; add --pack FILE'
}

# declare_pack_task TASK FILE OPTION... -- PROGRAM ARGUMENT...
declare_pack_task() {
    local -a shape=(--layout "${pack_layout:-small}" ${pack_bits:+--bits "$pack_bits"})
    local -a barred=("${excluded_file[@]}" "${offensive_file[@]}")
    [[ ${letter_case-} != usual ]] || shape+=(--shows-spellings)
    task "$1" --stage score --out "$2" "${memory[@]}" --in "${barred[@]}" "${@:3}" \
        "${shape[@]}" "${barred[@]/#/--barred=}" --output "$2"
}

publish_pack() {
    setting pack_layout "${pack_layout:-small}"
    publish_model results/model.sgm "$pack_path"
}

# Of the description in use. Where other results are written in parts, each order is one.
declare_pack() {
    local level
    local -a parts=() command=(--in "${description_files[@]}" -- export-pack --description "$description")
    if [[ -n ${part_numbers-} ]]; then
        for ((level = description_order; level >= 1; level--)); do
            parts=("pack/$level" "${parts[@]}")
            declare_pack_task "export-pack-$level" "pack/$level" "${command[@]}" --only-order "$level"
        done
        task export-pack --stage score --in "${parts[@]}" --out results/model.sgm "${memory[@]}" \
            -- join-pack --output results/model.sgm --parts "${parts[@]}"
        scratch "${parts[@]}"
    else
        declare_pack_task export-pack results/model.sgm "${command[@]}"
    fi
    publish_pack
}

declare_sized_pack() {
    local -a aim=()
    # Only so many are ranked: beside its value, an n-gram takes at least five bits.
    local most=$(((pack_size < LARGEST_COUNT ? pack_size : LARGEST_COUNT) * 8 / (${pack_bits:-6} + 5) + 64))
    ((most < ${max_ngrams:-most})) || most=${max_ngrams:-$most}
    setting pack_size "$pack_size"
    [[ $pack_layout == fast ]] || aim=(--for-small-pack)
    declare_ranking sized "$most" by-count "${aim[@]}"
    declare_pack_task export-pack results/model.sgm --in "${source_files[@]}" "${ranked_files[@]}" \
        -- fit-pack "${source_flags[@]}" --ranked sized/ranked --size "$pack_size" \
        ${max_ngrams:+--max-ngrams "$max_ngrams"}
    publish_pack
}
