/* Learning through the library's interface. tests/query_exact_test.sh checks the formula. */
#include "common/files.h"
#include "common/pack/writer.h"
#include "lib/model/xxh64.h"
#include "tests/unit/check.h"
#include "tests/unit/random_model.h"

static struct random_model naive;
static spillgram_model *model;

static spillgram_history *history_of(const char *text, size_t max_words)
{
    spillgram_history *history;
    if (!CHECK(!spillgram_history_create(model, max_words, &history)))
        exit(EXIT_FAILURE);
    CHECK(!spillgram_history_learn(history, text, strlen(text)));
    return history;
}

/* Lines of the model's words and of new ones, for the caller to free(). */
static char *random_text(uint64_t seed, size_t length)
{
    struct buffer text = {0};
    while (length-- > 0) {
        const uint32_t pick = random_below(&seed, 1 + random_below(&seed, naive.word_count));
        buffer_put(&text, text_of(random_below(&seed, 9) ? "" : "new"));
        buffer_put(&text, text_of(*naive.words[pick].text == '<' ? "x" : naive.words[pick].text));
        buffer_put_byte(&text, random_below(&seed, 7) ? ' ' : '\n');
    }
    return (char *)buffer_text(&text).bytes;
}

/* As one string, for the caller to free(). */
static char *answer(spillgram_history *history, const char *typed, size_t top)
{
    const spillgram_suggestion *list;
    size_t count;
    CHECK(!spillgram_history_suggest(history, typed, strlen(typed), SPILLGRAM_COMPLETE, top, &list,
                                     &count));
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        char *line = format_string("[%s] %s %a\n", list[i].text, list[i].spelling, list[i].log10);
        buffer_put(&text, text_of(line));
        free(line);
    }
    return (char *)buffer_text(&text).bytes;
}

static bool suggests(spillgram_history *history, const char *word)
{
    char *all = answer(history, word, SIZE_MAX), *wanted = format_string("[%s]", word);
    const bool is_there = strstr(all, wanted);
    free(all);
    free(wanted);
    return is_there;
}

/* Whether `a`'s top `top` are the start of all that `b` suggests, for some typed texts. */
static bool answer_alike(spillgram_history *a, spillgram_history *b, size_t top)
{
    bool alike = true;
    for (uint64_t seed = 0; seed < 40; seed++) {
        char *typed = random_text(seed, 1 + seed % 3);
        typed[seed % 2 ? strlen(typed) : strlen(typed) * 2 / 3] = '\0';
        char *few = answer(a, typed, top), *all = answer(b, typed, SIZE_MAX);
        alike &= strncmp(few, all, strlen(few)) == 0 && !*few == !*all;
        free(typed);
        free(few);
        free(all);
    }
    return alike;
}

static struct buffer saved_form(const spillgram_history *history)
{
    struct buffer saved = {.length = spillgram_history_save(history, NULL, 0)};
    saved.bytes = allocate(saved.length, 1);
    CHECK(spillgram_history_save(history, saved.bytes, saved.length - 1) == saved.length);
    CHECK(!*saved.bytes);
    CHECK(spillgram_history_save(history, saved.bytes, saved.length) == saved.length);
    return saved;
}

static void an_empty_history_suggests_what_the_model_does(void)
{
    spillgram_history *history = history_of("", 0);
    spillgram_session *session;
    CHECK(!spillgram_session_create(model, &session));
    const spillgram_suggestion *own, *mixed;
    size_t own_count, mixed_count;
    CHECK(!spillgram_suggest(session, "a", 1, 0, 20, &own, &own_count));
    CHECK(!spillgram_history_suggest(history, "a", 1, 0, 20, &mixed, &mixed_count));
    CHECK(own_count == 20 && mixed_count == 20);
    for (size_t i = 0; i < mixed_count; i++)
        CHECK(own[i].word == mixed[i].word && own[i].log10 == mixed[i].log10 &&
              strcmp(own[i].spelling, mixed[i].spelling) == 0);
    spillgram_session_free(session);
    spillgram_history_free(history);
}

static void short_lists_are_exact_and_survive_saving_at_any_size(void)
{
    const size_t sizes[] = {1, 2, 63, 64, 65, 256, 1025, 4096, 5000, 0};
    char *text = random_text(1, 6000);
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        spillgram_history *history = history_of(text, sizes[i]), *whole = history_of(text, 0);
        spillgram_history *loaded = history_of("stale", sizes[i]);
        struct buffer saved = saved_form(history), saved_whole = saved_form(whole);
        CHECK(!spillgram_history_load(loaded, saved.bytes, saved.length));
        CHECK(answer_alike(history, loaded, 3));
        CHECK(!spillgram_history_load(loaded, saved_whole.bytes, saved_whole.length));
        CHECK(answer_alike(history, loaded, 70));
        free(saved.bytes);
        free(saved_whole.bytes);
        spillgram_history_free(history);
        spillgram_history_free(whole);
        spillgram_history_free(loaded);
    }
    free(text);
}

