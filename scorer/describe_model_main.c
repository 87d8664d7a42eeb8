/* model.json: the settings that queries need and that only scoring depends on. They stay out of the
 * databases so that changing one does not load those again. */
#include "common/model/merged_model.h"
#include "common/model/model_id.h"
#include "common/model/model_json.h"
#include "common/model/smoothing_names.h"
#include "common/task_report.h"
#include "scorer/excluded_words.h"
#include "scorer/suggestion_flags.h"

#include <stdlib.h>

struct description_flags {
    struct merged_model_flags model;
    struct suggestion_flags suggestions;
    const char *tokenizer, *settings, *path;
    uint64_t max_size;
};

static void append_word(void *words, struct text word)
{
    json_array_append_new(words, json_string_lossy(word.bytes, word.length));
}

static json_t *list_words(const char *path)
{
    json_t *words = json_array();
    if (path)
        excluded_words_visit(path, append_word, words);
    return words;
}

static json_t *describe(const struct merged_model *model, const struct description_flags *flags)
{
    const struct totals_summary *summary = model->totals.summary;
    const struct suggestion_flags *suggestions = &flags->suggestions;
    const struct text_settings text = text_settings_from(flags->tokenizer, "--tokenizer");
    const char *letter_case = suggestions->usual_case ? "usual" : "lower";
    char *model_id = model_id_of(model->shards, flags->settings);
    json_t *discount = summary->smoothing == SMOOTHING_MKN
                           ? json_null()
                           : json_real(summary->discounts[MIN_ORDER][RAW_COUNTS].by_count[1]);
    json_t *description =
        json_pack("{ss si ss si ss ss ss so sI sI sI so* ss so}", "format", "spillgram-model",
                  "version", MODEL_JSON_VERSION, "model_id", model_id, "order", (int)summary->order,
                  "tokenizer", spillgram_tokenizer_kind_name(text.kind), "text_settings",
                  flags->tokenizer, "smoothing", smoothing_name((enum smoothing)summary->smoothing),
                  "discount", discount, "max_followers", (json_int_t)suggestions->max_followers,
                  "min_bigram_count", (json_int_t)suggestions->min_bigram_count, "min_ngram_count",
                  (json_int_t)suggestions->min_ngram_count, "max_size",
                  flags->max_size ? json_integer((json_int_t)flags->max_size) : NULL, "case",
                  text.keep_case ? "keep" : letter_case, "excluded_words",
                  list_words(suggestions->excluded_path));
    if (suggestions->offensive_path)
        json_object_set_new(description, "offensive_words",
                            list_words(suggestions->offensive_path));
    free(model_id);
    return description;
}

static void write_description(const struct description_flags *flags)
{
    struct merged_model model;
    merged_model_open(&model, &flags->model);
    json_t *description = describe(&model, flags);
    char *text = json_dumps(description, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    if (!text)
        fail("cannot describe the model in %s", flags->path);
    struct text_writer out = text_writer_create(flags->path);
    text_writer_put(&out, text_of(text));
    text_writer_put(&out, text_of("\n"));
    text_writer_commit(&out);
    free(text);
    json_decref(description);
    merged_model_close(&model);
}

int main(int argc, char **argv)
{
    static struct description_flags flags = {
        .suggestions = SUGGESTION_DEFAULTS, .tokenizer = "words", .settings = ""};
    const struct option_spec options[] = {
        MERGED_MODEL_OPTIONS(flags.model),
        {"--tokenizer SETTINGS", OPTION_TEXT, &flags.tokenizer, OPTIONAL,
         "as the text was counted (words)"},
        MODEL_SETTINGS_OPTION(flags.settings),
        SUGGESTION_OPTIONS(flags.suggestions),
        {"--max-size SIZE", OPTION_SIZE, &flags.max_size, OPTIONAL, "of the tables"},
        {"--output FILE", OPTION_TEXT, &flags.path, REQUIRED, "model.json"},
    };
    const struct command_spec command = {
        .usage = "describe-model --vocabulary FILE --totals FILE --shards PREFIX... --output FILE",
        .summary = "Writes the settings that the queries need.",
        .example = "describe-model --vocabulary vocabulary --totals totals --shards shards/0 "
                   "--output model.json",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    suggestion_flags_check(&flags.suggestions);
    write_description(&flags);
    return 0;
}
