/* Scores a text, and suggests how it goes on.
 *     cc example.c $(pkg-config --cflags --libs spillgram) && ./a.out model.sgm 'see you to' */
#include <spillgram.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "model.sgm", *text = argc > 2 ? argv[2] : "";
    spillgram_model *model = NULL;
    spillgram_session *session = NULL;
    spillgram_score score;
    const spillgram_suggestion *next = NULL;
    size_t count = 0, length = strlen(text);
    spillgram_status error = spillgram_open(path, &model);
    if (!error)
        error = spillgram_session_create(model, &session);
    if (!error)
        error = spillgram_score_text(session, text, length, 0, &score, NULL);
    if (!error) {
        printf("log10 %.4f\n", score.log10);
        error = spillgram_suggest(session, text, length, SPILLGRAM_COMPLETE, 3, &next, &count);
    }
    for (size_t i = 0; i < count; i++)
        printf("%s\t%.4f\n", next[i].spelling, next[i].log10);
    if (error)
        fprintf(stderr, "%s: %s\n", path, spillgram_status_message(error));
    spillgram_session_free(session);
    spillgram_close(model);
    return error != SPILLGRAM_OK;
}
