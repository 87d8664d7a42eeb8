/* Packs of random models answer as a naive reading of those models does. */
#include "common/files.h"
#include "common/pack/writer.h"
#include "lib/model/listing.h"
#include "lib/model/model.h"
#include "lib/model/xxh64.h"
#include "tests/unit/check.h"
#include "tests/unit/random_model.h"

#include <xxhash.h>

static char *directory, *prefix;

/* From a model with nothing in it to one whose lists need samples and whose sorts spill. */
static const struct model_recipe recipes[] = {
    {.seed = 1, .order = 1, .word_count = 0, .distinct_values = 5},
    {.seed = 2, .order = 3, .word_count = 1, .distinct_values = 5},
    {.seed = 3, .order = 1, .word_count = 300, .text_length = 300, .distinct_values = 9},
    {.seed = 4, .order = 2, .word_count = 13, .text_length = 900, .distinct_values = 3},
    {.seed = 5, .order = 10, .word_count = 60, .text_length = 1500, .distinct_values = 900},
    {.seed = 6,
     .order = 5,
     .word_count = 700,
     .text_length = 6000,
     .least_count = 3,
     .distinct_values = 12},
    {.seed = 7, .order = 3, .word_count = 4000, .text_length = 30000, .distinct_values = 3000},
};

struct trial {
    struct random_model naive;
    struct description description;
    struct buffer bytes;
    spillgram_model *model;
    float tolerance;
    size_t listed;
};

static struct pack_resources resources(size_t memory_bytes)
{
    return (struct pack_resources){memory_bytes, prefix};
}

static void open_pack(struct trial *trial, struct pack_shape shape)
{
    spillgram_close(trial->model);
    free(trial->bytes.bytes);
    trial->bytes = pack_in_memory(&trial->description, &shape, resources(8 << 20));
    if (!CHECK(!spillgram_open_memory(trial->bytes.bytes, trial->bytes.length, &trial->model)))
        exit(EXIT_FAILURE);
}

/* The rounded numbers become the naive model's, which must then give the very same answers. */
static void adopt_listed(void *user, const struct listed_ngram *listed)
{
    struct trial *trial = user;
    spillgram_word backwards[SPILLGRAM_MAX_ORDER];
    for (unsigned i = 0; i < listed->order; i++)
        backwards[i] = listed->words[listed->order - 1 - i];
    struct naive_ngram *ngram = naive_find(&trial->naive, backwards, listed->order);
    trial->listed++;
    if (!CHECK(ngram && ngram->is_context == listed->is_context))
        return;
    CHECK(fabsf(ngram->log10 - listed->log10) <= trial->tolerance);
    CHECK(!ngram->is_context ||
          fabsf(ngram->backoff_log10 - listed->backoff_log10) <= trial->tolerance);
    ngram->log10 = listed->log10;
    ngram->backoff_log10 = listed->backoff_log10;
}

static void check_listing(struct trial *trial, float tolerance)
{
    trial->tolerance = tolerance;
    trial->listed = 0;
    CHECK(spillgram_list_ngrams(trial->model, adopt_listed, trial) == SPILLGRAM_OK);
    CHECK(trial->listed == trial->naive.ngram_count);
}

static void check_prefix(const struct trial *trial, const char *start, size_t length)
{
    uint32_t count, expected = 0, below = 0;
    spillgram_word first = spillgram_find_prefix(trial->model, start, length, &count);
    for (uint32_t i = 0; i < trial->naive.word_count; i++) {
        expected += strncmp(trial->naive.words[i].text, start, length) == 0;
        below += strncmp(trial->naive.words[i].text, start, length) < 0;
    }
    CHECK(count == expected && first == below);
}