static void only_the_last_words_are_kept(void)
{
    spillgram_history *history = history_of("first second third", 3); /* </s> is one */
    CHECK(!suggests(history, "first") && suggests(history, "second"));
    char word[300];
    for (size_t length = 255; length <= 256; length++) {
        memset(word, 'w', sizeof word);
        word[length] = '\0';
        CHECK(!spillgram_history_learn(history, word, length));
        CHECK(suggests(history, word) == (length == 255));
    }
    spillgram_history_free(history);
    CHECK(spillgram_history_create(model, (1 << 20) + 1, &history) == SPILLGRAM_BAD_ARGUMENT);
}

static void a_forgotten_word_leaves_no_trace(void)
{
    spillgram_history *history = history_of("my secret word\nsecret a", 0);
    spillgram_history *never = history_of("my <skip> word\n<skip> a", 0);
    CHECK(suggests(history, "secret"));
    CHECK(!spillgram_history_forget(history, "secret", 6));
    CHECK(!spillgram_history_forget(history, "absent", 6));
    CHECK(!suggests(history, "secret") && suggests(history, "word"));
    struct buffer saved = saved_form(history), expected = saved_form(never);
    CHECK(saved.length == expected.length &&
          memcmp(saved.bytes, expected.bytes, saved.length) == 0);
    free(saved.bytes);
    free(expected.bytes);
    spillgram_history_free(history);
    spillgram_history_free(never);
}

static void barred_words_are_never_suggested(void)
{
    spillgram_history *history = history_of("excluded excluded", 0);
    CHECK(!suggests(history, "excluded"));
    for (const struct naive_word *word = naive.words; word < naive.words + naive.word_count;
         word++) {
        CHECK(!spillgram_history_learn(history, word->text, strlen(word->text)));
        CHECK(suggests(history, word->text) == (!word->is_barred && *word->text != '<'));
    }
    spillgram_history_free(history);
}

static void a_damaged_saved_form_changes_nothing(void)
{
    spillgram_history *history = history_of("kept", 0), *other = history_of("lost words", 0);
    struct buffer saved = saved_form(other);
    for (size_t at = 0; at < saved.length; at++) {
        CHECK(spillgram_history_load(history, saved.bytes, at) == SPILLGRAM_DAMAGED);
        saved.bytes[at] ^= 4;
        CHECK(spillgram_history_load(history, saved.bytes, saved.length) == SPILLGRAM_DAMAGED);
        saved.bytes[at] ^= 4;
    }
    saved.bytes[8] = 2;
    store_u64(saved.bytes + saved.length - 8, spillgram_xxh64(saved.bytes, saved.length - 8));
    CHECK(spillgram_history_load(history, saved.bytes, saved.length) == SPILLGRAM_TOO_NEW);
    CHECK(suggests(history, "kept") && !suggests(history, "lost"));
    free(saved.bytes);
    spillgram_history_free(history);
    spillgram_history_free(other);
}

/* Written out from the description in history_file.h. */
static void version_1_of_the_saved_form_loads(void)
{
    char saved[] = "SPGHIST\0\1\0\0\0\2\0\0\0\3\0\0\0"
                   "\4</s>\4</s>\7quellby\7Quellby"
                   "\0\0\0\0\1\0\0\0\0\0\0\0"
                   "checksum";
    const size_t length = sizeof saved - 1;
    store_u64(saved + length - 8, spillgram_xxh64(saved, length - 8));
    spillgram_history *history = history_of("", 0);
    CHECK(!spillgram_history_load(history, saved, length));
    char *found = answer(history, "q", 1);
    CHECK(strstr(found, "[quellby] Quellby"));
    free(found);
    spillgram_history_free(history);
}

int main(void)
{
    char *directory =
        format_string("%s/history.XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(directory))
        fail_errno("cannot make %s", directory);
    char *prefix = format_string("%s/model", directory);
    naive = random_model_create((struct model_recipe){
        .seed = 1, .order = 3, .word_count = 200, .text_length = 2000, .distinct_values = 50});
    struct description description = random_model_describe(&naive, prefix);
    const struct text excluded = text_of("excluded");
    const struct pack_shape shape = {PACK_SMALL, 8, 8, .barred_words = &excluded,
                                     .barred_count = 1};
    struct buffer pack =
        pack_in_memory(&description, &shape, (struct pack_resources){8 << 20, prefix});
    description_close(&description);
    remove_tree(directory);
    free(prefix);
    free(directory);
    if (spillgram_open_memory(pack.bytes, pack.length, &model) != SPILLGRAM_OK)
        fail("the pack does not open");

    RUN(an_empty_history_suggests_what_the_model_does);
    RUN(short_lists_are_exact_and_survive_saving_at_any_size);
    RUN(only_the_last_words_are_kept);
    RUN(a_forgotten_word_leaves_no_trace);
    RUN(barred_words_are_never_suggested);
    RUN(a_damaged_saved_form_changes_nothing);
    RUN(version_1_of_the_saved_form_loads);
    spillgram_close(model);
    free(pack.bytes);
    random_model_free(&naive);
    return check_status();
}
