#include "query/dialogue.h"

#include "common/memory.h"
#include "common/task_report.h"
#include "common/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    CACHE_BYTES = 16 << 20,
    INPUT_BYTES = 64 << 10,
};

struct dialogue dialogue_open(struct model_request request, struct string_list operands, bool json)
{
    request.cache_bytes = CACHE_BYTES;
    return (struct dialogue){.model = model_open(&request),
                             .json = json,
                             .operands = operands,
                             .input = allocate(INPUT_BYTES, 1)};
}

static void join_operands(struct dialogue *dialogue)
{
    for (size_t i = 0; i < dialogue->operands.count; i++) {
        buffer_put(&dialogue->line, text_of(i > 0 ? " " : ""));
        buffer_put(&dialogue->line, text_of(dialogue->operands.items[i]));
    }
}

/* stdio would not tell when it is about to wait. */
static int next_byte(struct dialogue *dialogue)
{
    if (dialogue->input_used == dialogue->input_length) {
        finish_stdout();
        ssize_t length = TEMP_FAILURE_RETRY(read(STDIN_FILENO, dialogue->input, INPUT_BYTES));
        if (length < 0)
            fail_errno("cannot read standard input");
        if (length == 0)
            return EOF;
        dialogue->input_length = (size_t)length;
        dialogue->input_used = 0;
    }
    return (unsigned char)dialogue->input[dialogue->input_used++];
}

/* A line is answered at its CR, without waiting to see whether an LF follows. */
static bool read_line(struct dialogue *dialogue)
{
    int byte = next_byte(dialogue);
    if (byte == '\n' && dialogue->follows_cr)
        byte = next_byte(dialogue);
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = next_byte(dialogue))
        buffer_put_byte(&dialogue->line, (char)byte);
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

void dialogue_check_encoding(struct dialogue *dialogue)
{
    if (dialogue->has_warned || utf8_count_invalid(dialogue->question) == 0)
        return;
    dialogue_note(dialogue, "warning: words that are not valid UTF-8 count as <skip>; convert the "
                            "text with iconv");
    dialogue->has_warned = true;
}

void dialogue_note(const struct dialogue *dialogue, const char *format, ...)
{
    finish_stdout();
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
    finish_stdout();
    free(dialogue->input);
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
