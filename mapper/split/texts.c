#include "mapper/split/texts.h"

#include "common/files.h"
#include "common/progress.h"

#include <unistd.h>

enum {
    USUAL_COMPRESSION_RATIO = 3
};

struct job_texts job_texts_survey(struct string_list paths, const struct input_settings *settings)
{
    static struct string_list listed;
    const size_t words_each = paths.count ? 1 : 2;
    if (paths.count == 0) {
        size_t length;
        const char *bytes = read_to_end(STDIN_FILENO, &length);
        paths = listed = string_list_of(bytes, length);
    }
    const size_t count = paths.count / words_each;
    struct job_texts texts = {allocate(count, sizeof *texts.items), count, 0};
    for (size_t i = 0; i < count; i++, progress_tick()) {
        struct job_text *text = &texts.items[i];
        const char *path = paths.items[i * words_each],
                   *name = paths.items[(i + 1) * words_each - 1];
        struct stat status;
        if (stat(path, &status) != 0)
            fail_errno("cannot read %s", name);
        text->file = (struct slice){path, name, 0, (uint64_t)status.st_size};
        text->memory_needed = settings ? input_memory_needed(&text->file, settings) : 0;
        text->plain_bytes =
            text->file.length *
            (text->memory_needed > INPUT_CONVERSION_BYTES ? USUAL_COMPRESSION_RATIO : 1);
        texts.plain_bytes += text->plain_bytes;
    }
    return texts;
}
