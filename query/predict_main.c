#include "query/dialogue.h"
#include "query/suggest.h"

#include <stdlib.h>

/* Stands for a --top that was not given. */
static const uint64_t MODELS_OWN = UINT64_MAX;

static struct history history_after(struct model *model, struct phrase phrase)
{
    if (!phrase.open)
        return history_at_start(model);
    struct history history = {0};
    for (size_t i = phrase.count; i-- > 0 && history.length + 1 < model->order;) {
        if (phrase.tokens[i].marker != TOKEN_BREAK)
            history.words[history.length++] = token_word(model, &phrase.tokens[i]);
        if (token_begins(&phrase.tokens[i]))
            break;
    }
    return history;
}

static struct text spelling_of(struct model *model, word_id word)
{
    const struct word_entry *entry = words_get(model, word);
    return model->usual_case ? entry->usual : entry->word;
}

static void print_lines(struct model *model, const struct suggestion_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        answer_print_text(spelling_of(model, list->words[i].word));
        printf("\t%.6g\n", list->words[i].probability);
    }
}

static void print_json(struct model *model, struct text text, const struct suggestion_list *list)
{
    json_t *context = json_array(), *suggestions = json_array();
    for (unsigned i = list->context.length; i-- > 0;)
        json_array_append_new(context,
                              answer_string(words_get(model, list->context.words[i])->word));
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(suggestions,
                              json_pack("{s:o, s:f}", "word",
                                        answer_string(spelling_of(model, list->words[i].word)),
                                        "probability", list->words[i].probability));
    answer_print_json(json_pack("{s:o, s:o, s:o}", "text", answer_string(text), "context", context,
                                "suggestions", suggestions));
}

static struct word_range range_of_prefix(struct model *model, const char *prefix)
{
    char *folded = phrase_fold(model->tokenizer, text_of(prefix));
    struct word_range range = words_with_prefix(model, text_of(folded));
    free(folded);
    return range;
}

int main(int argc, char **argv)
{
    const char *directory, *prefix = "", *letter_case = NULL;
    uint64_t top = MODELS_OWN;
    bool json = false;
    static struct string_list operands;
    const struct option_spec options[] = {
        MODEL_OPTION(directory),
        {"--top K", OPTION_NUMBER, &top, OPTIONAL, "how many words (the model's --max-followers)"},
        {"--prefix LETTERS", OPTION_TEXT, &prefix, OPTIONAL, "only words that start with these"},
        {"--case lower|usual", OPTION_TEXT, &letter_case, OPTIONAL,
         "usual gives \"I\" and \"London\" (as the model was built)"},
        JSON_OPTION(json),
    };
    const struct command_spec command = {
        .usage = "spillgram predict --model DIR [FLAG...] [TEXT]",
        .summary = "Prints the most probable next words after TEXT, each with its probability.\n"
                   "Without TEXT it answers each line of stdin; an empty line ends each answer.",
        .example = "spillgram predict --model out --top 3 --prefix w \"one of the\"",
        .options = options,
        .option_count = LENGTH_OF(options),
        .operands = &operands,
    };
    options_parse(&command, argc, argv);
    if (top != MODELS_OWN)
        options_check_range("--top", top, 1, MAX_WORDS);
    if (letter_case && strcmp(letter_case, "lower") != 0 && strcmp(letter_case, "usual") != 0)
        fail_usage("--case must be lower or usual, not '%s'", letter_case);
    if (strpbrk(prefix, " \t"))
        fail_usage("--prefix takes the start of one word; give the words before it as TEXT");

    struct dialogue dialogue = dialogue_open(directory, operands, json);
    struct model *model = dialogue.model;
    if (letter_case)
        model->usual_case = strcmp(letter_case, "usual") == 0;
    const struct word_range range = range_of_prefix(model, prefix);
    while (dialogue_next(&dialogue)) {
        struct history history = history_after(model, dialogue_phrase(&dialogue, PHRASE_TYPING));
        const struct suggestion_list *list =
            suggest(model, history, range, top == MODELS_OWN ? model->max_followers : top);
        if (json)
            print_json(model, dialogue.question, list);
        else
            print_lines(model, list);
    }
    return dialogue_close(&dialogue);
}
