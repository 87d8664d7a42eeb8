/* The texts that --input and --history name, read as a run reads them. */
#ifndef QUERY_CORPUS_H
#define QUERY_CORPUS_H

#include "common/input/reader.h"
#include "query/model.h"

// clang-format off
#define CORPUS_OPTIONS(inputs, settings)                                                           \
    {"--input FILE...", OPTION_LIST, &(inputs), REQUIRED,                                          \
     "text, plain or compressed; a directory; - for stdin"},                                       \
    INPUT_OPTIONS(settings)
// clang-format on

/* Walks directories, and leaves out the model's own results. */
struct string_list corpus_list_files(const struct model *model,
                                     const struct string_list *arguments);

/* Refuses a file whose first bytes are plainly not UTF-8. */
void corpus_check_start(const struct model *model, struct text start, const char *name);

struct invalid_text {
    uint64_t bytes;
    uint64_t first_line; /* counted from 1 */
};

/* The bytes that are not UTF-8, unless the model's tokenizer takes any. */
struct invalid_text corpus_find_invalid(const struct model *model, struct text text);

typedef void token_visitor(void *user, const struct text_token *token);

/* Goes through all that the arguments name, and trims the model's cache after each token. */
void corpus_visit_tokens(struct model *model, const struct string_list *arguments,
                         const struct input_settings *settings, token_visitor *visit, void *user);

#endif
