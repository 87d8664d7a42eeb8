# shellcheck shell=bash
# The job that turns text into a model. docs/internals/architecture.md draws its tasks.

# shellcheck source=../outputs.sh
source "$SHELL_DIR/outputs.sh"
# shellcheck source=../vocabulary.sh
source "$SHELL_DIR/vocabulary.sh"
# shellcheck source=ngrams/text_flags.sh
source "$SHELL_DIR/jobs/ngrams/text_flags.sh"
# shellcheck source=ngrams/flags.sh
source "$SHELL_DIR/jobs/ngrams/flags.sh"
# shellcheck source=ngrams/counting.sh
source "$SHELL_DIR/jobs/ngrams/counting.sh"
# shellcheck source=ngrams/results.sh
source "$SHELL_DIR/jobs/ngrams/results.sh"

# shellcheck disable=SC2034 # the runner reads it
STAGES=(split count reconcile normalize score)

ngrams_usage() {
    cat <<'END'
usage: spillgram [ngrams] --input FILE... --out-dir DIR [FLAGS]

Builds an n-gram model from text: next-word tables in JSON, and databases for the queries.

example: spillgram --input corpus.txt.xz --out-dir model --max-followers 3 --max-size 5M

END
    corpus_flags_usage
    ngrams_flags_usage
}

# ngrams_tasks [WORK_FILE]: builds the model from the inputs, or from a file that a task made.
ngrams_tasks() {
    local -a split_options=(--corpus --chunk-bytes $((64 << 20)))
    [[ $tokenizer != words ]] || split_options+=(--cut-at-cr)
    (($# == 0)) || split_options+=(--file "$1")
    record_ngrams_settings
    split_inputs "${split_options[@]}"
    declare_counting
    declare_results
}
