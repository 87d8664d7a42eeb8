#include "mapper/count/run_vocabulary.h"

#include "common/bit_set.h"
#include "common/grams/gram_sorter.h"
#include "common/memory.h"
#include "common/model/run_files.h"

#include <stdlib.h>

/* Both tallies of a token share one integer, so counting is one addition. */
#define ONE_OCCURRENCE ((uint64_t)1)
#define ONE_INSIDE ((uint64_t)1 << 32)

enum {
    LOOK_AHEAD = 12
};

static uint64_t *tally_tokens(struct token_span span, uint32_t token_limit)
{
    uint64_t *tallies = allocate(token_limit, sizeof *tallies);
    uint32_t previous = span.context_count ? span.tokens[span.context_count - 1] : TOKEN_BREAK;
    for (size_t i = span.context_count; i < span.count; i++) {
        __builtin_prefetch(&tallies[span.tokens[min_u64(i + 4 * LOOK_AHEAD, span.count - 1)]], 1);
        tallies[span.tokens[i]] += ONE_OCCURRENCE + (previous > TOKEN_START) * ONE_INSIDE;
        previous = span.tokens[i];
    }
    return tallies;
}

static uint64_t *find_used_tokens(struct token_span span, const uint64_t *tallies, uint32_t limit)
{
    uint64_t *used = bit_set_create(limit);
    for (size_t i = 0; i < span.context_count; i++)
        bit_set_add(used, span.tokens[i]);
    for (uint32_t token = 0; token < limit; token++)
        if (tallies[token])
            bit_set_add(used, token);
    return used;
}

/* TOKEN_UNKNOWN takes the place, and the tallies, of the words that were not chosen. */
static void merge_unknown_tokens(const struct token_words *words, uint64_t *used, uint64_t *tallies)
{
    for (uint32_t token = 0; token < words->limit; token++) {
        if (bit_set_has(used, token) && token_words_is_unknown(words, token)) {
            tallies[TOKEN_UNKNOWN] += tallies[token];
            bit_set_add(used, TOKEN_UNKNOWN);
            bit_set_remove(used, token);
        }
    }
}

/* The sort's records hold a word's prefix as the rest and its token as the count. */
static int compare_spellings(const void *a, const void *b, void *words)
{
    uint32_t first = (uint32_t)((const struct gram *)a)->count;
    uint32_t second = (uint32_t)((const struct gram *)b)->count;
    int order = text_compare(token_words_word(words, first), token_words_word(words, second));
    return order ? order
                 : text_compare(token_words_spelling(words, first),
                                token_words_spelling(words, second));
}

/* Returns the token of the record `LOOK_AHEAD` places on. */
static uint32_t prefetch_spellings(const struct token_words *words, const struct gram *records,
                                   size_t place, size_t count)
{
    const uint32_t near = (uint32_t)records[min_u64(place + LOOK_AHEAD, count - 1)].count;
    const uint32_t far = (uint32_t)records[min_u64(place + 2 * LOOK_AHEAD, count - 1)].count;
    tokenizer_prefetch_words(words->tokenizer, near, far);
    return near;
}

static const struct gram *sort_spellings(const struct token_words *words, struct gram *records,
                                         size_t count)
{
    struct gram *sorted = gram_sort(records, records + count, count, 0, 0, 64);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && sorted[end].rest == sorted[start].rest)
            prefetch_spellings(words, sorted, end++, count);
        if (end - start > 1)
            qsort_r(sorted + start, end - start, sizeof *sorted, compare_spellings, (void *)words);
    }
    return sorted;
}

struct run_vocabulary run_vocabulary_build(const struct token_words *words, struct token_span span,
                                           size_t shard_count, struct array_writer *words_file)
{
    uint32_t token_limit = words->limit;
    uint64_t *tallies = tally_tokens(span, token_limit);
    size_t records_bytes = 2 * sizeof(struct gram) * token_limit, used = 0;
    struct gram *records = pages_allocate(records_bytes);
    uint64_t *is_used = find_used_tokens(span, tallies, token_limit);
    if (words->chosen)
        merge_unknown_tokens(words, is_used, tallies);
    for (uint32_t token = TOKEN_START; token < token_limit; token++)
        if (bit_set_has(is_used, token))
            records[used++] = (struct gram){
                .rest = text_sort_prefix(token_words_word(words, token)), .count = token};
    const struct gram *sorted = sort_spellings(words, records, used);

    struct run_vocabulary vocabulary = {.token_limit = token_limit,
                                        .word_of_token = allocate(token_limit, sizeof(word_id)),
                                        .counts = allocate(used + 1, sizeof(uint32_t)),
                                        .shards = allocate(used + 1, sizeof(uint16_t))};
    struct text previous_word = text_of("");
    for (size_t i = 0; i < used; i++) {
        uint32_t token = (uint32_t)sorted[i].count;
        const uint32_t later = prefetch_spellings(words, sorted, i, used);
        __builtin_prefetch(&tallies[later]);
        __builtin_prefetch(&vocabulary.word_of_token[later], 1);
        struct run_spelling entry = {token_words_word(words, token),
                                     token_words_spelling(words, token),
                                     tallies[token] % ONE_INSIDE, tallies[token] / ONE_INSIDE};
        run_spelling_put(words_file, &entry);
        if ((i + 1) % SPELLINGS_PER_PAGE == 0 || i + 1 == used)
            array_writer_end_array(words_file);
        if (!text_equal(entry.word, previous_word))
            vocabulary.shards[++vocabulary.size] = (uint16_t)shard_of_word(entry.word, shard_count);
        vocabulary.word_of_token[token] = vocabulary.size;
        vocabulary.counts[vocabulary.size] += (uint32_t)entry.count;
        previous_word = entry.word;
    }
    array_writer_end_array(words_file);
    for (uint32_t token = TOKEN_FIRST_SPELLING; token < token_limit; token++)
        if (!bit_set_has(is_used, token))
            vocabulary.word_of_token[token] = vocabulary.word_of_token[TOKEN_UNKNOWN];
    free(is_used);
    pages_free(records, records_bytes);
    free(tallies);
    return vocabulary;
}

void run_vocabulary_free(struct run_vocabulary *vocabulary)
{
    free(vocabulary->word_of_token);
    free(vocabulary->counts);
    free(vocabulary->shards);
}
