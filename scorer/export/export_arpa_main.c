#include "scorer/background_writer.h"
#include "scorer/excluded_words.h"
#include "scorer/export/arpa.h"
#include "scorer/export/gzip_writer.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    static struct merged_model_flags flags;
    static struct string_list backoffs;
    const char *path = NULL, *excluded_path = NULL;
    bool gzip = false, with_second_core = false;
    const struct option_spec options[] = {
        MERGED_MODEL_OPTIONS(flags),
        {"--backoffs FILE...", OPTION_LIST, &backoffs, REQUIRED, "from backoffs, order 1 first"},
        {"--excluded FILE", OPTION_TEXT, &excluded_path, OPTIONAL, "from find-excluded"},
        {"--gzip", OPTION_FLAG, &gzip, OPTIONAL, "compress it"},
        {"--second-core", OPTION_FLAG, &with_second_core, OPTIONAL,
         "write it in a thread of its own"},
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "the ARPA file"},
    };
    const struct command_spec command = {
        .usage = "export-arpa --vocabulary FILE --totals FILE --shards PREFIX... --backoffs "
                 "FILE... --output FILE",
        .summary = "Writes the model in the ARPA format.",
        .example = "export-arpa --vocabulary vocabulary --totals totals --shards shards/0 "
                   "--backoffs backoffs.1 backoffs.2 --output model.arpa",
        .options = options,
        .option_count = LENGTH_OF(options)};
    options_parse(&command, argc, argv);
    struct merged_model model;
    merged_model_open(&model, &flags);
    if (backoffs.count != model.order - 1)
        fail_usage("--backoffs needs %u files for this model", model.order - 1);
    uint64_t *excluded =
        excluded_path ? excluded_words_read(excluded_path, &model.vocabulary) : NULL;
    struct text_writer out = gzip               ? gzip_writer_create(path)
                             : with_second_core ? background_writer_create(path)
                                                : text_writer_create(path);
    arpa_write(&out, &model, backoffs.items, excluded);
    text_writer_commit(&out);
    free(excluded);
    merged_model_close(&model);
    return 0;
}