static void check_words(const struct trial *trial)
{
    const spillgram_model *model = trial->model;
    for (uint32_t id = 0; id < trial->naive.word_count; id++) {
        const struct naive_word *word = &trial->naive.words[id];
        size_t length = strlen(word->text);
        char text[160], cut[4];
        CHECK(spillgram_find_word(model, word->text, length) == id);
        CHECK(spillgram_is_suggestible(model, id) == !word->is_barred);
        CHECK(spillgram_word_spelling(model, id, text, sizeof text) == strlen(word->spelling));
        CHECK(strcmp(text, word->spelling) == 0);
        CHECK(spillgram_word_spelling(model, id, cut, sizeof cut) == strlen(word->spelling));
        CHECK(strlen(cut) < sizeof cut && strncmp(cut, word->spelling, sizeof cut - 1) == 0);
        CHECK(spillgram_word_text(model, id, text, sizeof text) == length);
        CHECK(strcmp(text, word->text) == 0);
        text[length] = 'q';
        CHECK(spillgram_find_word(model, text, length + 1) == SPILLGRAM_NO_WORD);
        if (id % (trial->naive.word_count / 60 + 1) == 0)
            check_prefix(trial, text, 1 + id % (length + 1));
    }
}

static int compare_predictions(const void *a, const void *b)
{
    const spillgram_prediction *one = a, *other = b;
    if (one->log10 != other->log10)
        return one->log10 > other->log10 ? -1 : 1;
    return one->word < other->word ? -1 : 1;
}

/* `backwards[0]` is free, and the context follows it. */
static void check_predictions(const struct trial *trial, const spillgram_state *state,
                              spillgram_word *backwards, unsigned length, uint64_t *random)
{
    const struct random_model *naive = &trial->naive;
    const char *start = naive->words[random_below(random, naive->word_count)].text;
    size_t typed = min_u64(random_below(random, 3), strlen(start)), count = 0, found;
    spillgram_prediction *expected = allocate(2 * naive->word_count, sizeof *expected);
    spillgram_prediction *actual = expected + naive->word_count;
    unsigned matched;
    for (*backwards = 0; *backwards < naive->word_count; ++*backwards)
        if (!naive->words[*backwards].is_barred &&
            !strncmp(naive->words[*backwards].text, start, typed))
            expected[count++] =
                (spillgram_prediction){*backwards, naive_score(naive, backwards, length, &matched)};
    qsort(expected, count, sizeof *expected, compare_predictions);
    const size_t tops[] = {1, 3, 40, SIZE_MAX};
    for (size_t i = 0; i < LENGTH_OF(tops); i++) {
        CHECK(!spillgram_predict(trial->model, state, start, typed, tops[i], actual, &found));
        CHECK(found == min_u64(tops[i], count) &&
              !memcmp(actual, expected, found * sizeof *actual));
    }
    free(expected);
}

/* Mostly the model's own text, so that long n-grams match. */
static void make_question(const struct random_model *naive, spillgram_word *words, size_t count,
                          uint64_t *random)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t chance = random_below(random, 100);
        words[i] = chance == 0   ? SPILLGRAM_BREAK
                   : chance == 1 ? SPILLGRAM_NO_WORD
                   : chance < 10 || i >= naive->recipe.text_length
                       ? random_below(random, naive->word_count)
                       : naive->text[i];
    }
}

static void check_scores(const struct trial *trial, float tolerance)
{
    enum {
        COUNT = 1100
    };
    const struct random_model *naive = &trial->naive;
    uint64_t random = naive->recipe.seed;
    spillgram_word words[COUNT], backwards[SPILLGRAM_MAX_ORDER + 1] = {0};
    float log10s[COUNT];
    uint8_t lengths[COUNT];
    make_question(naive, words, COUNT, &random);
    spillgram_score_words(trial->model, words, COUNT, log10s, lengths);
    spillgram_state state = {0};
    for (unsigned i = 0, known = 0, matched = 1; i < COUNT; i++) {
        memmove(backwards + 1, backwards, SPILLGRAM_MAX_ORDER * sizeof *backwards);
        if (spillgram_can_suggest(trial->model) && i % (4 + naive->word_count / 40) == 0)
            check_predictions(trial, &state, backwards, known + 1, &random);
        backwards[0] = words[i] == SPILLGRAM_NO_WORD ? naive->unknown : words[i];
        known = words[i] == SPILLGRAM_BREAK ? 0 : words[i] == naive->start ? 1 : known + 1;
        uint32_t length;
        float log10 = spillgram_step(trial->model, &state, words[i], &state, &length);
        CHECK(log10 == log10s[i] && length == lengths[i]);
        if (words[i] == SPILLGRAM_BREAK || words[i] == naive->start) {
            CHECK(log10 == 0);
        } else {
            CHECK(fabsf(log10 - naive_score(naive, backwards, known, &matched)) <= tolerance);
            CHECK(length == matched);
        }
        unsigned context = 0;
        for (struct naive_ngram *ngram; context < known; context++)
            if (!(ngram = naive_find(naive, backwards, context + 1)) || !ngram->is_context)
                break;
        CHECK(state.length == context && !memcmp(state.words, backwards, context * sizeof *words));
    }
}

