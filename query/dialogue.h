/* How predict, prob and mnemonic get their questions and frame their answers. */
#ifndef QUERY_DIALOGUE_H
#define QUERY_DIALOGUE_H

#include "common/buffer.h"
#include "common/options.h"
#include "query/model.h"

#include <jansson.h>

#define JSON_OPTION(flag)                                                                          \
    {                                                                                              \
        "--json", OPTION_FLAG, &(flag), OPTIONAL, "answer with one line of JSON"                   \
    }

struct dialogue {
    struct model *model;
    bool json;
    struct text question; /* without its line end or a BOM */

    struct string_list operands;
    char *input;
    size_t input_length, input_used;
    struct buffer line;
    uint64_t question_count;
    bool follows_cr, has_warned, has_rejected;
};

/* The operands, joined by spaces, are the one question. Without any, each line of stdin is one. */
struct dialogue dialogue_open(struct model_request request, struct string_list operands, bool json);
/* Ends the last answer, trims the model's cache, and gets the next question. Answers are flushed
 * before it waits for one. */
bool dialogue_next(struct dialogue *dialogue);
/* Warns of the first question that is not valid UTF-8. */
void dialogue_check_encoding(struct dialogue *dialogue);
/* Tells the user something about this question, on stderr. */
void dialogue_note(const struct dialogue *dialogue, const char *format, ...) PRINTF_LIKE(2);
/* Returns the exit status, which is a failure if `has_rejected` was set. */
int dialogue_close(struct dialogue *dialogue);

static inline bool dialogue_reads_stdin(const struct dialogue *dialogue)
{
    return dialogue->operands.count == 0;
}

json_t *answer_string(struct text text);
/* Prints a value as one line, and releases it. */
void answer_print_json(json_t *answer);
void answer_print_text(struct text text);

#endif
