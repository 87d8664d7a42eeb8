#include "runner/execute/task_events.h"

#include "common/files.h"
#include "common/job/records.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LINE_BYTES = 1000, /* Slurm passes on lines of up to 1024 bytes whole */
    RESULT_BYTES_A_LINE = 400,
};

/* A result is one record: these, then the size and the hash of each output. */
enum {
    FIELD_STATUS,
    FIELD_CPU,
    FIELD_MEMORY,
    FIELD_STARTED,
    FIELD_ENDED,
    FIELD_SENT,
    FIELD_RECEIVED,
    FIELD_OUTPUT,
    FIELD_MESSAGES,
    FIELD_PROBLEM,
    FIELD_COUNT,
};

static const char HEX_DIGITS[] = "0123456789abcdef";

void task_event_print(const char *record, const char *format, ...)
{
    char event[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(event, sizeof event, format, arguments);
    va_end(arguments);
    char *line = format_string("%s %s\n", record, event);
    if (!write_fully(STDOUT_FILENO, line, strlen(line)))
        _exit(STATUS_FAILED);
    free(line);
}

static uint64_t microseconds(double seconds)
{
    return (uint64_t)(seconds * 1e6);
}

void task_result_print(const char *record, const struct task_result *result)
{
    const struct program_result *program = &result->program;
    const uint64_t numbers[FIELD_OUTPUT] = {
        (uint64_t)program->status,   microseconds(program->cpu_seconds),
        program->peak_memory_bytes,  microseconds(result->started),
        microseconds(result->ended), result->sent_bytes,
        result->received_bytes};
    const char *texts[] = {program->output, program->messages, result->problem};
    struct buffer writer = {0};
    record_begin(&writer, FIELD_COUNT + 2 * result->output_count);
    for (size_t i = 0; i < LENGTH_OF(numbers); i++)
        record_put_number(&writer, numbers[i]);
    for (size_t i = 0; i < LENGTH_OF(texts); i++)
        records_put(&writer, texts[i] ? texts[i] : "");
    for (size_t i = 0; i < result->output_count; i++) {
        record_put_number(&writer, result->outputs[i].size_bytes);
        record_put_number(&writer, result->outputs[i].hash);
    }
    for (size_t at = 0; at < writer.length;) {
        char hex[2 * RESULT_BYTES_A_LINE + 1] = "";
        for (char *digit = hex; digit < hex + sizeof hex - 1 && at < writer.length; at++) {
            *digit++ = HEX_DIGITS[(unsigned char)writer.bytes[at] >> 4];
            *digit++ = HEX_DIGITS[writer.bytes[at] & 15];
        }
        task_event_print(record, "result %s", hex);
    }
    free(writer.bytes);
}

void task_result_collect(struct buffer *collected, const char *hex)
{
    for (; hex[0] && hex[1]; hex += 2)
        buffer_put_byte(collected, (char)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16));
}

static double seconds_in(const char *field)
{
    return (double)record_number(field) * 1e-6;
}

bool task_result_parse(struct buffer *collected, struct task_result *result)
{
    struct text text = buffer_text(collected);
    struct record_reader reader = record_reader_open(text.bytes, text.length);
    if (!record_reader_next(&reader) || reader.word_count < FIELD_COUNT) {
        free(reader.words);
        return false;
    }
    const char **fields = reader.words;
    *result = (struct task_result){
        .program = {(uint8_t)record_number(fields[FIELD_STATUS]), seconds_in(fields[FIELD_CPU]),
                    record_number(fields[FIELD_MEMORY]), format_string("%s", fields[FIELD_OUTPUT]),
                    format_string("%s", fields[FIELD_MESSAGES])},
        .problem = *fields[FIELD_PROBLEM] ? format_string("%s", fields[FIELD_PROBLEM]) : NULL,
        .started = seconds_in(fields[FIELD_STARTED]),
        .ended = seconds_in(fields[FIELD_ENDED]),
        .sent_bytes = record_number(fields[FIELD_SENT]),
        .received_bytes = record_number(fields[FIELD_RECEIVED]),
        .output_count = (reader.word_count - FIELD_COUNT) / 2,
    };
    result->outputs = allocate(result->output_count, sizeof *result->outputs);
    for (size_t i = 0; i < result->output_count; i++)
        result->outputs[i] = (struct content){record_number(fields[FIELD_COUNT + 2 * i]),
                                              record_number(fields[FIELD_COUNT + 2 * i + 1])};
    free(reader.words);
    return true;
}

void task_result_free(struct task_result *result)
{
    program_result_free(&result->program);
    free(result->problem);
    free(result->outputs);
}
