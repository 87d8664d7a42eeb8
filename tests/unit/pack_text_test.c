/* The library's calls that take text, and its refusals, on the packs in tests/fixtures. */
#include "common/buffer.h"
#include "common/files.h"
#include "common/memory.h"
#include "lib/model/listing.h"
#include "tests/unit/check.h"

#include <errno.h>
#include <pthread.h>

#define FIXTURES "tests/fixtures/pack-1/"

static spillgram_model *model;
static spillgram_session *session;

/* The score of words between single spaces, stepped one by one. */
static spillgram_score stepped(const char *words)
{
    spillgram_score score = {0};
    spillgram_state state = {0};
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        spillgram_word word = spillgram_find_word(model, words, length);
        float log10 = spillgram_step(model, &state, word, &state, NULL);
        score.log10 += log10;
        score.tokens += strncmp(words, "<s>", 3) != 0;
        score.unknown += word == SPILLGRAM_NO_WORD;
        score.unknown_log10 += word == SPILLGRAM_NO_WORD ? log10 : 0;
    }
    return score;
}

static bool is_same(spillgram_score a, spillgram_score b)
{
    return a.log10 == b.log10 && a.unknown_log10 == b.unknown_log10 && a.tokens == b.tokens &&
           a.unknown == b.unknown;
}

static bool scores_as(const char *text, uint32_t flags, const char *words)
{
    spillgram_score score, with_tokens;
    const spillgram_token *tokens;
    CHECK(!spillgram_score_text(session, text, strlen(text), flags, &score, NULL));
    CHECK(!spillgram_score_text(session, text, strlen(text), flags, &with_tokens, &tokens));
    double sum = 0;
    for (size_t i = 0; i < with_tokens.tokens; i++)
        sum += tokens[i].log10;
    return is_same(score, stepped(words)) && is_same(score, with_tokens) && sum == score.log10;
}

static void a_text_scores_as_its_words_do(void)
{
    CHECK(scores_as("See you, zebra! See you", 0, "<s> see you zebra </s> <s> see you </s>"));
    CHECK(scores_as("see you", SPILLGRAM_NO_START, "see you </s>"));
    CHECK(scores_as("see you", SPILLGRAM_NO_END, "<s> see you"));
    CHECK(scores_as("See. You", SPILLGRAM_NO_START | SPILLGRAM_NO_END, "see </s> <s> you"));
    CHECK(scores_as("", 0, "<s> </s>"));
    CHECK(scores_as(" ", SPILLGRAM_NO_START | SPILLGRAM_NO_END, ""));
    CHECK(scores_as("at 10 20", 0, "<s> at <skip> </s>"));
    CHECK(scores_as("at 10 20", SPILLGRAM_SKIP_AS_UNKNOWN, "<s> at ? ? </s>"));
}

static void tokens_tell_their_text_and_their_match(void)
{
    spillgram_score score;
    const spillgram_token *tokens;
    CHECK(!spillgram_score_text(session, "See you Zebra", 13, 0, &score, &tokens));
    CHECK(score.tokens == 4 && strcmp(tokens[3].text, "</s>") == 0);
    CHECK(strcmp(tokens[1].text, "you") == 0 && tokens[1].ngram_length == 3 &&
          !tokens[1].is_unknown);
    CHECK(strcmp(tokens[2].text, "zebra") == 0 && tokens[2].ngram_length == 1 &&
          tokens[2].is_unknown);
}

/* Its lengths put the text's end on both sides of the end of the session's queue. */
static void a_long_sentence_loses_no_context(void)
{
    struct buffer text = {0};
    buffer_put(&text, text_of("<s>"));
    for (unsigned words = 2; words < 2100; words += 2) {
        buffer_put(&text, text_of(" see you"));
        if (words > 2030 && words < 2060)
            CHECK(scores_as(buffer_text(&text).bytes + 4, SPILLGRAM_NO_END, text.bytes));
    }
    free(text.bytes);
}

