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
        const size_t part = model->shards.part;
        const size_t end = min_u64(model->borders.ends[part], model->vocabulary.size + 1);
        for (word_id word = part_first_word(&model->borders, part); word < end; word++)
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

static void begin_file(struct arpa_lines *lines, const struct merged_model *model)
{
    uint64_t sizes[BACKOFF_MAX_ORDER + 1] = {[1] = model->vocabulary.size};
    for (unsigned order = MIN_ORDER; order <= model->order; order++)
        sizes[order] = model->totals.summary->grams[order];
    arpa_lines_begin(lines, sizes);
}

void arpa_write_section(struct text_writer *out, const struct merged_model *model, unsigned order,
                        const char *const *backoff_paths, const char *scratch_prefix)
{
    const size_t part = model->shards.part, part_count = model->borders.count;
    struct arpa_lines lines = {.out = out,
                               .vocabulary = &model->vocabulary,
                               .model_order = model->order,
                               .order = part ? order : order - 1};
    if (part == 0 && order == 1)
        begin_file(&lines, model);
    if (part == 0)
        arpa_lines_next_section(&lines);
    struct backoff_reader backoffs = {0};
    if (order < model->order)
        backoffs = backoff_reader_open(model, order, backoff_paths + (order - 1) * part_count,
                                       scratch_prefix);
    add_section(&lines, model, &backoffs);
    if (order < model->order)
        backoff_reader_close(&backoffs);
    if (lines.count)
        arpa_lines_flush(&lines);
    if (part + 1 == part_count && order == model->order)
        arpa_lines_next_section(&lines);
}
