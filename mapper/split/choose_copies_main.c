#include "common/output_file.h"
#include "mapper/split/texts.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    COUNTING_BYTES = 12 << 20 /* what counting takes at the least, about */
};

/* One task reads a compressed file from start to end. That is best unless the file would leave
 * half of the workers idle, or its decompressor would leave little memory for counting. */
static bool needs_copy(const struct job_text *text, uint64_t total_bytes, uint64_t workers,
                       uint64_t memory_bytes)
{
    uint64_t most_bytes = workers > 3 ? total_bytes / workers * 2 : total_bytes / 3 * 2;
    return text->plain_bytes > most_bytes ||
           2 * text->memory_needed + COUNTING_BYTES > memory_bytes;
}

int main(int argc, char **argv)
{
    static struct string_list paths;
    const char *output_path = NULL;
    uint64_t workers = 1, memory_bytes = 1 << 30;
    bool all = false;
    struct input_settings settings = {0};
    const struct option_spec options[] = {
        {"--output FILE", OPTION_TEXT, &output_path, REQUIRED, "lines of NUMBER BYTES PLAIN_BYTES"},
        INPUT_OPTIONS(settings),
        {"--all", OPTION_FLAG, &all, OPTIONAL, "the job can read only plain files"},
        {"--workers N", OPTION_NUMBER, &workers, OPTIONAL, "that will read the texts (1)"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "of each of them (1G)"},
    };
    const struct command_spec command = {
        .usage = "choose-copies --output FILE [OPTION...] [TEXT...]",
        .summary = "Lists the texts that need a plain copy before they are cut into chunks.\n"
                   "Without TEXT, their paths and names are on stdin, each ended by a NUL.",
        .example = "choose-copies --output copies --workers 8 corpus/*.gz",
        COMMAND_OPTIONS(options),
        .operands = &paths,
    };
    options_parse(&command, argc, argv);
    struct job_texts texts = job_texts_survey(paths, &settings);
    struct output_file *output = output_file_create(output_path);
    for (size_t i = 0; i < texts.count; i++) {
        const struct job_text *text = &texts.items[i];
        if (!text->memory_needed ||
            !(all || needs_copy(text, texts.plain_bytes, workers, memory_bytes)))
            continue;
        char *line =
            format_string("%zu %" PRIu64 " %" PRIu64 "\n", i, text->file.length, text->plain_bytes);
        output_file_write(output, line, strlen(line));
        free(line);
    }
    output_file_commit(output);
    free(texts.items);
}
