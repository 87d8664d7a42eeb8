/* Times the library's calls on a pack and a tokenized text, and prints "NAME VALUE" lines.
 * Times are the thread's own CPU time, or the least of a few tries, so a busy machine adds little.
 */
#include "common/files.h"
#include "common/memory.h"
#include "lib/base/bytes.h"
#include "lib/include/spillgram.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    TRIES = 3,
    TOP = 3,
    TYPED_WORDS = 50000,
    MOST_TYPED_LETTERS = 3,
};

static double nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static void check(spillgram_status status)
{
    if (status)
        fail("%s", spillgram_status_message(status));
}

static spillgram_model *time_opening(const char *path)
{
    spillgram_model *model = NULL;
    double least = INFINITY;
    for (unsigned try = 0; try < TRIES; try++) {
        spillgram_close(model);
        double start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        check(spillgram_open(path, &model));
        least = fmin(least, nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start);
    }
    printf("open_ms %.3f\n", least / 1e6);
    return model;
}

/* Each line becomes <s>, its words and </s>. */
static size_t find_words(const spillgram_model *model, const char *text, spillgram_word *words)
{
    size_t count = 0;
    for (const char *at = text; *at;) {
        size_t length = strcspn(at, " \n");
        if (at == text || at[-1] == '\n')
            words[count++] = spillgram_find_word(model, "<s>", 3);
        words[count++] = spillgram_find_word(model, at, length);
        if (at[length] == '\n')
            words[count++] = spillgram_find_word(model, "</s>", 4);
        at += length + (at[length] != '\0');
    }
    return count;
}

static void time_scoring(const spillgram_model *model, spillgram_session *session, struct text text)
{
    spillgram_word *words = allocate(3 * text.length, sizeof *words);
    size_t count = find_words(model, text.bytes, words);
    float *log10s = allocate(count, sizeof *log10s);
    spillgram_score score;
    double start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    spillgram_state state = {0};
    for (size_t i = 0; i < count; i++)
        log10s[i] = spillgram_step(model, &state, words[i], &state, NULL);
    double stepped = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    spillgram_score_words(model, words, count, log10s, NULL);
    double batched = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    check(spillgram_score_text(session, text.bytes, text.length, 0, &score, NULL));
    double read = nanoseconds(CLOCK_THREAD_CPUTIME_ID), tokens = (double)score.tokens;
    printf("step_ns %.1f\nbatch_ns %.1f\ntext_ns %.1f\nperplexity %.4f\n",
           (stepped - start) / tokens, (batched - stepped) / tokens, (read - batched) / tokens,
           pow(10, -score.log10 / tokens));
    free(log10s);
    free(words);
}

struct timings {
    double total, worst, count;
};

/* The mean is of first tries. Only a new worst is tried again, in case the thread was put aside. */
static void time_suggestion(spillgram_session *session, struct text typed, struct timings *timings)
{
    double least = INFINITY;
    for (unsigned try = 0; try < TRIES && least > timings->worst; try++) {
        const spillgram_suggestion *suggestions;
        size_t count;
        double start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        check(spillgram_suggest(session, typed.bytes, typed.length, SPILLGRAM_COMPLETE, TOP,
                                &suggestions, &count));
        least = fmin(least, nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start);
        timings->total += try ? 0 : least;
    }
    timings->worst = fmax(timings->worst, least);
    timings->count++;
}

static void time_typing(spillgram_session *session, const char *text)
{
    struct timings next = {0}, completed = {0};
    for (const char *line = text, *word = text; *word && next.count < TYPED_WORDS;) {
        size_t length = strcspn(word, " \n");
        for (size_t typed = 0; typed < length && typed <= MOST_TYPED_LETTERS; typed++)
            time_suggestion(session, text_between(line, word + typed), typed ? &completed : &next);
        word += length + (word[length] != '\0');
        line = word[-1] == '\n' ? word : line;
    }
    printf("next_us %.2f\ncomplete_us %.2f\nworst_us %.1f\n", next.total / next.count / 1e3,
           completed.total / completed.count / 1e3, fmax(next.worst, completed.worst) / 1e3);
}

static size_t heap_bytes(void)
{
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}

int main(int argc, char **argv)
{
    if (argc != 4 || (strcmp(argv[1], "score") != 0 && strcmp(argv[1], "type") != 0))
        fail_usage("usage: pack_speed score|type PACK TOKENIZED_TEXT");
    size_t length;
    char *text = read_whole_file(argv[3], &length);
    if (!text)
        fail_errno("cannot read %s", argv[3]);
    size_t heap_before = heap_bytes();
    spillgram_model *model = time_opening(argv[2]);
    spillgram_session *session;
    check(spillgram_session_create(model, &session));
    if (strcmp(argv[1], "score") == 0)
        time_scoring(model, session, (struct text){text, length});
    else
        time_typing(session, text);
    printf("heap_bytes %zu\n", heap_bytes() - heap_before);
    spillgram_session_free(session);
    spillgram_close(model);
    free(text);
    return 0;
}
