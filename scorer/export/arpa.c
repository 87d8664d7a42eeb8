#include "scorer/export/arpa.h"

#include "common/backoff/ngrams.h"
#include "scorer/export/arpa_lines.h"
#include "scorer/export/backoffs.h"
#include "scorer/walk/context_walk.h"

void arpa_write(struct text_writer *out, const struct description *description, size_t memory_bytes,
                const char *scratch_prefix)
{
    struct arpa_lines lines = {.out = out,
                               .vocabulary = &description->vocabulary,
                               .model_order = description->settings.order};
    uint64_t sizes[BACKOFF_MAX_ORDER + 1];
    for (unsigned order = 1; order <= lines.model_order; order++)
        sizes[order] = description_size(description, order).ngrams;
    arpa_lines_begin(&lines, sizes);
    while (arpa_lines_next_section(&lines)) {
        struct ngram_reader *reader = ngram_reader_open(description, lines.order, IN_CONTEXT_ORDER,
                                                        memory_bytes / 2, scratch_prefix);
        for (const struct backoff_ngram *ngram; (ngram = ngram_reader_next(reader));) {
            const word_id word = ngram->words[lines.order - 1];
            if (lines.order == 1)
                arpa_lines_add_unigram(&lines, word, ngram->probability, ngram->weight);
            else
                arpa_lines_add(&lines, ngram->words, word, ngram->probability, ngram->weight);
        }
        ngram_reader_close(reader);
    }
}

static void add_followers(struct arpa_lines *lines, struct context *context,
                          struct backoff_reader *backoffs)
{
    const struct vocabulary *vocabulary = lines->vocabulary;
    const bool has_backoffs = context->order < lines->model_order;
    word_id words[BACKOFF_MAX_ORDER] = {0};
    context_words(context, words);
    for (unsigned i = 0; i + 1 < context->order; i++)
        vocabulary_prefetch_word(vocabulary, words[i]);
    context_smooth(context);
    for (size_t i = 0; i < context->follower_count; i++) {
        const struct follower *follower = &context->followers[i];
        gram_key rest =
            gram_key_add_word(context->earlier_words, follower->word, vocabulary->word_bits);
        arpa_lines_add(lines, words, follower->word, follower->probability,
                       has_backoffs ? backoff_reader_take(backoffs, context->pivot, rest) : 1);
    }
}

static void add_section(struct arpa_lines *lines, const struct merged_model *model,
                        struct backoff_reader *backoffs)
{
    if (lines->order == 1) {
        for (word_id word = 1; word <= model->vocabulary.size; word++)
            arpa_lines_add_unigram(lines, word, model->totals.probabilities[word],
                                   backoff_reader_take(backoffs, word, 0));
        return;
    }
    struct context_walk walk;
    context_walk_open(&walk, model, lines->order, model->memory_bytes / 4 * 3);
    for (struct context *context; (context = context_walk_next(&walk));)
        if (context->order == lines->order)
            add_followers(lines, context, backoffs);
    context_walk_close(&walk);
}

void arpa_write_counts(struct text_writer *out, const struct merged_model *model,
                       const char *const *backoff_paths)
{
    struct arpa_lines lines = {
        .out = out, .vocabulary = &model->vocabulary, .model_order = model->order};
    uint64_t sizes[BACKOFF_MAX_ORDER + 1] = {[1] = model->vocabulary.size};
    for (unsigned order = MIN_ORDER; order <= model->order; order++)
        sizes[order] = model->totals.summary->grams[order];
    arpa_lines_begin(&lines, sizes);
    while (arpa_lines_next_section(&lines)) {
        const bool has_backoffs = lines.order < model->order;
        struct backoff_reader backoffs = {0};
        if (has_backoffs)
            backoffs = backoff_reader_open(model, lines.order, backoff_paths[lines.order - 1]);
        add_section(&lines, model, &backoffs);
        if (has_backoffs)
            backoff_reader_close(&backoffs);
    }
}
