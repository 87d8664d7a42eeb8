#include "common/fail.h"
#include "common/input/unpack.h"
#include "common/options.h"
#include "lib/base/bytes.h"

int main(int argc, char **argv)
{
    static struct slice_list inputs;
    static struct string_list outputs;
    struct unpack_settings settings = {.limits.memory_bytes = 1 << 30, .limits.threads = 1};
    const struct option_spec options[] = {
        {"--slice PATH NAME 0 LENGTH", OPTION_SLICE, &inputs, REQUIRED, "a whole file; repeats"},
        {"--output FILE...", OPTION_LIST, &outputs, REQUIRED, "a plain copy for each"},
        {"--encoding NAME", OPTION_TEXT, &settings.encoding, OPTIONAL, "convert from this"},
        {"--memory SIZE", OPTION_SIZE, &settings.limits.memory_bytes, OPTIONAL,
         "for xz and zstd (1G)"},
        {"--threads N", OPTION_NUMBER, &settings.limits.threads, OPTIONAL, "for xz (1)"},
    };
    const struct command_spec command = {
        .usage = "unpack --slice PATH NAME 0 LENGTH... --output FILE... [OPTION...]",
        .summary = "Makes plain UTF-8 copies of gzip, bzip2, xz, zstd or plain files.",
        .example = "unpack --slice book.gz book.gz 0 4096 --encoding latin1 --output book.txt",
        .options = options,
        .option_count = LENGTH_OF(options),
    };
    options_parse(&command, argc, argv);
    if (inputs.count != outputs.count)
        fail_usage("each --slice needs one --output");
    for (size_t i = 0; i < inputs.count; i++)
        unpack_file(&inputs.items[i], outputs.items[i], &settings);
}
