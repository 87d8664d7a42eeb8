#include "scorer/query/dialogue.h"

#include "common/facts.h"
#include "common/memory.h"
#include "mapper/text/utf8.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum {
    CACHE_BYTES = 16 << 20
};

struct dialogue dialogue_open(const char *model_directory, struct string_list operands, bool json)
{
    struct model *model = model_open(model_directory, CACHE_BYTES);
    return (struct dialogue){.model = model,
                             .json = json,
                             .operands = operands,
                             .phrases = phrase_reader_create(model->tokenizer)};
}

static void join_operands(struct dialogue *dialogue)
{
    size_t length = 0;
    for (size_t i = 0; i < dialogue->operands.count; i++) {
        struct text operand = text_of(dialogue->operands.items[i]);
        dialogue->buffer =
            grow_array(dialogue->buffer, &dialogue->capacity, length + operand.length + 1, 1);
        memset(mempcpy(dialogue->buffer + length, operand.bytes, operand.length), ' ', 1);
        length += operand.length + 1;
    }
    dialogue->question = (struct text){dialogue->buffer, length - 1};
}

static bool read_line(struct dialogue *dialogue)
{
    ssize_t length = getline(&dialogue->buffer, &dialogue->capacity, stdin);
    if (length < 0 && !feof(stdin))
        fail_errno("cannot read standard input");
    if (length < 0)
        return false;
    dialogue->question = (struct text){dialogue->buffer, (size_t)length};
    /* Lines of UTF-16 would get answers, but to other questions than the user asked. */
    if (dialogue->question_count == 0 && memchr(dialogue->buffer, '\0', (size_t)length) &&
        utf8_objection(dialogue->question))
        fail("standard input is not UTF-8 text: %s; convert it with iconv",
             utf8_objection(dialogue->question));
    return true;
}

static struct text without_line_end_or_bom(struct text line)
{
    while (line.length > 0 &&
           (line.bytes[line.length - 1] == '\n' || line.bytes[line.length - 1] == '\r'))
        line.length--;
    return utf8_without_bom(line);
}

bool dialogue_next(struct dialogue *dialogue)
{
    if (dialogue->question_count > 0 && dialogue_reads_stdin(dialogue) && !dialogue->json)
        putchar('\n');
    finish_stdout();
    cache_trim(dialogue->model->cache);

    if (dialogue_reads_stdin(dialogue) ? !read_line(dialogue) : dialogue->question_count > 0)
        return false;
    if (!dialogue_reads_stdin(dialogue))
        join_operands(dialogue);
    dialogue->question = without_line_end_or_bom(dialogue->question);
    dialogue->question_count++;
    return true;
}

struct phrase dialogue_phrase(struct dialogue *dialogue, enum phrase_ending ending)
{
    struct phrase phrase = phrase_read(dialogue->phrases, dialogue->question, ending);
    if (phrase.findings.invalid_bytes > 0 && !dialogue->has_warned) {
        dialogue_note(dialogue, "warning: words that are not valid UTF-8 count as <skip>; convert "
                                "the text with iconv");
        dialogue->has_warned = true;
    }
    return phrase;
}

void dialogue_note(const struct dialogue *dialogue, const char *format, ...)
{
    fputs("spillgram: ", stderr);
    if (dialogue_reads_stdin(dialogue))
        fprintf(stderr, "standard input, line %" PRIu64 ": ", dialogue->question_count);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

int dialogue_close(struct dialogue *dialogue)
{
    phrase_reader_free(dialogue->phrases);
    model_close(dialogue->model);
    free(dialogue->buffer);
    free(dialogue->operands.items);
    return dialogue->has_rejected ? STATUS_FAILED : EXIT_SUCCESS;
}

json_t *answer_string(struct text text)
{
    return json_string_lossy(text.bytes, text.length);
}

void answer_print_json(json_t *answer)
{
    char *line = json_dumps(answer, JSON_COMPACT | JSON_REAL_PRECISION(12));
    if (!line)
        fail("cannot write the answer as JSON");
    puts(line);
    free(line);
    json_decref(answer);
}

void answer_print_text(struct text text)
{
    fwrite(text.bytes, 1, text.length, stdout);
}
