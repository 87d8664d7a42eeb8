#include "scorer/import/model_directory.h"

#include "common/grams/gram.h"
#include "common/memory.h"
#include "common/model/smoothing_names.h"

#include <stdlib.h>
#include <sys/stat.h>

struct model_json model_directory_read(const char *directory)
{
    const struct model_json model = model_json_read(directory, "a pack or an ARPA file");
    if (smoothing_named(model.smoothing) == SMOOTHING_LEGACY)
        fail("the model in %s has legacy scores, which are no probabilities; build it with "
             "--smoothing kn or mkn",
             directory);
    if (model.text.kind == TOKENIZER_LEGACY)
        fail("the model in %s has no sentence markers; build it with --tokenizer words or "
             "whitespace",
             directory);
    return model;
}

uint64_t model_directory_database_bytes(const char *directory, const struct model_json *model)
{
    char *counts = format_string("%s/counts.sqlite", directory);
    struct stat status;
    const bool found = model->order <= MAX_TABLE_ORDER && stat(counts, &status) == 0;
    free(counts);
    return found ? max_u64(1, (uint64_t)status.st_size) : 0;
}
