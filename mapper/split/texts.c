#include "mapper/split/texts.h"

#include "common/files.h"
#include "common/input/lines.h"
#include "common/mapped_file.h"
#include "common/progress.h"

#include <unistd.h>

enum {
    USUAL_COMPRESSION_RATIO = 3
};

static void add_text(struct job_texts *texts, const char *path, const char *name,
                     const struct input_settings *settings)
{
    struct stat status;
    if (stat(path, &status) != 0)
        fail_errno("cannot read %s", name);
    struct job_text *text = &texts->items[texts->count++];
    text->file = (struct slice){path, name, 0, (uint64_t)status.st_size};
    text->memory_needed = settings ? input_memory_needed(&text->file, settings) : 0;
    const bool is_compressed = text->memory_needed > INPUT_CONVERSION_BYTES;
    text->plain_bytes = text->file.length * (is_compressed ? USUAL_COMPRESSION_RATIO : 1);
    texts->plain_bytes += text->plain_bytes;
    progress_tick();
}

/* A file is mapped, so that a million names do not count against --memory. */
static struct text read_standard_input(void)
{
    static struct mapped_file list;
    struct stat status;
    if (fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode))
        list = mapped_file_open("/proc/self/fd/0");
    else
        list.bytes = read_to_end(STDIN_FILENO, &list.length);
    return (struct text){list.bytes, list.length};
}

struct job_texts job_texts_survey(struct string_list paths, const struct input_settings *settings)
{
    struct text list = paths.count ? text_of("") : read_standard_input();
    const size_t count = paths.count + lines_count(list, '\0') / 2;
    struct job_texts texts = {.items = allocate(count, sizeof *texts.items)};
    for (size_t i = 0; i < count; i++) {
        const char *path = paths.count ? paths.items[i] : lines_take(&list, '\0').bytes;
        add_text(&texts, path, paths.count ? path : lines_take(&list, '\0').bytes, settings);
    }
    return texts;
}
