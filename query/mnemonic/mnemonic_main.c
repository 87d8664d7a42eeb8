#include "query/dialogue.h"
#include "query/mnemonic/best_phrases.h"

#include <stdlib.h>

enum {
    DEFAULT_TOP = 10,
    MAX_TOP = 100000,
};

/* Adds the best phrases to `json`, or prints them where that is NULL. Returns how many. */
static uint64_t give_phrases(struct model *model, struct dictionary *dictionary,
                             const struct phone_number *number, uint64_t top, json_t *json)
{
    struct lattice *lattice =
        lattice_build(model, dictionary_pieces(dictionary, number), number->length);
    struct best_phrases *search = best_phrases_open(lattice);
    uint64_t count = 0;
    for (struct scored_phrase phrase; count < top && best_phrases_next(search, &phrase); count++) {
        if (json) {
            json_array_append_new(json,
                                  json_pack("{s:o, s:f}", "phrase", answer_string(phrase.text),
                                            "log10", phrase.log10));
        } else {
            answer_print_text(phrase.text);
            printf("\t%.6f\n", phrase.log10);
        }
    }
    best_phrases_close(search);
    lattice_free(lattice);
    return count;
}

static void answer(struct dialogue *dialogue, struct dictionary *dictionary, uint64_t top)
{
    struct phone_number number;
    char *fault = phone_number_read(dialogue->question, &number);
    json_t *phrases = dialogue->json ? json_array() : NULL;
    if (number.length > 0) {
        if (give_phrases(dialogue->model, dictionary, &number, top, phrases) == 0)
            dialogue_note(dialogue, "no phrase spells %s", number.digits);
    } else if (!dialogue_reads_stdin(dialogue)) {
        fail_usage("%s", fault ? fault : "the number has no digits");
    } else if (fault) {
        dialogue_note(dialogue, "%s", fault);
        dialogue->has_rejected = true;
    }
    if (dialogue->json)
        answer_print_json(json_pack("{s:s, s:o, s:s*}", "digits", number.digits, "phrases", phrases,
                                    "error", fault));
    free(fault);
}

int main(int argc, char **argv)
{
    struct model_request model = {0};
    const char *words_path = NULL;
    uint64_t top = DEFAULT_TOP;
    bool json = false;
    static struct string_list operands;
    const struct option_spec options[] = {
        MODEL_OPTIONS(model),
        {"--top K", OPTION_NUMBER, &top, OPTIONAL, "how many phrases (10)"},
        {"--words FILE", OPTION_TEXT, &words_path, OPTIONAL,
         "use only these words, one a line (all of the model's)"},
        JSON_OPTION(json),
    };
    const struct command_spec command = {
        .usage = "spillgram mnemonic --model MODEL [FLAG...] [DIGITS]",
        .summary =
            "Prints the most probable phrases that spell DIGITS on a phone keypad, each with\n"
            "its log10 probability as a sentence. 0 and 1 stay digits.\n"
            "Without DIGITS it answers each line of stdin; an empty line ends each answer.",
        .example = "spillgram mnemonic --model out --top 5 \"(722) 524-7386\"",
        COMMAND_OPTIONS(options),
        .operands = &operands,
    };
    options_parse(&command, argc, argv);
    options_check_range("--top", top, 1, MAX_TOP);
    if (words_path && operands.count == 0 && strcmp(words_path, "/dev/stdin") == 0)
        fail_usage("stdin cannot give both the words and the numbers; give the number as DIGITS");

    struct dialogue dialogue = dialogue_open(model, operands, json);
    struct dictionary *dictionary = dictionary_open(dialogue.model, words_path);
    while (dialogue_next(&dialogue))
        answer(&dialogue, dictionary, top);
    dictionary_close(dictionary);
    return dialogue_close(&dialogue);
}
