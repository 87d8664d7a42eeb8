#include "query/model.h"

#include "common/fail.h"
#include "common/text/tokenizer.h"
#include "query/directory/directory.h"
#include "query/pack_model.h"
#include "query/perplexity.h"

#include <errno.h>
#include <sys/stat.h>

static bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, suffix) == 0;
}

static void check_tokenizer(const struct model *model, const char *name)
{
    const struct text_settings named = text_settings_named(name);
    char own[TEXT_SETTINGS_BYTES];
    if (named.kind != model->text.kind)
        fail_usage("--tokenizer is for ARPA files; %s reads text by the rules that built it (%s)",
                   model->path, spillgram_text_settings_format(&model->text, own));
}

struct model *model_open(const struct model_request *request)
{
    const char *path = request->path;
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT)
            fail_errno("cannot read %s", path);
        fail("'%s' does not exist, so it holds no finished model; give --model the --out-dir of a "
             "run, a pack or an ARPA file",
             path);
    }
    struct model *model = S_ISDIR(status.st_mode)   ? directory_open(request)
                          : S_ISREG(status.st_mode) ? pack_model_open(request)
                                                    : NULL;
    if (!model && (has_suffix(path, ".json") || has_suffix(path, ".sqlite")))
        fail("%s is only a part of a model; give --model the directory that holds it", path);
    if (!model)
        return pack_model_from_arpa(request);
    if (request->tokenizer)
        check_tokenizer(model, request->tokenizer);
    return model;
}

void model_close(struct model *model)
{
    cache_free(model->cache);
    model->calls->close(model);
}

static float lexicon_log10(const void *lexicon, struct text text, bool after_start)
{
    struct model *model = (struct model *)lexicon;
    const word_id word = model->calls->find(model, text);
    if (word == model->unknown)
        return -INFINITY;
    const struct context before = after_start ? context_at_start(model) : (struct context){0};
    return (float)probability_log10(model->calls->probability(model, &before, model->order, word));
}

void model_finish_opening(struct model *model)
{
    model->unknown = model->calls->find(model, token_marker_text(TOKEN_UNKNOWN));
    model->start = model->calls->find(model, token_marker_text(TOKEN_START));
    model->end = model->calls->find(model, token_marker_text(TOKEN_END));
    model->skip = model->calls->find(model, token_marker_text(TOKEN_SKIP));
    spillgram_text_reader_init(&model->reader, &model->text,
                               &(struct text_lexicon){lexicon_log10, model});
}

void model_read(struct model *model, struct text text, enum text_mode mode)
{
    model->token_count = model->next_token = 0;
    spillgram_text_reader_start(&model->reader, text, mode);
}

struct text model_read_completing(struct model *model, struct text text)
{
    model->token_count = model->next_token = 0;
    return spillgram_text_reader_start_completing(&model->reader, text);
}

const struct text_token *model_next_token(struct model *model)
{
    if (model->next_token == model->token_count) {
        model->token_count = spillgram_text_reader_next(&model->reader);
        model->next_token = 0;
    }
    return model->token_count ? &model->reader.tokens[model->next_token++] : NULL;
}

word_id model_token_word(struct model *model, const struct text_token *token)
{
    switch (token->marker) {
    case TOKEN_END:
        return model->end;
    case TOKEN_SKIP:
        return model->skip;
    default:
        return model->calls->find(model, token->word);
    }
}
