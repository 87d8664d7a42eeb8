#include "query/model.h"

#include "common/fail.h"
#include "common/text/tokenizer.h"
#include "query/directory/directory.h"
#include "query/pack_model.h"
#include "query/perplexity.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>

static bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, suffix) == 0;
}

static bool asks_case(const struct model_request *request, const char *letter_case)
{
    return request->letter_case && strcmp(request->letter_case, letter_case) == 0;
}

static void take_language(const char *tag, char language[TEXT_LOCALE_BYTES])
{
    size_t length = 0;
    for (; isalpha((unsigned char)tag[length]) && length < TEXT_LOCALE_BYTES - 1; length++)
        language[length] = (char)tolower((unsigned char)tag[length]);
    language[length] = '\0';
    if (length < 2 || !strchr("-_", tag[length]))
        fail_usage("--locale must be a tag such as en or pt_BR, not '%s'", tag);
}

/* The rules that the flags leave of these. */
static struct text_settings with_flags(struct text_settings text,
                                       const struct model_request *request)
{
    if (request->tokenizer)
        text.kind = text_settings_named(request->tokenizer).kind;
    if (request->locale)
        take_language(request->locale, text.locale);
    text.keep_case |= asks_case(request, "keep") && text.kind != TOKENIZER_WHITESPACE;
    text.emoji |= request->emoji && text.kind != TOKENIZER_WHITESPACE;
    return text;
}

static struct model *open_arpa(const struct model_request *request)
{
    const struct text_settings text = with_flags(
        text_settings_named(request->tokenizer ? request->tokenizer : "whitespace"), request);
    if (text.kind == TOKENIZER_LEGACY)
        fail_usage("an ARPA file has sentence markers, so --tokenizer must be words or whitespace");
    if ((*text.locale || text.keep_case || text.emoji) &&
        (text.kind != TOKENIZER_WORDS || text.rules == TEXT_RULES_FIRST))
        fail_usage("--locale, --case keep and --emoji need --tokenizer words");
    return pack_model_from_arpa(request, &text);
}

static void check_text_flags(const struct model *model, const struct model_request *request)
{
    const struct text_settings asked = with_flags(model->text, request);
    char own[TEXT_SETTINGS_BYTES];
    if (!spillgram_text_settings_equal(&asked, &model->text))
        fail_usage(
            "--tokenizer is for ARPA files, as are --locale, --case keep and --emoji; %s reads "
            "text by the rules that built it (%s)",
            model->path, spillgram_text_settings_format(&model->text, own));
}

struct model *model_open(const struct model_request *request)
{
    const char *path = request->path;
    const bool sets_spelling = asks_case(request, "lower") || asks_case(request, "usual");
    if (request->letter_case && !sets_spelling && !asks_case(request, "keep"))
        fail_usage("--case must be lower or usual, or keep for an ARPA file, not '%s'",
                   request->letter_case);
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
    if (model)
        check_text_flags(model, request);
    else
        model = open_arpa(request);
    if (sets_spelling)
        model->usual_case = asks_case(request, "usual");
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

static float completion_log10(const void *lexicon, struct text prefix, bool after_start)
{
    struct model *model = (struct model *)lexicon;
    const struct context before = after_start ? context_at_start(model) : (struct context){0};
    const struct suggestion_list list = model->calls->suggest(model, &before, prefix, 1);
    if (list.count == 0)
        return -INFINITY;
    return (float)probability_log10(
        model->calls->probability(model, &before, model->order, list.words->word));
}

void model_finish_opening(struct model *model)
{
    model->unknown = model->calls->find(model, token_marker_text(TOKEN_UNKNOWN));
    model->start = model->calls->find(model, token_marker_text(TOKEN_START));
    model->end = model->calls->find(model, token_marker_text(TOKEN_END));
    model->skip = model->calls->find(model, token_marker_text(TOKEN_SKIP));
    spillgram_text_reader_init(&model->reader, &model->text,
                               &(struct text_lexicon){lexicon_log10, completion_log10, model});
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
