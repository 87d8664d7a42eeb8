#include "query/pack_model.h"

#include "common/memory.h"
#include "common/pack/status.h"
#include "lib/model/listing.h"
#include "query/arpa_pack.h"

#include <math.h>
#include <stdlib.h>

enum {
    DEFAULT_TOP = 10, /* as for a directory that was built with the default --max-followers */
};

/* The library's ids start at 0, and so are one below the queries'. */
struct pack_model {
    struct model model;
    spillgram_model *pack;
    void *bytes; /* of a pack in memory */
    bool is_twin;
    size_t cache_bytes;
    spillgram_session *session; /* made on first use */

    /* The last context that was asked about, and the state after it. */
    struct context context;
    spillgram_state state;

    spillgram_prediction *predictions;
    struct ranked_word *list;
    size_t prediction_capacity, list_capacity;
};

static struct pack_model *pack_of(struct model *model)
{
    return (struct pack_model *)model;
}

static word_id find(struct model *model, struct text word)
{
    spillgram_word found = spillgram_find_word(pack_of(model)->pack, word.bytes, word.length);
    return found == SPILLGRAM_NO_WORD ? model->unknown : found + 1;
}

static const struct word_entry *entry(struct model *model, word_id word)
{
    const struct cache_key key = {{word}};
    struct word_entry *entry = cache_find(model->cache, &key);
    if (entry)
        return entry;
    const spillgram_model *pack = pack_of(model)->pack;
    const size_t length = spillgram_word_text(pack, word - 1, NULL, 0);
    const size_t usual_length = spillgram_word_spelling(pack, word - 1, NULL, 0);
    entry = cache_add(model->cache, &key, sizeof *entry + length + usual_length + 2);
    char *text = (char *)(entry + 1), *usual = text + length + 1;
    spillgram_word_text(pack, word - 1, text, length + 1);
    spillgram_word_spelling(pack, word - 1, usual, usual_length + 1);
    *entry = (struct word_entry){{text, length}, {usual, usual_length}, 0};
    return entry;
}

static bool is_barred(struct model *model, struct text word, word_id id)
{
    const spillgram_model *pack = pack_of(model)->pack;
    return id == model->unknown ? spillgram_is_barred(pack, word)
                                : !spillgram_is_suggestible(pack, id - 1);
}

static const spillgram_state *state_after(struct model *model, const struct context *before,
                                          unsigned order)
{
    struct pack_model *self = pack_of(model);
    const struct context context = context_cut(*before, order - 1);
    if (memcmp(&context, &self->context, sizeof context) != 0) {
        self->context = context;
        spillgram_start_fragment(self->pack, &self->state);
        for (unsigned i = context.length; i-- > 0;) {
            if (context.words[i] == model->start)
                spillgram_start_sentence(self->pack, &self->state);
            else
                spillgram_step(self->pack, &self->state, context.words[i] - 1, &self->state, NULL);
        }
    }
    return &self->state;
}

static double probability(struct model *model, const struct context *before, unsigned order,
                          word_id word)
{
    spillgram_state after;
    return exp10(spillgram_step(pack_of(model)->pack, state_after(model, before, order), word - 1,
                                &after, NULL));
}

static struct context held_context(struct model *model, const struct context *before)
{
    return context_cut(*before, state_after(model, before, model->order)->length);
}

static struct suggestion_list suggest(struct model *model, const struct context *before,
                                      struct text prefix, size_t top)
{
    struct pack_model *self = pack_of(model);
    top = min_u64(top, model->last_word);
    self->predictions =
        grow_array(self->predictions, &self->prediction_capacity, top, sizeof *self->predictions);
    self->list = grow_array(self->list, &self->list_capacity, top, sizeof *self->list);
    size_t count;
    pack_check_status(model->path,
                      spillgram_predict(self->pack, state_after(model, before, model->order),
                                        prefix.bytes, prefix.length, top, self->predictions,
                                        &count));
    for (size_t i = 0; i < count; i++)
        self->list[i] =
            (struct ranked_word){exp10(self->predictions[i].log10), self->predictions[i].word + 1};
    return (struct suggestion_list){held_context(model, before), self->list, count};
}

static void lengthen(struct model *model, const struct context *held, struct step *steps,
                     size_t count)
{
    const spillgram_state *state = state_after(model, held, model->order);
    for (struct step *step = steps; step < steps + count; step++) {
        spillgram_state after;
        uint32_t matched;
        step->probability =
            exp10(spillgram_step(pack_of(model)->pack, state, step->word - 1, &after, &matched));
        step->may_be_context = step->is_seen = matched > held->length;
    }
}

static void score_texts(struct model *model, const char *const *texts, const size_t *lengths,
                        size_t count, spillgram_score *scores)
{
    struct pack_model *self = pack_of(model);
    if (!self->session)
        pack_check_status(model->path, spillgram_session_create(self->pack, &self->session));
    pack_check_status(model->path, spillgram_score_texts(self->session, texts, lengths, count,
                                                         SPILLGRAM_SKIP_AS_UNKNOWN, scores));
}

static void close_pack(struct model *model)
{
    struct pack_model *self = pack_of(model);
    spillgram_session_free(self->session);
    if (!self->is_twin)
        spillgram_close(self->pack);
    free(self->bytes);
    free(self->predictions);
    free(self->list);
    free(self);
}

static struct pack_model *wrap(spillgram_model *pack, const char *path, size_t cache_bytes);

static struct model *open_twin(struct model *model)
{
    struct pack_model *twin = wrap(pack_of(model)->pack, model->path, pack_of(model)->cache_bytes);
    twin->is_twin = true;
    return &twin->model;
}

static const struct model_calls CALLS = {.find = find,
                                         .entry = entry,
                                         .is_barred = is_barred,
                                         .probability = probability,
                                         .suggest = suggest,
                                         .held_context = held_context,
                                         .lengthen = lengthen,
                                         .score_texts = score_texts,
                                         .open_twin = open_twin,
                                         .close = close_pack};

static struct pack_model *wrap(spillgram_model *pack, const char *path, size_t cache_bytes)
{
    struct pack_model *self = allocate(1, sizeof *self);
    self->pack = pack;
    self->cache_bytes = cache_bytes;
    self->model = (struct model){.calls = &CALLS,
                                 .path = path,
                                 .order = spillgram_order(pack),
                                 .last_word = spillgram_ngram_count(pack, 1),
                                 .text = *spillgram_model_text_settings(pack),
                                 .default_top = DEFAULT_TOP,
                                 .most_shown = spillgram_can_suggest(pack) ? SIZE_MAX : 0,
                                 .usual_case = spillgram_shows_spellings(pack),
                                 .shows_unigrams = true,
                                 .cache = cache_create(cache_bytes)};
    model_finish_opening(&self->model);
    return self;
}

struct model *pack_model_open(const struct model_request *request)
{
    spillgram_model *pack;
    spillgram_status status = spillgram_open(request->path, &pack);
    if (status == SPILLGRAM_NOT_A_PACK)
        return NULL;
    pack_check_status(request->path, status);
    return &wrap(pack, request->path, request->cache_bytes)->model;
}

struct model *pack_model_from_arpa(const struct model_request *request,
                                   const struct text_settings *text)
{
    const struct buffer built = arpa_pack_build(request->path, text, !request->tokenizer);
    spillgram_model *pack;
    pack_check_status(request->path, spillgram_open_memory(built.bytes, built.length, &pack));
    struct pack_model *self = wrap(pack, request->path, request->cache_bytes);
    self->bytes = built.bytes;
    return &self->model;
}
