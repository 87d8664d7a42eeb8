#include "common/mapped_file.h"
#include "lib/query/history_file.h"
#include "query/corpus.h"
#include "query/dialogue.h"
#include "query/keyboard.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Stands for a --top that was not given. */
static const uint64_t MODELS_OWN = UINT64_MAX;

struct flags {
    struct model_request model;
    uint64_t top;
    const char *prefix, *history;
    bool completes, json;
    struct string_list operands;
};

static struct text spelling_of(const struct keyboard *keyboard, word_id word)
{
    const struct word_entry entry = keyboard_entry(keyboard, word);
    return keyboard->model->usual_case ? entry.usual : entry.word;
}

static void print_lines(const struct keyboard *keyboard, struct suggestion_list list)
{
    for (size_t i = 0; i < list.count; i++) {
        answer_print_text(spelling_of(keyboard, list.words[i].word));
        printf("\t%.6g\n", list.words[i].probability);
    }
}

static void print_json(const struct keyboard *keyboard, struct text text, json_t *prefix,
                       struct suggestion_list list)
{
    json_t *context = json_array(), *suggestions = json_array();
    for (unsigned i = list.context.length; i-- > 0;)
        json_array_append_new(context,
                              answer_string(keyboard_entry(keyboard, list.context.words[i]).word));
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(suggestions,
                              json_pack("{s:o, s:f}", "word",
                                        answer_string(spelling_of(keyboard, list.words[i].word)),
                                        "probability", list.words[i].probability));
    answer_print_json(json_pack("{s:o, s:o, s:o*, s:o}", "text", answer_string(text), "context",
                                context, "prefix", prefix, "suggestions", suggestions));
}

/* Returns the prefix as it was written. */
static struct text type_question(struct keyboard *keyboard, struct text question,
                                 const struct flags *flags)
{
    struct model *model = keyboard->model;
    struct text prefix = text_of(flags->prefix ? flags->prefix : "");
    if (flags->completes)
        prefix = model_read_completing(model, question);
    else
        model_read(model, question, TEXT_TYPING);
    for (const struct text_token *token; (token = model_next_token(model));) {
        if (token_begins(token))
            keyboard_start_sentence(keyboard);
        else
            keyboard_type(keyboard, token, model_token_word(model, token));
    }
    if (!spillgram_text_reader_in_sentence(&model->reader))
        keyboard_start_sentence(keyboard);
    return prefix;
}

static void answer(struct keyboard *keyboard, struct text question, const struct flags *flags)
{
    char folded[TEXT_FOLDED_BYTES];
    struct model *model = keyboard->model;
    const struct text written = type_question(keyboard, question, flags);
    const struct text prefix =
        flags->completes ? spillgram_text_reader_fold_prefix(&model->reader, written, folded)
                         : spillgram_text_fold(&model->text, written, folded);
    const struct suggestion_list list = keyboard_suggest(keyboard, prefix, flags->top);
    if (flags->json)
        print_json(keyboard, question, flags->completes ? answer_string(prefix) : NULL, list);
    else
        print_lines(keyboard, list);
}

static void learn_token(void *keyboard, const struct text_token *token)
{
    keyboard_learn(keyboard, token);
}

/* False if the file is not what an app saved. */
static bool load_saved_history(struct keyboard *keyboard, const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct mapped_file file = mapped_file_open(path);
    const bool is_saved = file.length >= sizeof RECENT_FILE_MAGIC &&
                          memcmp(file.bytes, RECENT_FILE_MAGIC, sizeof RECENT_FILE_MAGIC) == 0;
    const spillgram_status loaded =
        is_saved ? spillgram_recent_load(keyboard->history, (struct text){file.bytes, file.length})
                 : SPILLGRAM_OK;
    if (loaded != SPILLGRAM_OK)
        warning("going on without the history %s: %s", path, spillgram_status_message(loaded));
    mapped_file_close(&file);
    return is_saved;
}

static void check_flags(const struct flags *flags)
{
    const char *history = flags->history;
    if (flags->top != MODELS_OWN)
        options_check_range("--top", flags->top, 1, MAX_WORDS);
    if (flags->prefix && strpbrk(flags->prefix, " \t"))
        fail_usage("--prefix takes the start of one word; give the words before it as TEXT");
    if (flags->prefix && flags->completes)
        fail_usage("--complete takes the prefix from the end of the text; leave out --prefix");
    if (history && flags->operands.count == 0 &&
        (strcmp(history, "-") == 0 || strcmp(history, "/dev/stdin") == 0))
        fail_usage("stdin cannot give both the history and the questions; give one as TEXT");
}

int main(int argc, char **argv)
{
    struct flags flags = {.top = MODELS_OWN};
    const struct option_spec options[] = {
        MODEL_OPTIONS(flags.model),
        {"--top K", OPTION_NUMBER, &flags.top, OPTIONAL,
         "how many words (10, or a directory's --max-followers)"},
        {"--complete", OPTION_FLAG, &flags.completes, OPTIONAL,
         "finish the text's last word, unless a space follows it"},
        {"--prefix LETTERS", OPTION_TEXT, &flags.prefix, OPTIONAL,
         "only words that start with these"},
        {"--history FILE", OPTION_TEXT, &flags.history, OPTIONAL,
         "learn from this text, which the user typed before"},
        JSON_OPTION(flags.json),
    };
    const struct command_spec command = {
        .usage = "spillgram predict --model MODEL [FLAG...] [TEXT]",
        .summary = "Prints the most probable next words after TEXT, each with its probability.\n"
                   "Without TEXT it answers each line of stdin; an empty line ends each answer.",
        .example = "spillgram predict --model out --top 3 --complete \"one of the w\"",
        COMMAND_OPTIONS(options),
        .operands = &flags.operands,
    };
    options_parse(&command, argc, argv);
    check_flags(&flags);

    struct dialogue dialogue = dialogue_open(flags.model, flags.operands, flags.json);
    struct model *model = dialogue.model;
    if (model->most_shown == 0)
        fail("%s has the fast layout, which only scores; build it with --pack-layout small to "
             "predict",
             model->path);
    if (flags.top == MODELS_OWN)
        flags.top = model->default_top;
    struct keyboard keyboard = keyboard_open(model, flags.history);
    if (flags.history && !load_saved_history(&keyboard, flags.history))
        corpus_visit_tokens(model, &(struct string_list){&flags.history, 1, 1},
                            &(struct input_settings){.is_corpus = true}, learn_token, &keyboard);
    while (dialogue_next(&dialogue)) {
        dialogue_check_encoding(&dialogue);
        answer(&keyboard, dialogue.question, &flags);
    }
    keyboard_close(&keyboard);
    return dialogue_close(&dialogue);
}
