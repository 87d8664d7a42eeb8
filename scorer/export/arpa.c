#include "scorer/export/arpa.h"

#include "common/backoff/ngrams.h"
#include "scorer/export/arpa_lines.h"
#include "scorer/walk/context_walk.h"

void arpa_write(struct text_writer *out, bool second_core, const struct description *description,
                size_t memory_bytes, const char *scratch_prefix)
{
    const struct arpa_file file = {out, &description->vocabulary, description->settings.order,
                                   second_core, NULL};
    uint64_t sizes[MAX_ORDER + 1];
    for (unsigned order = 1; order <= file.model_order; order++)
        sizes[order] = description_size(description, order).ngrams;
    arpa_put_head(&file, sizes);
    for (unsigned order = 1; order <= file.model_order; order++) {
        struct ngram_reader *reader = ngram_reader_open(description, order, IN_CONTEXT_ORDER,
                                                        memory_bytes / 2, scratch_prefix);
        arpa_put_heading(&file, order);
        struct arpa_lines lines = arpa_lines_start(&file, order);
        for (const struct backoff_ngram *ngram; (ngram = ngram_reader_next(reader));) {
            const word_id word = ngram->words[order - 1];
            if (order == 1)
                arpa_lines_add_unigram(&lines, word, ngram->probability, ngram->weight);
            else
                arpa_lines_add(&lines, ngram->words, word, ngram->probability, ngram->weight);
        }
        arpa_lines_finish(&lines);
        ngram_reader_close(reader);
    }
    arpa_put_end(&file);
}

static void add_followers(struct arpa_lines *lines, struct context *context)
{
    word_id words[MAX_ORDER] = {0};
    context_words(context, words);
    context_smooth(context);
    for (size_t i = 0; i < context->follower_count; i++)
        arpa_lines_add(lines, words, context->followers[i].word, context->followers[i].probability,
                       1);
}

static void add_section(struct arpa_lines *lines, const struct merged_model *model)
{
    if (lines->order == 1) {
        const size_t part = model->shards.part;
        const size_t end = min_u64(model->borders.ends[part], model->vocabulary.size + 1);
        for (word_id word = part_first_word(&model->borders, part); word < end; word++)
            arpa_lines_add_unigram(lines, word, model->totals.probabilities[word], 1);
        return;
    }
    struct context_walk walk;
    context_walk_open(&walk, model, lines->order, model->memory_bytes / 4 * 3);
    for (struct context *context; (context = context_walk_next(&walk));)
        if (context->order == lines->order)
            add_followers(lines, context);
    context_walk_close(&walk);
}

static void put_head(const struct arpa_file *file, const struct merged_model *model)
{
    uint64_t sizes[MAX_ORDER + 1] = {[1] = model->vocabulary.size};
    for (unsigned order = MIN_ORDER; order <= model->order; order++)
        sizes[order] = model->totals.summary->grams[order];
    arpa_put_head(file, sizes);
}

void arpa_write_section(struct text_writer *out, bool second_core, const struct merged_model *model,
                        unsigned order, struct string_list backoff_paths,
                        const char *scratch_prefix)
{
    const size_t part = model->shards.part, part_count = model->borders.count;
    struct backoff_reader backoffs;
    const struct arpa_file file = {out, &model->vocabulary, model->order, second_core,
                                   order < model->order ? &backoffs : NULL};
    if (part == 0 && order == 1)
        put_head(&file, model);
    if (part == 0)
        arpa_put_heading(&file, order);
    if (file.backoffs)
        backoffs = backoff_reader_open(model, order, backoff_paths, scratch_prefix);
    struct arpa_lines lines = arpa_lines_start(&file, order);
    add_section(&lines, model);
    arpa_lines_finish(&lines);
    if (file.backoffs)
        backoff_reader_close(&backoffs);
    if (part + 1 == part_count && order == model->order)
        arpa_put_end(&file);
}
