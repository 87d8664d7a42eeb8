#include "scorer/export/pack/pack_flags.h"

int main(int argc, char **argv)
{
    const char *prefix = NULL, *path = NULL;
    uint64_t memory_bytes = 256 << 20, only_order = 0;
    static struct pack_flags flags;
    const struct option_spec options[] = {
        {"--description PREFIX", OPTION_TEXT, &prefix, REQUIRED, "the back-off model"},
        PACK_OPTIONS(flags),
        {"--only-order N", OPTION_NUMBER, &only_order, OPTIONAL, "write a part for join-pack"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "the most to use (256M)"},
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "the pack; scratch files go beside it"},
    };
    const struct command_spec command = {
        .usage = "export-pack --description PREFIX --output FILE",
        .summary = "Writes a back-off model as a pack.",
        .example = "export-pack --description work/backoff/model --bits 6 --output model.sgm",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct description description = description_open(prefix);
    struct pack_shape shape = pack_flags_settle(&flags);
    options_check_range("--only-order", only_order, 0, description.settings.order);
    shape.only_order = (unsigned)only_order;
    pack_write(&description, &shape, (struct pack_resources){memory_bytes, path}, path);
    pack_flags_free(&flags);
    description_close(&description);
    return 0;
}