static void check_size_and_memory(const struct trial *trial, struct pack_shape shape)
{
    CHECK(pack_size(&trial->description, &shape, resources(1 << 20)) == trial->bytes.length);
    struct buffer cramped = pack_in_memory(&trial->description, &shape, resources(1));
    CHECK(
        text_equal(buffer_text(&cramped), (struct text){trial->bytes.bytes, trial->bytes.length}));
    free(cramped.bytes);
}

static void try_fast(struct trial *trial)
{
    struct pack_shape shape = {.layout = PACK_FAST, .probability_bits = 16, .backoff_bits = 16};
    open_pack(trial, shape);
    check_words(trial);
    check_scores(trial, 0.00012f * (float)trial->naive.recipe.order);
    check_size_and_memory(trial, shape);
    /* These have values of 1, 2 and 3 bytes, and lose nothing of a few distinct ones. */
    for (unsigned bits = 4; bits <= 12 && trial->naive.recipe.distinct_values < 16; bits += 4) {
        open_pack(trial, (struct pack_shape){
                             .layout = PACK_FAST, .probability_bits = bits, .backoff_bits = bits});
        check_scores(trial, 0.0006f);
    }
}

static void try_small(struct trial *trial)
{
    struct pack_shape shape = {.probability_bits = PACK_EXACT_BITS,
                               .backoff_bits = PACK_EXACT_BITS};
    open_pack(trial, shape);
    check_listing(trial, 1e-6f);
    check_scores(trial, 0);
    trial->model->uses_bmi2 = false;
    check_scores(trial, 0);
    shape = (struct pack_shape){.probability_bits = 7, .backoff_bits = 6};
    open_pack(trial, shape);
    check_words(trial);
    check_listing(trial, trial->naive.recipe.distinct_values < 64 ? 0.00012f : 0.08f);
    check_scores(trial, 0);
    check_size_and_memory(trial, shape);
}

static void packs_answer_as_their_models_do(void)
{
    for (size_t i = 0; i < LENGTH_OF(recipes); i++) {
        struct trial trial = {.naive = random_model_create(recipes[i])};
        trial.description = random_model_describe(&trial.naive, prefix);
        try_fast(&trial);
        try_small(&trial);
        spillgram_close(trial.model);
        free(trial.bytes.bytes);
        description_close(&trial.description);
        random_model_free(&trial.naive);
    }
}

static void the_checksum_is_xxh64(void)
{
    uint8_t bytes[200];
    uint64_t random = 1;
    for (size_t length = 0; length < sizeof bytes; bytes[length++] = (uint8_t)random_next(&random))
        CHECK(spillgram_xxh64(bytes, length) == XXH64(bytes, length, 0));
}

static void a_bucket_is_searched_alike_with_and_without_vectors(void)
{
    uint64_t random = 2;
    for (unsigned round = 0; round < 1000; round++) {
        uint8_t bucket[BUCKET_BYTES];
        for (unsigned at = 0; at < BUCKET_BYTES; at += 4)
            store_u32(bucket + at, random_below(&random, 3) << 15);
        unsigned slots = hash_table_for(2, 0, 1 + round % 4).slots;
        CHECK(bucket_matches(bucket, slots, 1 << 15) ==
              bucket_matches_plain(bucket, slots, 1 << 15));
    }
}

int main(void)
{
    directory = format_string("%s/pack_test.XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(directory))
        fail_errno("cannot make %s", directory);
    prefix = format_string("%s/model", directory);
    setenv("SPILLGRAM_DISPOSABLE", "1", 1);
    RUN(the_checksum_is_xxh64);
    RUN(a_bucket_is_searched_alike_with_and_without_vectors);
    RUN(packs_answer_as_their_models_do);
    remove_tree(directory);
    return check_status();
}
