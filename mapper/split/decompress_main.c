#include "common/input/formats/layout.h"
#include "common/input/long_buffer.h"
#include "common/output_file.h"
#include "common/progress.h"

static void write_copy(const struct slice *input, struct input_settings settings, const char *path)
{
    if (input_format_chosen(&settings, input->name) != FORMAT_PARQUET)
        settings.format = "text";
    struct input_reader *reader = input_open_slice(input, &settings);
    struct output_file *output = output_file_create(path);
    for (struct text bytes; (bytes = input_next_bytes(reader)).length > 0;) {
        output_file_write(output, bytes.bytes, bytes.length);
        progress_report(input_leave_behind(reader, 0), input->length);
    }
    output_file_commit(output);
    input_close(reader);
}

int main(int argc, char **argv)
{
    static struct slice_list inputs;
    static struct string_list outputs;
    struct input_settings settings = {.memory_bytes = 1 << 30, .threads = 1};
    const struct option_spec options[] = {
        {"--slice PATH NAME 0 LENGTH", OPTION_SLICE, &inputs, REQUIRED, "a whole file; repeats"},
        {"--output FILE...", OPTION_LIST, &outputs, REQUIRED, "a plain copy for each"},
        INPUT_OPTIONS(settings),
        {"--memory SIZE", OPTION_SIZE, &settings.memory_bytes, OPTIONAL, "for a decompressor (1G)"},
        {"--threads N", OPTION_NUMBER, &settings.threads, OPTIONAL, "for xz and Parquet (1)"},
    };
    const struct command_spec command = {
        .usage = "decompress --slice PATH NAME 0 LENGTH... --output FILE... [OPTION...]",
        .summary = "Makes plain UTF-8 copies of files, which can be cut into chunks. Parquet\n"
                   "becomes CSV; any other format stays as it is.",
        .example = "decompress --slice book.gz book.gz 0 4096 --encoding latin1 --output book.txt",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    if (inputs.count != outputs.count)
        fail_usage("each --slice needs one --output");
    /* The rest of the program. */
    settings.memory_bytes = max_u64(settings.memory_bytes, 8 << 20) - (4 << 20);
    long_buffer_set_directory(".");
    for (size_t i = 0; i < inputs.count; i++)
        write_copy(&inputs.items[i], settings, outputs.items[i]);
}
