#include "lib/query/history_mix.h"

/* Evidence with the weight W gets the share `most` * W / (W + `half`). */
struct trust {
    double most, half;
};

static const struct trust TRUST_IN_WORDS = {0.1, 2000};
static const struct trust TRUST_AFTER[RECENT_CONTEXT_WORDS] = {{0.25, 400}, {0.3, 200}};

/* Takes the evidence's share from all that is in the mixture so far, and returns it per weight. */
static double make_room(struct recent_mixture *mixture, struct trust trust, uint64_t weight)
{
    const double per_weight = trust.most / ((double)weight + trust.half);
    const double kept = 1 - per_weight * (double)weight;
    mixture->of_model *= kept;
    mixture->per_weight *= kept;
    for (size_t i = 0; i < RECENT_CONTEXT_WORDS; i++)
        mixture->per_weight_after[i] *= kept;
    return per_weight;
}

static const struct recent_word *context_word(const struct recent_words *recent, struct text text)
{
    const bool is_start = text_equal(text, token_marker_text(TOKEN_START));
    return spillgram_recent_find(recent, is_start ? token_marker_text(TOKEN_END) : text);
}

static struct recent_word *note_follower(struct recent_mixture *mixture, uint32_t slot)
{
    struct recent_word *word = &mixture->recent->words[slot];
    if (word->context_number != mixture->recent->context_count) {
        word->context_number = mixture->recent->context_count;
        memset(word->weight_after, 0, sizeof word->weight_after);
        mixture->followers[mixture->follower_count++] = slot;
    }
    return word;
}

static void weigh_followers(struct recent_mixture *mixture, const struct recent_word *last,
                            const struct recent_word *second_last,
                            uint64_t totals[RECENT_CONTEXT_WORDS])
{
    const struct recent_words *recent = mixture->recent;
    const uint64_t start = recent_start(recent);
    uint64_t at = last->latest;
    for (size_t example = 0; example < RECENT_MAX_EXAMPLES; example++) {
        if (at + 1 < recent->end) {
            const uint32_t weight = spillgram_recent_weight_at(recent->end - at - 2);
            struct recent_word *word = note_follower(mixture, recent_at(recent, at + 1)->slot);
            const bool matches_both =
                at > start && &recent->words[recent_at(recent, at - 1)->slot] == second_last;
            for (size_t i = 0; i <= matches_both; i++) {
                word->weight_after[i] += weight;
                totals[i] += weight;
            }
        }
        const uint32_t distance = recent_at(recent, at)->distance;
        if (distance == 0 || distance > at - start)
            return;
        at -= distance;
    }
}

void spillgram_recent_mix(struct recent_words *recent,
                          const struct text before[RECENT_CONTEXT_WORDS],
                          struct recent_mixture *mixture)
{
    *mixture = (struct recent_mixture){.recent = recent, .of_model = 1};
    recent->context_count++;
    uint64_t totals[RECENT_CONTEXT_WORDS] = {0};
    const struct recent_word *last = context_word(recent, before[0]);
    if (last)
        weigh_followers(mixture, last, context_word(recent, before[1]), totals);
    mixture->per_weight = make_room(mixture, TRUST_IN_WORDS, recent->total_weight);
    for (size_t i = 0; i < RECENT_CONTEXT_WORDS; i++)
        mixture->per_weight_after[i] = make_room(mixture, TRUST_AFTER[i], totals[i]);
}

static double learned_part(const struct recent_mixture *mixture, const struct recent_word *word)
{
    const struct recent_words *recent = mixture->recent;
    double part = mixture->per_weight * recent->weights[word - recent->words];
    if (word->context_number == recent->context_count)
        for (size_t i = 0; i < RECENT_CONTEXT_WORDS; i++)
            part += mixture->per_weight_after[i] * word->weight_after[i];
    return part;
}

double spillgram_recent_probability(const struct recent_mixture *mixture, struct text text,
                                    double of_model)
{
    const struct recent_word *word = spillgram_recent_find(mixture->recent, text);
    if (!word)
        return mixture->of_model * of_model;
    return (word->id == RECENT_NO_ID ? 0 : mixture->of_model * of_model) +
           learned_part(mixture, word);
}

struct search {
    const struct recent_mixture *mixture;
    const struct recent_opinion *opinion;
    struct ranking *ranking;
    double ceiling; /* the most that a word outside the model's list gets from the model */
};

static void offer_models_list(const struct search *search)
{
    const struct recent_opinion *opinion = search->opinion;
    const struct recent_words *recent = search->mixture->recent;
    for (size_t i = 0; i < opinion->count; i++) {
        const struct ranked_word *best = &opinion->best[i];
        double probability = search->mixture->of_model * best->probability;
        struct recent_word *word =
            spillgram_recent_find(recent, opinion->text(opinion->source, best->word));
        if (word) {
            word->ranking_number = recent->ranking_count;
            probability += learned_part(search->mixture, word);
        }
        ranking_offer(search->ranking, best->word, probability);
    }
}

static void offer_typed(const struct search *search, uint32_t slot)
{
    const struct recent_words *recent = search->mixture->recent;
    struct recent_word *word = &recent->words[slot];
    if (!word->may_suggest || word->ranking_number == recent->ranking_count)
        return;
    word->ranking_number = recent->ranking_count;
    const double learned = learned_part(search->mixture, word);
    if (word->id == RECENT_NO_ID) {
        if (learned >= search->ranking->cutoff)
            ranking_offer(search->ranking,
                          RECENT_NEW_WORD |
                              (word_id)spillgram_recent_place_of(recent, recent_text(word)),
                          learned);
    } else if (search->ceiling + learned >= search->ranking->cutoff) {
        const double of_model = search->opinion->probability(search->opinion->source, word->id);
        ranking_offer(search->ranking, word->id, search->mixture->of_model * of_model + learned);
    }
}

static bool starts_with(const struct recent_word *word, struct text prefix)
{
    return word->length >= prefix.length && memcmp(word->bytes, prefix.bytes, prefix.length) == 0;
}

static size_t place_after(const struct recent_words *recent, struct text prefix, size_t low)
{
    for (size_t high = recent->word_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (starts_with(&recent->words[recent->sorted[middle]], prefix))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void spillgram_recent_rank(const struct recent_mixture *mixture, struct text prefix,
                           const struct recent_opinion *opinion, struct ranking *ranking)
{
    struct recent_words *recent = mixture->recent;
    recent->ranking_count++;
    const struct search search = {
        mixture, opinion, ranking,
        opinion->count ? mixture->of_model * opinion->best[opinion->count - 1].probability : 0};
    offer_models_list(&search);
    for (size_t i = 0; i < mixture->follower_count; i++)
        if (starts_with(&recent->words[mixture->followers[i]], prefix))
            offer_typed(&search, mixture->followers[i]);

    const size_t first = spillgram_recent_place_of(recent, prefix);
    for (size_t place = first, end = place_after(recent, prefix, first); place < end; place++) {
        const uint32_t slot = recent->sorted[place];
        if (search.ceiling + mixture->per_weight * recent->weights[slot] >= ranking->cutoff)
            offer_typed(&search, slot);
    }
    ranking_settle(ranking);
}
