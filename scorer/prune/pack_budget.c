#include "scorer/prune/pack_budget.h"

#include "common/files.h"
#include "common/memory.h"
#include "common/task_report.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* While n-grams are being left out, a further bit is worth less than those that it displaces.
     */
    TIGHT_PROBABILITY_BITS = 6,
    TIGHT_BACKOFF_BITS = 4,
    /* A pack that leaves less than this part of its budget unused is as good as any. */
    CLOSE_ENOUGH = 250,
    /* After so many trials the search halves its range, which is slower but sure. */
    MOST_INTERPOLATIONS = 8,
};

static const double USUAL_BYTES_PER_NGRAM[] = {[PACK_SMALL] = 2.6, [PACK_FAST] = 11.5};

struct trial {
    uint64_t ngrams, bytes;
};

struct search {
    const struct ranked_ngrams *ranked;
    struct pack_budget budget;
    struct pack_resources resources;
    struct description model; /* of the last trial */
    struct trial last;
};

static void try_cut(struct search *search, uint64_t ngrams)
{
    const char *prefix = search->resources.scratch_prefix;
    if (search->last.ngrams)
        description_close(&search->model);
    estimate_pruned_model(search->ranked, ngrams, prefix);
    search->model = description_open(prefix);
    search->last =
        (struct trial){ngrams, pack_size(&search->model, &search->budget.shape, search->resources)};
}

static void remove_model(struct search *search)
{
    for (unsigned order = MIN_ORDER; order <= search->model.settings.order; order++) {
        char *path = format_string("%s.%u.0", search->model.prefix, order);
        remove_file(path);
        free(path);
    }
    remove_file(search->model.words_path);
    remove_file(search->model.head_path);
    description_close(&search->model);
}

static _Noreturn void refuse_size(struct search *search)
{
    const struct ranked_ngrams *ranked = search->ranked;
    remove_model(search);
    fail("--pack-size %" PRIu64 " is too small for %s; the least that would do is %" PRIu64,
         search->budget.bytes,
         ranked->least_count > MARKER_COUNT ? "the words of this vocabulary" : "any model",
         search->last.bytes);
}

/* Where the line through two trials reaches that size, or nothing if it does not rise. */
static double interpolate(struct trial a, struct trial b, double bytes)
{
    const double slope =
        ((double)b.bytes - (double)a.bytes) / ((double)b.ngrams - (double)a.ngrams);
    return slope > 0 ? (double)b.ngrams + (bytes - (double)b.bytes) / slope : 0;
}

/* Ends with the best cut from `least` to `most` as the last trial. */
static void find_cut(struct search *search, uint64_t least, uint64_t most)
{
    const uint64_t limit = search->budget.bytes, slack = limit / CLOSE_ENOUGH;
    const double aim = (double)limit - (double)slack / 2;
    uint64_t best = 0;
    double guess = aim / USUAL_BYTES_PER_NGRAM[search->budget.shape.layout];
    for (unsigned trials = 0; least <= most; trials++) {
        const struct trial before = search->last;
        if (trials >= MOST_INTERPOLATIONS || guess == 0)
            guess = (double)(least + most) / 2;
        try_cut(search, guess < (double)least  ? least
                        : guess > (double)most ? most
                                               : (uint64_t)guess);
        if (search->last.bytes > limit) {
            most = search->last.ngrams - 1;
        } else if (search->last.bytes < limit - slack) {
            best = search->last.ngrams;
            least = best + 1;
        } else {
            return;
        }
        guess = interpolate(before, search->last, aim);
    }
    if (!best)
        refuse_size(search);
    if (best != search->last.ngrams)
        try_cut(search, best);
}

static void spend_the_rest_on_bits(struct search *search)
{
    static const unsigned choices[] = {PACK_MOST_BITS, 12, 10, 8, 7};
    for (size_t i = 0; i < LENGTH_OF(choices); i++) {
        struct pack_shape shape = search->budget.shape;
        shape.probability_bits = shape.backoff_bits = choices[i];
        if (pack_size(&search->model, &shape, search->resources) <= search->budget.bytes) {
            search->budget.shape = shape;
            return;
        }
    }
}

void pack_budget_write(const struct ranked_ngrams *ranked, struct pack_budget budget,
                       const char *path)
{
    ranked_ngrams_check_budget(ranked, budget.most_ngrams);
    const uint64_t most = min_u64(budget.most_ngrams, ranked->count);
    /* Markers alone are no model. */
    const uint64_t least = min_u64(most, max_u64(ranked->least_count, MARKER_COUNT + 1));
    const bool chooses_bits = budget.chooses_bits && budget.shape.layout == PACK_SMALL;
    if (chooses_bits) {
        budget.shape.probability_bits = TIGHT_PROBABILITY_BITS;
        budget.shape.backoff_bits = TIGHT_BACKOFF_BITS;
    }
    char *prefix = format_string("%s.trial", path);
    struct search search = {
        .ranked = ranked, .budget = budget, .resources = {ranked->source->memory_bytes, prefix}};
    find_cut(&search, least, most);
    if (chooses_bits && search.last.ngrams == most)
        spend_the_rest_on_bits(&search);
    const struct pack_shape *shape = &search.budget.shape;
    const uint64_t bytes = pack_write(&search.model, shape, search.resources, path);
    task_report_set("pack", json_pack("{sIsIsIsi}", "bytes", (json_int_t)bytes, "words",
                                      (json_int_t)search.model.vocabulary.size, "ngrams",
                                      (json_int_t)search.last.ngrams, "bits",
                                      (int)shape->probability_bits));
    remove_model(&search);
    free(prefix);
}