static void *score_many(void *scores)
{
    enum {
        COUNT = 900
    };
    const char *samples[] = {"see you in london", "", "you in zebra. At 10"}, *texts[COUNT];
    size_t lengths[COUNT];
    spillgram_score all[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        lengths[i] = strlen(texts[i] = samples[i % 3]);
    spillgram_session *own;
    bool is_sound = !spillgram_session_create(model, &own) &&
                    !spillgram_score_texts(own, texts, lengths, COUNT,
                                           SPILLGRAM_NO_START | SPILLGRAM_NO_END, all);
    for (size_t i = 3; is_sound && i < COUNT; i++)
        is_sound = is_same(all[i], all[i - 3]);
    if (is_sound)
        memcpy(scores, all, 3 * sizeof *all);
    spillgram_session_free(own);
    return NULL;
}

static void threads_share_a_model_and_texts_share_no_context(void)
{
    pthread_t threads[4];
    spillgram_score scores[4][3] = {0};
    for (size_t i = 0; i < 4; i++)
        CHECK(!pthread_create(&threads[i], NULL, score_many, scores[i]));
    for (size_t i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        CHECK(is_same(scores[i][0], stepped("see you in london")) && scores[i][1].tokens == 0);
        CHECK(is_same(scores[i][2], stepped("you in zebra </s> <s> at <skip>")));
    }
}

static const char *best(const char *typed, uint32_t flags)
{
    const spillgram_suggestion *suggestions;
    size_t count;
    CHECK(!spillgram_suggest(session, typed, strlen(typed), flags, SIZE_MAX, &suggestions, &count));
    return count ? suggestions[0].spelling : "";
}

static void suggestions_follow_the_sentence_and_the_prefix(void)
{
    CHECK(strcmp(best("", 0), "see") == 0);
    CHECK(strcmp(best("I was at home. ", SPILLGRAM_COMPLETE), "see") == 0);
    CHECK(strcmp(best("See", 0), "you") == 0);
    CHECK(strcmp(best("See", SPILLGRAM_COMPLETE), "see") == 0);
    CHECK(strcmp(best("see you in ", SPILLGRAM_COMPLETE), "London") == 0);
    CHECK(strcmp(best("ask É", SPILLGRAM_COMPLETE), "Élodie") == 0);
    CHECK(strcmp(best("zz", SPILLGRAM_COMPLETE), "") == 0);
}

static void an_offensive_word_is_known_and_never_suggested(void)
{
    CHECK(spillgram_find_word(model, "darn", 4) != SPILLGRAM_NO_WORD);
    CHECK(strcmp(best("the dar", SPILLGRAM_COMPLETE), "dark") == 0);
    CHECK(strcmp(best("the darn", SPILLGRAM_COMPLETE), "") == 0);
    CHECK(spillgram_is_barred(model, text_of("darn")) &&
          spillgram_is_barred(model, text_of("heck")));
    CHECK(!spillgram_is_barred(model, text_of("dark")) &&
          !spillgram_is_barred(model, text_of("zebra")));
}

static void a_fast_pack_refuses_to_suggest(void)
{
    const spillgram_suggestion *suggestions;
    size_t count;
    CHECK(spillgram_suggest(session, "", 0, 0, 3, &suggestions, &count) == SPILLGRAM_ONLY_SCORES);
}

static spillgram_status status_of(const char *bytes, size_t length)
{
    spillgram_model *opened;
    spillgram_status status = spillgram_open_memory(bytes, length, &opened);
    CHECK(!status == !!opened);
    spillgram_close(opened);
    return status;
}

static void every_cut_and_every_changed_byte_is_refused(void)
{
    size_t length;
    char *pack = read_whole_file(FIXTURES "small.sgm", &length);
    for (size_t at = 0; at < length; at++) {
        CHECK(status_of(pack, at) == (at < 8 ? SPILLGRAM_NOT_A_PACK : SPILLGRAM_DAMAGED));
        ((uint8_t *)pack)[at] ^= (uint8_t)(2 << at % 7);
        CHECK(status_of(pack, length) == (at < 8    ? SPILLGRAM_NOT_A_PACK
                                          : at < 12 ? SPILLGRAM_TOO_NEW
                                                    : SPILLGRAM_DAMAGED));
        ((uint8_t *)pack)[at] ^= (uint8_t)(2 << at % 7);
    }
    CHECK(status_of(pack, length + 1) == SPILLGRAM_DAMAGED);
    CHECK(status_of(memmove(pack + 1, pack, length), length) == SPILLGRAM_OK);
    free(pack);
}

static void a_path_that_is_no_pack_gives_its_cause(void)
{
    spillgram_model *opened;
    CHECK(spillgram_open(FIXTURES "absent", &opened) == SPILLGRAM_CANNOT_READ && errno == ENOENT);
    CHECK(spillgram_open(FIXTURES, &opened) == SPILLGRAM_CANNOT_READ && errno == EISDIR);
    CHECK(spillgram_open(FIXTURES "model.arpa", &opened) == SPILLGRAM_NOT_A_PACK && !opened);
}

static void open_fixture(const char *path)
{
    spillgram_session_free(session);
    spillgram_close(model);
    if (spillgram_open(path, &model) || spillgram_session_create(model, &session))
        fail("cannot open %s; run this from the project's root", path);
}

static void run_scoring_tests(void)
{
    RUN(a_text_scores_as_its_words_do);
    RUN(tokens_tell_their_text_and_their_match);
    RUN(a_long_sentence_loses_no_context);
    RUN(threads_share_a_model_and_texts_share_no_context);
}

int main(void)
{
    open_fixture(FIXTURES "fast.sgm");
    run_scoring_tests();
    RUN(a_fast_pack_refuses_to_suggest);
    open_fixture(FIXTURES "small.sgm");
    run_scoring_tests();
    RUN(suggestions_follow_the_sentence_and_the_prefix);
    RUN(an_offensive_word_is_known_and_never_suggested);
    RUN(every_cut_and_every_changed_byte_is_refused);
    RUN(a_path_that_is_no_pack_gives_its_cause);
    return check_status();
}
