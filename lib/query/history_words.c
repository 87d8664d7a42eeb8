#include "lib/query/history_words.h"

#include <stdlib.h>

enum {
    FIRST_SLOT_COUNT = 64
};

/* A word's chance of coming again falls about as 1 / age. */
static const struct {
    uint32_t below_age, weight;
} AGES[] = {{64, 256}, {256, 96}, {1024, 24}, {4096, 5}, {UINT32_MAX, 1}};

uint32_t spillgram_recent_weight_at(uint64_t age)
{
    size_t step = 0;
    while (age >= AGES[step].below_age)
        step++;
    return AGES[step].weight;
}

bool spillgram_recent_init(struct recent_words *recent, struct recent_model model, size_t capacity)
{
    *recent = (struct recent_words){
        .model = model, .capacity = capacity, .ring = calloc(capacity, sizeof *recent->ring)};
    return recent->ring;
}

void spillgram_recent_free(struct recent_words *recent)
{
    for (size_t place = 0; place < recent->word_count; place++)
        free(recent->words[recent->sorted[place]].bytes);
    free(recent->ring);
    free(recent->words);
    free(recent->weights);
    free(recent->sorted);
}

size_t spillgram_recent_place_of(const struct recent_words *recent, struct text text)
{
    size_t low = 0;
    for (size_t high = recent->word_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (text_compare(recent_text(&recent->words[recent->sorted[middle]]), text) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct recent_word *spillgram_recent_find(const struct recent_words *recent, struct text word)
{
    size_t place = spillgram_recent_place_of(recent, word);
    if (place >= recent->word_count)
        return NULL;
    struct recent_word *found = &recent->words[recent->sorted[place]];
    return text_equal(recent_text(found), word) ? found : NULL;
}

static bool add_slots(struct recent_words *recent)
{
    /* A word comes in before the oldest goes, hence one more than the capacity. */
    size_t count =
        (size_t)min_u64(max_u64(FIRST_SLOT_COUNT, 2 * recent->slot_count), recent->capacity + 1);
    struct recent_word *words = realloc(recent->words, count * sizeof *words);
    recent->words = words ? words : recent->words;
    uint32_t *weights = realloc(recent->weights, count * sizeof *weights);
    recent->weights = weights ? weights : recent->weights;
    uint32_t *sorted = realloc(recent->sorted, count * sizeof *sorted);
    recent->sorted = sorted ? sorted : recent->sorted;
    if (!words || !weights || !sorted)
        return false;
    for (; recent->slot_count < count; recent->slot_count++)
        sorted[recent->slot_count] = (uint32_t)recent->slot_count;
    return true;
}

static bool spell(struct recent_word *word, struct text text, struct text spelling)
{
    char *bytes = calloc(text.length + spelling.length + 2, 1);
    if (!bytes)
        return false;
    memcpy(bytes, text.bytes, text.length);
    memcpy(bytes + text.length + 1, spelling.bytes, spelling.length);
    free(word->bytes);
    word->bytes = bytes;
    word->length = (uint8_t)text.length;
    word->spelling_length = (uint8_t)spelling.length;
    return true;
}

static struct recent_word *insert_word(struct recent_words *recent, struct text text,
                                       struct text spelling)
{
    struct recent_word word = {.latest = recent->end};
    if ((recent->word_count == recent->slot_count && !add_slots(recent)) ||
        !spell(&word, text, spelling.length ? spelling : text))
        return NULL;
    word.may_suggest = recent->model.look_up(recent->model.model, text, &word.id);
    for (uint32_t marker = TOKEN_START; marker < TOKEN_FIRST_SPELLING; marker++)
        word.may_suggest &= !text_equal(text, token_marker_text(marker));

    uint32_t *sorted = recent->sorted, slot = sorted[recent->word_count];
    size_t place = spillgram_recent_place_of(recent, text);
    memmove(sorted + place + 1, sorted + place, (recent->word_count++ - place) * sizeof slot);
    sorted[place] = slot;
    recent->words[slot] = word;
    recent->weights[slot] = 0;
    return &recent->words[slot];
}

static void remove_word(struct recent_words *recent, uint32_t slot)
{
    uint32_t *sorted = recent->sorted;
    size_t place = spillgram_recent_place_of(recent, recent_text(&recent->words[slot]));
    memmove(sorted + place, sorted + place + 1, (--recent->word_count - place) * sizeof slot);
    sorted[recent->word_count] = slot;
    free(recent->words[slot].bytes);
    recent->words[slot].bytes = NULL;
}

static void change_weight(struct recent_words *recent, uint32_t slot, int64_t change)
{
    recent->weights[slot] += (uint32_t)change;
    recent->total_weight += (uint64_t)change;
    if (recent->weights[slot] == 0)
        remove_word(recent, slot);
}

/* Makes every occurrence one older, which drops the oldest from a full ring. */
static void grow_older(struct recent_words *recent)
{
    for (size_t step = 0; step < LENGTH_OF(AGES); step++) {
        const uint64_t age = min_u64(AGES[step].below_age, recent->capacity);
        if (age > recent->end)
            return;
        const bool is_dropped = age == recent->capacity;
        change_weight(recent, recent_at(recent, recent->end - age)->slot,
                      (is_dropped ? 0 : (int64_t)AGES[step + 1].weight) - AGES[step].weight);
        if (is_dropped)
            return;
    }
}

bool spillgram_recent_add(struct recent_words *recent, struct text text, struct text spelling)
{
    if (text.length > RECENT_MAX_WORD_BYTES || spelling.length > RECENT_MAX_WORD_BYTES)
        text = spelling = token_marker_text(TOKEN_SKIP);
    struct recent_word *word = spillgram_recent_find(recent, text);
    if (!word && !(word = insert_word(recent, text, spelling)))
        return false;
    if (spelling.length && !text_equal(spelling, recent_spelling(word)) &&
        !spell(word, text, spelling))
        return false;

    const uint32_t slot = (uint32_t)(word - recent->words);
    change_weight(recent, slot, AGES[0].weight);
    grow_older(recent);
    *recent_at(recent, recent->end) =
        (struct recent_occurrence){slot, (uint32_t)(recent->end - word->latest)};
    word->latest = recent->end++;
    return true;
}

static bool ends_a_sentence(const struct recent_words *recent)
{
    return recent->end > 0 &&
           text_equal(recent_text(&recent->words[recent_at(recent, recent->end - 1)->slot]),
                      token_marker_text(TOKEN_END));
}

bool spillgram_recent_add_token(struct recent_words *recent, const struct text_token *token)
{
    const struct text none = text_of("");
    switch (token->marker) {
    case TOKEN_BREAK:
    case TOKEN_START:
    case TOKEN_END:
        return ends_a_sentence(recent) ||
               spillgram_recent_add(recent, token_marker_text(TOKEN_END), none);
    case TOKEN_FIRST_SPELLING:
        /* A capital at a sentence's start says nothing about the word. */
        return spillgram_recent_add(recent, token->word,
                                    ends_a_sentence(recent) ? none : token->spelling);
    default:
        return spillgram_recent_add(recent, token_marker_text(TOKEN_SKIP), none);
    }
}

bool spillgram_recent_forget(struct recent_words *recent, struct text text)
{
    const struct recent_word *forgotten = spillgram_recent_find(recent, text);
    if (!forgotten)
        return true;
    const struct text skip = token_marker_text(TOKEN_SKIP);
    struct recent_words rest;
    bool has_memory = spillgram_recent_init(&rest, recent->model, recent->capacity);
    for (uint64_t at = recent_start(recent); has_memory && at < recent->end; at++) {
        const struct recent_word *word = &recent->words[recent_at(recent, at)->slot];
        has_memory = word == forgotten
                         ? spillgram_recent_add(&rest, skip, skip)
                         : spillgram_recent_add(&rest, recent_text(word), recent_spelling(word));
    }
    spillgram_recent_free(has_memory ? recent : &rest);
    if (has_memory)
        *recent = rest;
    return has_memory;
}
