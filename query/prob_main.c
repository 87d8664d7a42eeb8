#include "query/dialogue.h"
#include "query/phrase_score.h"

#include <inttypes.h>
#include <stdlib.h>

/* Stands for an --order that was not given. */
static const uint64_t MODELS_OWN = UINT64_MAX;

static void print_table(const struct phrase_score *score)
{
    if (score->total.tokens == 0)
        return;
    puts("word\tcount\tfrequency\tprobability\tlog10");
    for (size_t i = 0; i < score->total.tokens; i++) {
        const struct scored_token *token = &score->tokens[i];
        answer_print_text(token->word);
        if (score->has_counts)
            printf("\t%" PRIu64 "\t%.6g", token->count, token->frequency);
        else
            fputs("\t-\t-", stdout);
        printf("\t%.6g\t%.6f%s\n", token->probability, probability_log10(token->probability),
               token->is_unknown ? "\tunknown" : "");
    }
    printf("log10 probability\t%.6f\nperplexity\t%.4f\n", score->total.log10,
           score_perplexity(score->total));
}

static json_t *token_as_json(const struct scored_token *token, bool has_counts)
{
    return json_pack("{s:o, s:o?, s:o?, s:f, s:f, s:b}", "word", answer_string(token->word),
                     "count", has_counts ? json_integer((json_int_t)token->count) : NULL,
                     "frequency", has_counts ? json_real(token->frequency) : NULL, "probability",
                     token->probability, "log10", probability_log10(token->probability), "unknown",
                     token->is_unknown);
}

static void print_json(struct text phrase, unsigned order, const struct phrase_score *score)
{
    json_t *words = json_array();
    for (size_t i = 0; i < score->total.tokens; i++)
        json_array_append_new(words, token_as_json(&score->tokens[i], score->has_counts));
    bool is_empty = score->total.tokens == 0;
    answer_print_json(json_pack("{s:o, s:i, s:o, s:o?, s:o?}", "phrase", answer_string(phrase),
                                "order", (int)order, "words", words, "log10",
                                is_empty ? NULL : json_real(score->total.log10), "perplexity",
                                is_empty ? NULL : json_real(score_perplexity(score->total))));
}

static void answer(struct dialogue *dialogue, unsigned order, bool is_fragment)
{
    dialogue_check_encoding(dialogue);
    struct phrase_score score =
        phrase_score(dialogue->model, dialogue->question, order, is_fragment);
    if (score.total.tokens == 0 && !dialogue_reads_stdin(dialogue)) {
        dialogue_note(dialogue, "the %s tokenizer finds no word in the phrase",
                      spillgram_tokenizer_kind_name(dialogue->model->text.kind));
        dialogue->has_rejected = true;
    }
    if (dialogue->json)
        print_json(dialogue->question, order, &score);
    else
        print_table(&score);
    phrase_score_free(&score);
}

int main(int argc, char **argv)
{
    struct model_request model = {0};
    uint64_t order = MODELS_OWN;
    bool json = false, is_fragment = false;
    static struct string_list operands;
    const struct option_spec options[] = {
        MODEL_OPTIONS(model),
        {"--order N", OPTION_NUMBER, &order, OPTIONAL,
         "1 is plain word frequency, 2 the bigram model (the model's own)"},
        {"--fragment", OPTION_FLAG, &is_fragment, OPTIONAL,
         "score part of a sentence, without <s> and </s>"},
        JSON_OPTION(json),
    };
    const struct command_spec command = {
        .usage = "spillgram prob --model MODEL [FLAG...] [PHRASE]",
        .summary =
            "Prints each word's count, relative frequency and smoothed probability, then the\n"
            "log10 probability and the perplexity of PHRASE as a sentence.\n"
            "Without PHRASE it answers each line of stdin; an empty line ends each answer.",
        .example = "spillgram prob --model out --order 2 \"this is a test\"",
        COMMAND_OPTIONS(options),
        .operands = &operands,
    };
    options_parse(&command, argc, argv);

    struct dialogue dialogue = dialogue_open(model, operands, json);
    if (order == MODELS_OWN)
        order = dialogue.model->order;
    if (order < 1 || order > dialogue.model->order)
        fail_usage("--order must be from 1 to %u, the order that this model was built with, not "
                   "%" PRIu64,
                   dialogue.model->order, order);
    while (dialogue_next(&dialogue))
        answer(&dialogue, (unsigned)order, is_fragment);
    return dialogue_close(&dialogue);
}
