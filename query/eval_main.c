#include "lib/model/smoothing.h"
#include "query/corpus.h"
#include "query/dialogue.h"
#include "query/evaluation.h"

#include <math.h>
#include <stdlib.h>

enum {
    CACHE_BYTES = 96 << 20,
    CAPPED_FIGURES = 2, /* the last ones */
};

enum figure_kind {
    WHOLE,
    REAL,
    PERCENT,
};

struct figure {
    const char *key, *title;
    enum figure_kind kind;
    double value; /* NaN where there was nothing to divide by */
};

static double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100 * count_as_real(part) / count_as_real(whole) : NAN;
}

static void print_lines(const struct figure *figures, size_t count)
{
    static const int decimals[] = {[WHOLE] = 0, [REAL] = 4, [PERCENT] = 2};
    for (const struct figure *figure = figures; figure < figures + count; figure++) {
        if (isnan(figure->value))
            printf("%s\t-\n", figure->title);
        else
            printf("%s\t%.*f%s\n", figure->title, decimals[figure->kind], figure->value,
                   figure->kind == PERCENT ? "%" : "");
    }
}

static void print_json(const struct figure *figures, size_t count)
{
    json_t *answer = json_object();
    for (const struct figure *figure = figures; figure < figures + count; figure++) {
        json_t *value = figure->kind == WHOLE ? json_integer((json_int_t)figure->value)
                                              : json_real(figure->value);
        json_object_set_new(answer, figure->key, value ? value : json_null());
    }
    answer_print_json(answer);
}

static void print_figures(const struct evaluation *result, bool json)
{
    const uint64_t tokens = result->all.tokens, unknown = tokens - result->known.tokens;
    const struct figure figures[] = {
        {"sentences", "sentences", WHOLE, count_as_real(result->sentences)},
        {"words", "words", WHOLE, count_as_real(result->words)},
        {"tokens", "tokens", WHOLE, count_as_real(tokens)},
        {"unknown", "unknown tokens", WHOLE, count_as_real(unknown)},
        {"unknown_percent", "unknown rate", PERCENT, percent(unknown, tokens)},
        {"log10", "log10 probability", REAL, result->all.log10},
        {"perplexity", "perplexity", REAL, score_perplexity(result->all)},
        {"perplexity_without_unknown", "perplexity without unknown", REAL,
         score_perplexity(result->known)},
        {"trials", "trials", WHOLE, count_as_real(result->trials)},
        {"top1_percent", "top-1 accuracy", PERCENT, percent(result->hits.top1, result->trials)},
        {"top3_percent", "top-3 accuracy", PERCENT, percent(result->hits.top3, result->trials)},
        {"keystrokes_saved_percent", "keystrokes saved", PERCENT,
         percent(result->keystrokes_unaided - result->keystrokes, result->keystrokes_unaided)},
        {"capped_top1_percent", "top-1 accuracy of the capped tables", PERCENT,
         percent(result->capped_hits.top1, result->trials)},
        {"capped_top3_percent", "top-3 accuracy of the capped tables", PERCENT,
         percent(result->capped_hits.top3, result->trials)},
    };
    const size_t left_out = result->keyboard.model->capped_tables ? 0 : CAPPED_FIGURES;
    (json ? print_json : print_lines)(figures, LENGTH_OF(figures) - left_out);
    finish_stdout();
}

static void evaluate_token(void *evaluation, const struct text_token *token)
{
    evaluation_add(evaluation, token);
}

int main(int argc, char **argv)
{
    struct model_request request = {.cache_bytes = CACHE_BYTES, .wants_capped_tables = true};
    static struct string_list inputs;
    struct input_settings settings = {.is_corpus = true};
    bool json = false, learns = false;
    const struct option_spec options[] = {
        MODEL_OPTIONS(request),
        CORPUS_OPTIONS(inputs, settings),
        {"--learn", OPTION_FLAG, &learns, OPTIONAL, "learn each word once it has been typed"},
        JSON_OPTION(json),
    };
    const struct command_spec command = {
        .usage = "spillgram eval --model MODEL --input FILE... [FLAG...]",
        .summary = "Measures a model on text that it has not seen: perplexity, unknown words,\n"
                   "next-word accuracy and keystrokes saved.",
        .example = "spillgram eval --model out --input held-out.txt.xz",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    if (settings.encoding && !*settings.encoding)
        fail_usage("--encoding needs a name; iconv --list shows them");

    struct model *model = model_open(&request);
    if (model->most_shown == 0)
        warning("%s has the fast layout, which only scores, so accuracy and keystrokes are left "
                "out; build it with --pack-layout small to measure those",
                model->path);
    struct evaluation evaluation = {.keyboard = keyboard_open(model, learns)};
    corpus_visit_tokens(model, &inputs, &settings, evaluate_token, &evaluation);
    if (evaluation.words == 0)
        fail("the %s tokenizer finds no words in %s%s; give --input a file of text",
             spillgram_tokenizer_kind_name(model->text.kind),
             strcmp(inputs.items[0], "-") == 0 ? "standard input" : inputs.items[0],
             inputs.count > 1 ? " or the other inputs" : "");
    print_figures(&evaluation, json);
    keyboard_close(&evaluation.keyboard);
    model_close(model);
    return EXIT_SUCCESS;
}
