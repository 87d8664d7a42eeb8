#include "query/dialogue.h"
#include "query/evaluation.h"
#include "query/text_files.h"

#include <math.h>
#include <stdlib.h>

enum {
    CACHE_BYTES = 96 << 20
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
        {"top1_percent", "top-1 accuracy", PERCENT, percent(result->top1_hits, result->trials)},
        {"top3_percent", "top-3 accuracy", PERCENT, percent(result->top3_hits, result->trials)},
        {"keystrokes_saved_percent", "keystrokes saved", PERCENT,
         percent(result->keystrokes_unaided - result->keystrokes, result->keystrokes_unaided)},
    };
    (json ? print_json : print_lines)(figures, LENGTH_OF(figures));
    finish_stdout();
}

static void evaluate_file(void *evaluation, const struct mapped_file *text, const char *name)
{
    evaluation_add_text(evaluation, text, name);
}

/* UTF-8 does not go through iconv, which would refuse the whole text for one invalid byte. */
static bool is_utf8(const char *encoding)
{
    return strcasecmp(encoding, "UTF-8") == 0 || strcasecmp(encoding, "UTF8") == 0;
}

int main(int argc, char **argv)
{
    const char *directory, *encoding = "UTF-8";
    struct string_list inputs = {0};
    bool json = false;
    const struct option_spec options[] = {
        MODEL_OPTION(directory),
        {"--input FILE...", OPTION_LIST, &inputs, REQUIRED,
         "text: plain, .gz, .bz2, .xz or .zst; a directory; - for stdin"},
        {"--encoding NAME", OPTION_TEXT, &encoding, OPTIONAL, "the input's encoding (UTF-8)"},
        JSON_OPTION(json),
    };
    const struct command_spec command = {
        .usage = "spillgram eval --model DIR --input FILE... [FLAG...]",
        .summary = "Measures a model on text that it has not seen: perplexity, unknown words,\n"
                   "next-word accuracy and keystrokes saved.",
        .example = "spillgram eval --model out --input held-out.txt.xz",
        .options = options,
        .option_count = LENGTH_OF(options),
    };
    options_parse(&command, argc, argv);
    if (!*encoding)
        fail_usage("--encoding needs a name; iconv --list shows them");

    struct model *model = model_open(directory, CACHE_BYTES);
    struct evaluation evaluation = {.model = model};
    const struct text_files files = {is_utf8(encoding) ? NULL : encoding, evaluate_file,
                                     &evaluation};
    for (size_t i = 0; i < inputs.count; i++)
        text_files_visit(&files, inputs.items[i]);
    if (evaluation.words == 0)
        fail("the %s tokenizer finds no words in %s%s; give --input a file of text",
             tokenizer_kind_name(model->tokenizer),
             strcmp(inputs.items[0], "-") == 0 ? "standard input" : inputs.items[0],
             inputs.count > 1 ? " or the other inputs" : "");
    print_figures(&evaluation, json);
    model_close(model);
    free(inputs.items);
    return EXIT_SUCCESS;
}
