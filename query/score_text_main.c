/* `spillgram score`. The program named `score` is a task of the n-gram job. */
#include "common/cores.h"
#include "query/corpus.h"
#include "query/scoring.h"

#include <math.h>
#include <stdlib.h>

enum {
    CACHE_BYTES = 16 << 20, /* for each worker */
    MAX_WORKERS = 1024,
};

/* In a closed vocabulary <unk> stands for many words, and is as likely as all of them together. In
 * an open one it gets less than an even share. */
static void warn_if_spam_passes(struct model *model, double max_perplexity)
{
    const struct context after_unknown = {1, {model->unknown}};
    const double perplexity =
        1 / model->calls->probability(model, &after_unknown, model->order, model->unknown);
    const double alone = model->calls->probability(model, &after_unknown, 1, model->unknown);
    if (perplexity <= max_perplexity && alone > 1.0 / (model->last_word - 1))
        warning("%s has a closed vocabulary, so a run of unknown words or numbers has a perplexity "
                "of only about %.0f, and passes; filter with a model that was built without "
                "--vocab, --vocab-size, --min-word-count and --pack-size",
                model->path, perplexity);
}

int main(int argc, char **argv)
{
    struct model_request request = {.cache_bytes = CACHE_BYTES};
    static struct string_list inputs;
    struct scoring scoring = {.input = {.is_corpus = true}, .max_perplexity = NAN};
    uint64_t workers = min_u64(count_usable_cores(), MAX_WORKERS);
    const struct option_spec options[] = {
        MODEL_OPTIONS(request),
        CORPUS_OPTIONS(inputs, scoring.input),
        {"--max-perplexity P", OPTION_REAL, &scoring.max_perplexity, OPTIONAL,
         "print the records with at most this perplexity, unchanged"},
        {"--workers N", OPTION_NUMBER, &workers, OPTIONAL, "how many threads (all cores)"},
    };
    const struct command_spec command = {
        .usage = "spillgram score --model MODEL --input FILE... [FLAG...]",
        .summary = "Prints a line for each line, document or row of the input, in order: log10\n"
                   "probability, tokens, unknown tokens and perplexity, with tabs between.\n"
                   "A number or a link costs what an unknown word costs.",
        .example = "spillgram score --model en.sgm --input web.jsonl.zst --max-perplexity 900",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    options_check_range("--workers", workers, 1, MAX_WORKERS);
    if (scoring.max_perplexity < 1)
        fail_usage("--max-perplexity must be at least 1, as every perplexity is");
    scoring.filters = scoring.input.whole_rows = !isnan(scoring.max_perplexity);
    scoring.workers = scoring.input.threads = workers;

    struct model *model = model_open(&request);
    warn_if_spam_passes(model, scoring.max_perplexity);
    scoring.paths = corpus_list_files(model, &inputs);
    scoring_run(model, &scoring);
    string_list_free_all(&scoring.paths);
    model_close(model);
    return EXIT_SUCCESS;
}
