/* Answers the lines VERB<tab>TEXT on stdin through spillgram.h, for the bindings to agree with.
 * usage: ask PACK */
#include "lib/include/spillgram.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static spillgram_model *model;
static spillgram_session *session;
static spillgram_history *history;

static void must(spillgram_status status)
{
    if (status) {
        fprintf(stderr, "ask: %s\n", spillgram_status_message(status));
        exit(EXIT_FAILURE);
    }
}

static spillgram_score score_of(const char *text, uint32_t flags)
{
    spillgram_score score;
    must(spillgram_score_text(session, text, strlen(text), flags | SPILLGRAM_SKIP_AS_UNKNOWN,
                              &score, NULL));
    return score;
}

static void print_steps(char *words)
{
    spillgram_state state;
    spillgram_start_sentence(model, &state);
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        printf("%s%.4f", word == words ? "" : " ",
               spillgram_step(model, &state, spillgram_find_word(model, word, strlen(word)), &state,
                              NULL));
}

static void print_suggestions(const char *text, int with_history)
{
    const spillgram_suggestion *list;
    size_t count;
    must(with_history ? spillgram_history_suggest(history, text, strlen(text), SPILLGRAM_COMPLETE,
                                                  3, &list, &count)
                      : spillgram_suggest(session, text, strlen(text), SPILLGRAM_COMPLETE, 3, &list,
                                          &count));
    for (size_t i = 0; i < count; i++)
        printf("%s%s %.4f", i ? " " : "",
               spillgram_shows_spellings(model) ? list[i].spelling : list[i].text,
               pow(10, list[i].log10));
}

static void reload(int is_cut)
{
    static char saved[1 << 16];
    size_t size = spillgram_history_save(history, saved, sizeof saved);
    if (spillgram_history_load(history, saved, size - (size_t)is_cut))
        printf("refused");
    else
        printf("%zu", size);
}

static void answer(const char *verb, char *text)
{
    if (!strcmp(verb, "order"))
        printf("%u", spillgram_order(model));
    else if (!strcmp(verb, "has"))
        printf("%d", strcmp(text, "<unk>") != 0 &&
                         spillgram_find_word(model, text, strlen(text)) != SPILLGRAM_NO_WORD);
    else if (!strcmp(verb, "score"))
        printf("%.4f", score_of(text, 0).log10);
    else if (!strcmp(verb, "perplexity"))
        printf("%.4f", pow(10, -score_of(text, 0).log10 / (double)score_of(text, 0).tokens));
    else if (!strcmp(verb, "fragment"))
        printf("%.4f", score_of(text, SPILLGRAM_NO_START | SPILLGRAM_NO_END).log10);
    else if (!strcmp(verb, "step"))
        print_steps(text);
    else if (!strcmp(verb, "predict") || !strcmp(verb, "suggest"))
        print_suggestions(text, *verb == 's');
    else if (!strcmp(verb, "learn"))
        must(spillgram_history_learn(history, text, strlen(text)));
    else if (!strcmp(verb, "forget"))
        must(spillgram_history_forget(history, text, strlen(text)));
    else
        reload(!strcmp(verb, "damage"));
}

int main(int argc, char **argv)
{
    must(spillgram_open(argv[argc - 1], &model));
    must(spillgram_session_create(model, &session));
    must(spillgram_history_create(model, 0, &history));
    for (char line[1 << 16]; fgets(line, sizeof line, stdin); putchar('\n')) {
        char *text = line + strcspn(line, "\t");
        *text++ = 0;
        text[strcspn(text, "\n")] = 0;
        printf("%s: ", line);
        answer(line, text);
    }
    return EXIT_SUCCESS;
}
