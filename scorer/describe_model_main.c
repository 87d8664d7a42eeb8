/* model.json: the settings that queries need and that only scoring depends on. They stay out of the
 * databases so that changing one does not load those again. */
#include "common/bit_set.h"
#include "common/model/smoothing_names.h"
#include "common/model/totals.h"
#include "common/task_report.h"
#include "scorer/suggestion_flags.h"

#include <stdlib.h>

enum {
    MODEL_JSON_VERSION = 1
};

static json_t *list_excluded(const struct suggestion_flags *flags,
                             const struct vocabulary *vocabulary)
{
    json_t *words = json_array();
    uint64_t *barred = suggestion_flags_barred_words(flags, vocabulary);
    for (word_id id = 1; id <= vocabulary->size; id++) {
        if (!bit_set_has(barred, id) || vocabulary_is_marker(vocabulary, id))
            continue;
        struct text word = vocabulary_word(vocabulary, id);
        json_array_append_new(words, json_string_lossy(word.bytes, word.length));
    }
    free(barred);
    return words;
}

static void write_description(const char *path, const struct vocabulary *vocabulary,
                              const struct totals_summary *summary, const char *tokenizer,
                              const struct suggestion_flags *flags)
{
    char *model_id = vocabulary_model_id(vocabulary, (unsigned)summary->order);
    json_t *discount = summary->smoothing == SMOOTHING_MKN
                           ? json_null()
                           : json_real(summary->discounts[MIN_ORDER][RAW_COUNTS].by_count[1]);
    json_t *description = json_pack(
        "{ss si ss si ss ss so sI sI sI ss so}", "format", "spillgram-model", "version",
        MODEL_JSON_VERSION, "model_id", model_id, "order", (int)summary->order, "tokenizer",
        tokenizer, "smoothing", smoothing_name((enum smoothing)summary->smoothing), "discount",
        discount, "max_followers", (json_int_t)flags->max_followers, "min_bigram_count",
        (json_int_t)flags->min_bigram_count, "min_ngram_count", (json_int_t)flags->min_ngram_count,
        "case", flags->usual_case ? "usual" : "lower", "excluded_words",
        list_excluded(flags, vocabulary));
    char *text = json_dumps(description, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    if (!text)
        fail("cannot describe the model in %s", path);
    struct text_writer out = text_writer_create(path);
    text_writer_put(&out, text_of(text));
    text_writer_put(&out, text_of("\n"));
    text_writer_commit(&out);
    free(text);
    json_decref(description);
    free(model_id);
}

int main(int argc, char **argv)
{
    struct suggestion_flags flags = SUGGESTION_DEFAULTS;
    const char *vocabulary_path = NULL, *totals_path = NULL, *path = NULL, *tokenizer = "words";
    const struct option_spec options[] = {
        {"--vocabulary FILE", OPTION_TEXT, &vocabulary_path, REQUIRED, "from merge-vocabulary"},
        {"--totals FILE", OPTION_TEXT, &totals_path, REQUIRED, "from normalize"},
        {"--tokenizer NAME", OPTION_TEXT, &tokenizer, OPTIONAL, "as the text was counted (words)"},
        SUGGESTION_OPTIONS(flags),
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "model.json"},
    };
    const struct command_spec command = {
        .usage = "describe-model --vocabulary FILE --totals FILE --output FILE [FLAGS]",
        .summary = "Writes the settings that the queries need.",
        .example = "describe-model --vocabulary vocabulary --totals totals --output model.json",
        .options = options,
        .option_count = LENGTH_OF(options)};
    options_parse(&command, argc, argv);
    suggestion_flags_check(&flags);
    struct vocabulary vocabulary = vocabulary_open(vocabulary_path);
    struct totals totals = totals_open(totals_path, &vocabulary);
    write_description(path, &vocabulary, totals.summary, tokenizer, &flags);
    totals_close(&totals);
    vocabulary_close(&vocabulary);
    return 0;
}
