#include "query/dialogue.h"

#include "common/memory.h"
#include "common/task_report.h"
#include "common/utf8.h"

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
    for (size_t i = 0; i < dialogue->operands.count; i++) {
        buffer_put(&dialogue->line, text_of(i > 0 ? " " : ""));
        buffer_put(&dialogue->line, text_of(dialogue->operands.items[i]));
    }
}

/* A line is answered at its CR, without waiting to see whether an LF follows. */
static bool read_line(struct dialogue *dialogue)
{
    int byte = getchar_unlocked();
    if (byte == '\n' && dialogue->follows_cr)
        byte = getchar_unlocked();
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = getchar_unlocked())
        buffer_put_byte(&dialogue->line, (char)byte);
    if (ferror(stdin))
        fail_errno("cannot read standard input");
    dialogue->follows_cr = byte == '\r';
    struct text line = buffer_text(&dialogue->line);
    /* Lines of UTF-16 would get answers, but to other questions than the user asked. */
    if (dialogue->question_count == 0 && memchr(line.bytes, '\0', line.length) &&
        utf8_objection(line))
        fail("standard input is not UTF-8 text: %s; convert it with iconv", utf8_objection(line));
    return byte != EOF || line.length > 0;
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

    dialogue->line.length = 0;
    if (dialogue_reads_stdin(dialogue) ? !read_line(dialogue) : dialogue->question_count > 0)
        return false;
    if (!dialogue_reads_stdin(dialogue))
        join_operands(dialogue);
    dialogue->question = without_line_end_or_bom(buffer_text(&dialogue->line));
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
    free(dialogue->line.bytes);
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
