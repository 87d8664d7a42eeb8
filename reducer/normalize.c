#include "reducer/normalize.h"

#include "common/memory.h"
#include "common/model/order_names.h"
#include "common/model/shard_totals.h"
#include "common/model/totals.h"
#include "common/task_report.h"
#include "reducer/zipf.h"

#include <stdlib.h>

/* Returns false where `mkn` had to fall back. */
static bool choose_discounts(const struct normalize_settings *settings,
                             const struct count_histogram *histogram, struct discounts *discounts)
{
    if (settings->smoothing == SMOOTHING_MKN)
        return spillgram_discounts_estimate(histogram, discounts);
    *discounts = spillgram_discounts_fixed(settings->discount);
    return true;
}

static void set_discounts(const struct normalize_settings *settings, const struct shard_totals *sum,
                          struct totals_summary *summary)
{
    json_t *listed = json_array();
    for (unsigned order = 1; order <= settings->order; order++) {
        const struct count_histogram *histograms = sum->histograms[order];
        struct discounts *discounts = summary->discounts[order];
        bool adjusted =
            choose_discounts(settings, &histograms[ADJUSTED_COUNTS], &discounts[ADJUSTED_COUNTS]);
        bool raw = order == 1 ||
                   choose_discounts(settings, &histograms[RAW_COUNTS], &discounts[RAW_COUNTS]) ||
                   settings->order > MAX_TABLE_ORDER;
        if (!adjusted || !raw)
            task_report_add_warning(
                "the text is too small or too repetitive to estimate the discounts of "
                "order %u%s; using the fallback discounts 0.5, 1 and 1.5",
                order, adjusted ? " in its JSON table, if that is written" : "");
        const double *by_count = discounts[ADJUSTED_COUNTS].by_count;
        json_array_append_new(listed, json_pack("[fff]", by_count[1], by_count[2], by_count[3]));
    }
    task_report_set("discounts", listed);
}

static void count_grams(const struct shard_totals *sum, const struct vocabulary *vocabulary,
                        struct totals_summary *summary)
{
    for (word_id word = 1; word <= vocabulary->size; word++)
        summary->grams[1] += vocabulary_count(vocabulary, word) > 0;
    for (unsigned order = MIN_ORDER; order <= summary->order; order++) {
        summary->singletons[order] = sum->histograms[order][RAW_COUNTS].grams[1];
        for (unsigned count = 1; count <= HISTOGRAM_COUNTS + 1; count++)
            summary->grams[order] += sum->histograms[order][RAW_COUNTS].grams[count];
    }
    for (unsigned order = 1; order <= summary->order; order++)
        task_report_add_total(order_name(order), summary->grams[order]);
}

void normalize(const struct normalize_settings *settings)
{
    struct vocabulary vocabulary = vocabulary_open(settings->vocabulary_path);
    struct shard_totals sum = {.continuations = allocate(vocabulary.size + 1, sizeof(uint32_t)),
                               .word_count = vocabulary.size};
    for (size_t shard = 0; shard < settings->shards.count; shard++)
        shard_totals_add_file(&sum, settings->shards.items[shard]);

    struct follower_tally unigrams = {0};
    for (word_id word = 1; word <= vocabulary.size; word++) {
        follower_tally_add(&unigrams, sum.continuations[word]);
        count_histogram_add(&sum.histograms[1][ADJUSTED_COUNTS], sum.continuations[word]);
    }
    struct totals_summary summary = {.order = settings->order, .smoothing = settings->smoothing};
    count_grams(&sum, &vocabulary, &summary);
    set_discounts(settings, &sum, &summary);
    summary.unigram_weights = context_weights_of(&unigrams, &summary.discounts[1][ADJUSTED_COUNTS]);
    totals_write(settings->totals_path, &summary, sum.continuations, &vocabulary);
    task_report_set("zipf", zipf_curve(&vocabulary));
    free(sum.continuations);
    vocabulary_close(&vocabulary);
}
