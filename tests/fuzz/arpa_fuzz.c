/* Any file is refused, or gives a description that has its n-grams' prefixes and suffixes. */
#include "common/backoff/contexts.h"
#include "common/backoff/import.h"
#include "common/backoff/ngrams.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/private_directory.h"

#include <math.h>

static void import(void *path)
{
    arpa_import(&(struct import_settings){.path = path,
                                          .tokenizer = "words",
                                          .prefix = "model",
                                          .part_count = 2,
                                          .memory_bytes = 1 << 20});
}

static void check_suffixes(const struct description *model)
{
    struct backoff_walk *walk = backoff_walk_open(model, model->settings.order);
    uint64_t unseen = 0;
    for (unsigned order = 2; order <= model->settings.order; order++)
        unseen += description_size(model, order).ngrams;
    for (const struct backoff_context *context; (context = backoff_walk_next(walk));) {
        assert(context->weight >= 0 && isfinite(context->weight));
        for (size_t i = 0; i < context->follower_count; i++, unseen--) {
            const struct backoff_follower follower = context->followers[i];
            assert(follower.probability >= 0 && follower.probability <= 1);
            assert(i == 0 || context->followers[i - 1].word < follower.word);
            assert(!context->shorter || backoff_context_find(context->shorter, follower.word));
        }
    }
    assert(unseen == 0);
    backoff_walk_close(walk);
}

static void check_prefixes(const struct description *model)
{
    for (unsigned order = 1; order < model->settings.order; order++) {
        struct ngram_reader *reader = ngram_reader_open(model, order, IN_TEXT_ORDER, 0, "model");
        uint64_t contexts = 0;
        for (const struct backoff_ngram *ngram; (ngram = ngram_reader_next(reader));)
            contexts += ngram->is_context;
        assert(contexts == description_size(model, order + 1).contexts);
        ngram_reader_close(reader);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enter_private_directory();
    const int status = fuzz_catch_exit(import, (void *)fuzz_file(data, size));
    assert(status <= STATUS_FAILED);
    if (status == 0) {
        struct description model = description_open("model");
        check_suffixes(&model);
        check_prefixes(&model);
        description_close(&model);
    }
    leave_private_directory();
    return 0;
}
