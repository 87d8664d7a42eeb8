#include "common/options.h"
#include "common/pack/writer.h"

int main(int argc, char **argv)
{
    static struct string_list parts;
    const char *path = NULL;
    uint64_t memory_bytes = 256 << 20;
    const struct option_spec options[] = {
        {"--parts FILE...", OPTION_LIST, &parts, REQUIRED, "from export-pack, order 1 first"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "the most to use (256M)"},
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "the pack; scratch files go beside it"},
    };
    const struct command_spec command = {
        .usage = "join-pack --parts FILE... --output FILE",
        .summary = "Joins a pack whose orders were written side by side.",
        .example = "join-pack --parts pack/1 pack/2 pack/3 --output model.sgm",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    if (parts.count > SPILLGRAM_MAX_ORDER)
        fail_usage("a pack has at most %d parts", SPILLGRAM_MAX_ORDER);
    pack_join(&parts, (struct pack_resources){memory_bytes, path}, path);
    return 0;
}
