/* Scoring in the `fast` layout. An n-gram's hash is that of its suffix, extended by its first word.
 * Its value is its probability's code, and above that its back-off's, or 0 if it is no context. A
 * state holds the back-offs of its contexts, the shortest first. */
#include "lib/query/scorers.h"

ALWAYS_INLINE const uint8_t *unigram_at(const spillgram_model *model, spillgram_word word)
{
    return model->levels[0].values.bytes + (size_t)word * model->levels[0].table.value_bytes;
}

ALWAYS_INLINE float probability_of(const struct level *level, uint32_t value)
{
    return scale_value(&level->probability, (uint32_t)lowest_bits(value, level->probability.bits));
}

ALWAYS_INLINE uint32_t backoff_code(const struct level *level, uint32_t value)
{
    return (uint32_t)lowest_bits(value >> level->probability.bits, level->backoff.bits);
}

/* States are read and written one field at a time: a wide load would wait for the narrow stores
 * before it, and keep the CPU from starting on the next word while this one's bucket is fetched. */
float spillgram_hashed_step(const spillgram_model *model, const spillgram_state *before,
                            spillgram_word word, spillgram_state *after, uint32_t *ngram_length)
{
    const unsigned context_count = (unsigned)min_u64(before->length, model->order - 1);
    struct {
        uint64_t hash;
        spillgram_word first_word;
        float backoff_before;
    } ngrams[SPILLGRAM_MAX_ORDER];
    ngrams[0].hash = hash_extend(0, word);
    ngrams[0].first_word = word;
    for (unsigned i = 1; i <= context_count; i++) {
        ngrams[i].first_word = before->words[i - 1];
        ngrams[i].backoff_before = load_float(&before->internal[i - 1]);
        ngrams[i].hash = hash_extend(ngrams[i - 1].hash, ngrams[i].first_word);
        __builtin_prefetch(hash_bucket(&model->levels[i].table, ngrams[i].hash));
    }
    *after = (spillgram_state){0};
    const struct level *level = model->levels;
    uint32_t value = load_u32(unigram_at(model, word));
    unsigned length = 1, kept = 0;
    for (;; length++, level++) {
        uint32_t code = backoff_code(level, value);
        if (code) {
            float backoff = scale_value(&level->backoff, code);
            after->words[kept] = ngrams[kept].first_word;
            after->internal[kept++] = load_u32(&backoff);
        }
        if (length > context_count ||
            !hash_table_find(&level[1].table, ngrams[length].hash, &value))
            break;
    }
    after->length = kept;
    float backoff = 0;
    for (unsigned i = length; i <= context_count; i++)
        backoff += ngrams[i].backoff_before;
    *ngram_length = length;
    return probability_of(level, value) + backoff;
}

/* The first two are by the words' positions in the block. */
struct hashed_pass {
    uint64_t hashes[BLOCK_WORDS]; /* of the longest n-gram tried that ends here */
    uint32_t values[BLOCK_WORDS]; /* of the longest found */
    unsigned live_count;
    uint16_t live[BLOCK_WORDS + 1];
};

/* From where n-grams of this order end to where longer ones may: after a context, and at a word
 * that matched in this order too. Every context's back-off is added, and a match undoes that. */
ALWAYS_INLINE void choose_ngrams(const struct level *level, unsigned order,
                                 struct word_block *block, struct hashed_pass *pass)
{
    unsigned count = 0;
    for (unsigned turn = 0; turn < pass->live_count; turn++) {
        uint16_t at = pass->live[turn];
        pass->live[count] = (uint16_t)(at + 1);
        count += (backoff_code(level, pass->values[at]) != 0) & block->continues[at + 1];
    }
    pass->live_count = 0;
    for (unsigned turn = 0; turn < count; turn++) {
        uint16_t at = pass->live[turn];
        block->log10s[at] +=
            scale_value(&level->backoff, backoff_code(level, pass->values[at - 1]));
        pass->live[pass->live_count] = at;
        pass->live_count += block->lengths[at] == order;
    }
}

/* Those that find a full bucket try the next in another round, once it has been prefetched. */
ALWAYS_INLINE void look_up_ngrams(struct hash_table table, unsigned order, struct word_block *block,
                                  struct hashed_pass *pass)
{
    uint16_t waiting[BLOCK_WORDS];
    unsigned waiting_count = pass->live_count, found_count = 0;
    for (unsigned turn = 0; turn < waiting_count; turn++) {
        uint16_t at = waiting[turn] = pass->live[turn];
        pass->hashes[at] = hash_extend(pass->hashes[at], block->words[at - order]);
        if (turn < PREFETCH_TURNS)
            __builtin_prefetch(hash_bucket(&table, pass->hashes[at]));
    }
    for (unsigned round = 0; waiting_count && round < BUCKET_REACH; round++) {
        unsigned count = waiting_count;
        waiting_count = 0;
        for (unsigned turn = 0; turn < count; turn++) {
            uint16_t at = waiting[turn];
            if (!round && turn + PREFETCH_TURNS < count)
                __builtin_prefetch(
                    hash_bucket(&table, pass->hashes[waiting[turn + PREFETCH_TURNS]]));
            const uint8_t *bucket = hash_bucket(&table, pass->hashes[at]) + round * BUCKET_BYTES;
            unsigned matches =
                bucket_matches(bucket, table.slots, hash_fingerprint(pass->hashes[at]));
            uint32_t if_found = 0u - (matches != 0);
            unsigned goes_on = !matches & bucket_is_full(&table, bucket);
            __builtin_prefetch(bucket + goes_on * BUCKET_BYTES);
            pass->values[at] ^=
                (pass->values[at] ^ bucket_value(&table, bucket, matches)) & if_found;
            store_u32(&block->log10s[at], load_u32(&block->log10s[at]) & ~if_found);
            block->lengths[at] = (uint8_t)(block->lengths[at] - if_found);
            pass->live[found_count] = at;
            found_count -= if_found;
            waiting[waiting_count] = at;
            waiting_count += goes_on;
        }
    }
    pass->live_count = found_count;
}

void spillgram_hashed_score_block(const spillgram_model *model, struct word_block *block)
{
    struct hashed_pass pass = {.live_count = block->count};
    for (uint16_t at = 0; at < block->count; at++) {
        pass.hashes[at] = hash_extend(0, block->words[at]);
        pass.values[at] = load_u32(unigram_at(model, block->words[at]));
        pass.live[at] = at;
        block->lengths[at] = 1;
        block->log10s[at] = 0;
    }
    for (unsigned order = 1; order < model->order && pass.live_count; order++) {
        choose_ngrams(&model->levels[order - 1], order, block, &pass);
        look_up_ngrams(model->levels[order].table, order, block, &pass);
    }
    for (unsigned at = 0; at < block->count; at++)
        block->log10s[at] +=
            probability_of(&model->levels[block->lengths[at] - 1], pass.values[at]);
}
