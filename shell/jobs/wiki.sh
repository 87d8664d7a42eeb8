# shellcheck shell=bash
# The job that turns MediaWiki dumps into clean.txt, and that into a model. See docs/wiki.md.
# shellcheck disable=SC2154 # the runner sets these variables

# shellcheck source=ngrams.sh
source "$SHELL_DIR/jobs/ngrams.sh"

STAGES=(extract "${STAGES[@]}")

allow_partial=false piece_size=0 templates=''

wiki_usage() {
    cat <<'END'
usage: spillgram wiki --input DUMP... --out-dir DIR [FLAGS]

Turns MediaWiki XML dumps into prose, DIR/clean.txt, and builds an n-gram model from it.
With --stage extract it writes the text alone.

example: spillgram wiki --input enwiki-latest-pages-articles.xml.bz2 --out-dir enwiki

The dump:
  --allow-partial            use a broken dump's pages up to its first fault
  --templates FILE           more rules for templates, such as the line: km = {1} km
  --piece-size SIZE          bytes of an input file for one task (from the file's size)

END
    ngrams_flags_usage
}

wiki_flag() {
    case $1 in
    --allow-partial) allow_partial=true ;;
    --templates) take_file templates ;;
    --piece-size) take_size piece_size ;;
    *) ngrams_flag "$@" ;;
    esac
}

wiki_check() {
    ((piece_size == 0 || piece_size >= 16 << 10)) || usage_error "--piece-size must be at least 16K"
    [[ ${INPUT_FORMAT:-text}$INPUT_FIELD == text ]] ||
        usage_error "wiki reads MediaWiki XML; --input-format and --field are for spillgram ngrams"
    # shellcheck disable=SC2034 # the runner reads it
    COMPRESS_PIPES=true
    ngrams_check
}

# Sets `pieces` to "INPUT OFFSET LENGTH PIECE" for each piece of each dump, in order.
plan_pieces() {
    local input
    local -a lines rules=() copy=()
    # The first task also checks the user's rules, and makes a work file of them for other hosts.
    if [[ -n $templates ]]; then
        rules=(--source --templates "$templates" --out dumps/templates)
        copy=(--templates-copy dumps/templates)
    fi
    for ((input = 0; input < INPUT_COUNT; input++)); do
        task "plan-dump-$input" --stage extract --slice "$input" 0 "${INPUT_SIZES[input]}" \
            --out "dumps/$input.plan" "dumps/$input.prologue" --repeatable \
            --tune "--memory=$TASK_MEMORY" "${rules[@]}" \
            -- wiki-split --compression "${INPUT_KINDS[input]}" --piece-size "$piece_size" \
            --plan "dumps/$input.plan" --prologue "dumps/$input.prologue" "${copy[@]}"
        rules=() copy=()
    done
    run_tasks
    for ((input = 0; input < INPUT_COUNT; input++)); do
        mapfile -t -s 1 lines <"$WORK_DIR/dumps/$input.plan"
        pieces+=("${lines[@]/#/$input }")
    done
}

declare_extraction() {
    local number input offset length piece bytes
    local -a texts=() partial=() rules=()
    [[ -z $templates ]] || rules=(dumps/templates)
    for number in "${!pieces[@]}"; do
        read -r input offset length piece <<<"${pieces[number]}"
        texts+=("prose/$number")
        # Prose is about a third of the XML, which compresses to about a quarter.
        bytes=$((length / 3))
        [[ ${INPUT_KINDS[input]} == plain ]] || bytes=$((bytes * 4))
        prose_bytes=$((prose_bytes + bytes))
        task "extract-$number" --stage extract --remote --repeatable \
            --slice "$input" "$offset" "$length" --in "dumps/$input.prologue" "${rules[@]}" \
            --out "prose/$number" "prose/$number.pages" \
            --estimate "$bytes" --tune "--memory=$TASK_MEMORY" \
            -- wiki-extract --compression "${INPUT_KINDS[input]}" --piece "$piece" ${locale_tag:+--locale "$locale_tag"} \
            --prologue "dumps/$input.prologue" --output "prose/$number" "${rules[@]/#/--templates=}"
    done
    ! $allow_partial || partial=(--allow-partial)
    task join-prose --stage extract --repeatable --in "${texts[@]}" "${texts[@]/%/.pages}" \
        --out results/clean.txt prose/holes --estimate "$prose_bytes" --tune "--memory=$TASK_MEMORY" \
        -- wiki-join "${partial[@]}" --output results/clean.txt --holes prose/holes \
        --pieces "${texts[@]}"
    scratch "${texts[@]}" "${texts[@]/%/.pages}"
    publish results/clean.txt "$OUT_DIR/clean.txt"
}

wiki_tasks() {
    local prose_bytes=0
    local -a pieces=()
    setting allow_partial "$allow_partial"
    list_inputs
    if [[ -n $templates ]]; then
        setting templates "${side_files[templates]}"
        results_depend_on "$(cksum <"$templates")"
    fi
    plan_pieces
    declare_extraction
    task mark-holes --stage split --repeatable --in results/clean.txt prose/holes \
        --out prose/marked.txt --estimate "$prose_bytes" -- wiki-holes --tokenizer "$tokenizer" \
        --text results/clean.txt --holes prose/holes --output prose/marked.txt
    ngrams_tasks prose/marked.txt
    scratch prose/marked.txt
}
