#include "common/input/reader.h"

#include <inttypes.h>
#include <stdio.h>

static void print(struct text text)
{
    fwrite(text.bytes, 1, text.length, stdout);
}

static void print_file(struct input_reader *reader, const char *part)
{
    if (strcmp(part, "bytes") == 0) {
        for (struct text bytes; (bytes = input_next_bytes(reader)).length > 0;)
            print(bytes);
    } else if (strcmp(part, "text") == 0) {
        for (struct input_block block; input_next_text(reader, &block);)
            print(block.bytes);
    } else if (strcmp(part, "raw") == 0) {
        print(input_header(reader));
        for (struct input_record record; input_next_record(reader, &record);)
            print(record.raw);
    } else {
        for (struct input_record record; input_next_record(reader, &record);)
            printf("%" PRIu64 ":%.*s\n", record.line, (int)record.text.length, record.text.bytes);
    }
}

int main(int argc, char **argv)
{
    static struct string_list paths;
    const char *part = "text";
    struct input_settings settings = {.is_corpus = true};
    const struct option_spec options[] = {
        {"--print PART", OPTION_TEXT, &part, OPTIONAL, "bytes, text, raw or records (text)"},
        INPUT_OPTIONS(settings),
    };
    const struct command_spec command = {.usage = "read_input [OPTION...] FILE...",
                                         .summary = "Prints what the reader makes of files.",
                                         .example = "read_input --print records a.jsonl.gz",
                                         COMMAND_OPTIONS(options),
                                         .operands = &paths};
    options_parse(&command, argc, argv);
    settings.whole_rows = strcmp(part, "raw") == 0;
    for (size_t i = 0; i < paths.count; i++) {
        struct input_reader *reader = input_open(paths.items[i], &settings);
        print_file(reader, part);
        input_close(reader);
    }
    finish_stdout();
}
