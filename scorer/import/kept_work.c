#include "scorer/import/kept_work.h"

#include "common/buffer.h"
#include "common/model/model_id.h"

#include <stdlib.h>
#include <unistd.h>

static _Noreturn void fail_without_counts(const char *directory, unsigned order)
{
    fail("the model in %s has no counts.sqlite, and no work/ of the same run; %s, and give --model "
         "that file",
         directory,
         order > MAX_TABLE_ORDER ? "build it with --arpa FILE"
                                 : "build it again without --no-sqlite, or with --arpa FILE");
}

/* Each shard has a file PREFIX.1. */
static bool find_prefixes(const char *directory, glob_t *prefixes)
{
    struct buffer pattern = {0};
    for (; *directory; directory++) {
        if (*directory != '/')
            buffer_put_byte(&pattern, '\\');
        buffer_put_byte(&pattern, *directory);
    }
    buffer_put(&pattern, text_of("/work/shards/*.1"));
    const bool found = glob(buffer_text(&pattern).bytes, 0, NULL, prefixes) == 0;
    for (size_t i = 0; found && i < prefixes->gl_pathc; i++)
        *strrchr(prefixes->gl_pathv[i], '.') = '\0';
    free(pattern.bytes);
    return found;
}

void kept_work_open(struct kept_work *work, const char *directory, const struct model_json *model)
{
    char tokenizer[TEXT_SETTINGS_BYTES];
    work->vocabulary_path = format_string("%s/work/vocabulary", directory);
    /* The first release recorded no text settings, and had other work files. */
    if (!json_object_get(model->root, "text_settings") ||
        access(work->vocabulary_path, F_OK) != 0 || !find_prefixes(directory, &work->prefixes))
        fail_without_counts(directory, model->order);
    work->vocabulary = vocabulary_open(work->vocabulary_path);
    work->shards =
        (struct shard_set){&work->vocabulary, (const char *const *)work->prefixes.gl_pathv,
                           work->prefixes.gl_pathc, .model_order = model->order};
    char *settings =
        format_string("%s %s %.15g", spillgram_text_settings_format(&model->text, tokenizer),
                      model->smoothing, model->discount);
    char *model_id = model_id_of(work->shards, settings);
    if (strcmp(model_id, model->model_id) != 0)
        fail_without_counts(directory, model->order);
    free(model_id);
    free(settings);
}

uint64_t kept_work_bytes(const struct kept_work *work)
{
    uint64_t bytes = 0;
    for (unsigned order = MIN_ORDER; order <= work->shards.model_order; order++) {
        struct shard_reader reader;
        shard_reader_open(&reader, work->shards, order);
        bytes += reader.bytes;
        shard_reader_close(&reader);
    }
    return bytes;
}

void kept_work_close(struct kept_work *work)
{
    vocabulary_close(&work->vocabulary);
    free(work->vocabulary_path);
    globfree(&work->prefixes);
}
