/* The output has two lines: the weights, then the tokens, the unknown ones and the perplexity. */
#include "common/model/merged_model.h"
#include "common/text/tokenizer.h"
#include "scorer/mix/tuning.h"

#include <inttypes.h>
#include <stdlib.h>

static void write_tuning(const char *path, const struct tuning *tuning, size_t model_count)
{
    struct text_writer out = text_writer_create(path);
    for (size_t i = 0; i <= model_count; i++) {
        char *field = i < model_count
                          ? format_string("%.9f ", tuning->weights[i])
                          : format_string("\n%" PRIu64 " %" PRIu64 " %.2f\n", tuning->tokens,
                                          tuning->unknown_tokens, tuning->perplexity);
        text_writer_put(&out, text_of(field));
        free(field);
    }
    text_writer_commit(&out);
}

int main(int argc, char **argv)
{
    static struct string_list prefixes;
    static struct description models[MAX_MODELS];
    struct tuning_settings settings = {.models = models, .input.is_corpus = true};
    const char *tokenizer = NULL, *path = NULL;
    uint64_t memory_bytes = DEFAULT_TASK_MEMORY;
    const struct option_spec options[] = {
        {"--models PREFIX...", OPTION_LIST, &prefixes, REQUIRED, "their descriptions"},
        {"--text FILE", OPTION_TEXT, &settings.path, REQUIRED,
         "like that which the mixture is for"},
        {"--name TEXT", OPTION_TEXT, &settings.name, OPTIONAL, "of the text, for messages"},
        INPUT_OPTIONS(settings.input),
        {"--tokenizer SETTINGS", OPTION_TEXT, &tokenizer, REQUIRED, "to cut the text with"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "this task's share (512M)"},
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "the weights"},
    };
    const struct command_spec command = {
        .usage = "tune-weights --models PREFIX... --text FILE --tokenizer SETTINGS --output FILE",
        .summary = "Finds the weights under which a mixture predicts a text best.",
        .example =
            "tune-weights --models books chat --text dev.txt --tokenizer words --output weights",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("the number of --models", prefixes.count, 1, MAX_MODELS);
    for (size_t i = 0; i < prefixes.count; i++)
        models[i] = description_open(prefixes.items[i]);
    settings.model_count = prefixes.count;
    settings.name = settings.name ? settings.name : settings.path;
    settings.text = text_settings_from(tokenizer, "--tokenizer");
    settings.memory_bytes = memory_bytes;
    settings.scratch_prefix = path;
    const struct tuning tuning = tuning_run(&settings);
    write_tuning(path, &tuning, prefixes.count);
    for (size_t i = 0; i < prefixes.count; i++)
        description_close(&models[i]);
    return 0;
}
