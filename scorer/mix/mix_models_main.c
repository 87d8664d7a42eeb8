#include "common/model/merged_model.h"
#include "scorer/mix/mixture.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    static struct string_list prefixes, weight_texts;
    static struct description models[MAX_MODELS];
    static double weights[MAX_MODELS];
    struct mixture_settings settings = {.models = models, .weights = weights};
    uint64_t part = 0, memory_bytes = DEFAULT_TASK_MEMORY;
    const struct option_spec options[] = {
        {"--models PREFIX...", OPTION_LIST, &prefixes, REQUIRED,
         "descriptions, in equally many parts"},
        {"--weights W...", OPTION_LIST, &weight_texts, REQUIRED,
         "one for each; scaled to sum to 1"},
        {"--part N", OPTION_NUMBER, &part, OPTIONAL, "to write; part 0 has the words too (0)"},
        {"--tokenizer SETTINGS", OPTION_TEXT, &settings.tokenizer, REQUIRED, "of the mixture"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "this task's share (512M)"},
        {"--output PREFIX", OPTION_TEXT, &settings.prefix, REQUIRED, "of the description's files"},
    };
    const struct command_spec command = {
        .usage =
            "mix-models --models PREFIX... --weights W... --tokenizer SETTINGS --output PREFIX",
        .summary = "Writes one part of the weighted mixture of back-off models.",
        .example =
            "mix-models --models books chat --weights 0.3 0.7 --tokenizer words --output mixed",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    if (prefixes.count > MAX_MODELS || weight_texts.count != prefixes.count)
        fail_usage("give at most %d models, and a weight for each", MAX_MODELS);
    double sum = 0;
    for (size_t i = 0; i < prefixes.count; i++) {
        models[i] = description_open(prefixes.items[i]);
        sum += weights[i] = strtod(weight_texts.items[i], NULL);
        if (models[i].settings.part_count != models[0].settings.part_count)
            fail_usage("%s and %s have different parts", prefixes.items[0], prefixes.items[i]);
    }
    for (size_t i = 0; i < prefixes.count; i++)
        weights[i] /= sum;
    options_check_range("--part", part, 0, models[0].settings.part_count - 1);
    settings.model_count = prefixes.count;
    settings.part = part;
    settings.memory_bytes = memory_bytes;
    mixture_write(&settings);
    for (size_t i = 0; i < prefixes.count; i++)
        description_close(&models[i]);
    return 0;
}
