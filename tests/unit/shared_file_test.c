/* A file that is written in stretches, last first, against the same bytes in memory. */
#include "common/job/shared_file.h"
#include "common/mapped_file.h"
#include "common/memory.h"
#include "common/random.h"
#include "tests/unit/check.h"

#include <unistd.h>

enum {
    STRETCHES = 3,
    BLOCK = CONTENT_BLOCK_BYTES
};

static char *path, *receipts[STRETCHES];
static char bytes[STRETCHES * (3 * BLOCK + 1)];

static void check_stretches(const uint64_t sizes[STRETCHES])
{
    const uint64_t total = sizes[0] + sizes[1] + sizes[2];
    uint64_t end = total;
    for (size_t i = STRETCHES; i-- > 0; end -= sizes[i]) {
        struct shared_file *file = shared_file_open(path, receipts[i]);
        struct text_writer out = shared_file_begin_stretch(file, sizes, i);
        text_writer_put(&out, text_between(bytes + end - sizes[i], bytes + end));
        text_writer_commit(&out);
        shared_file_commit(file);
        CHECK(shared_file_holds(receipts[i]));
    }
    const struct string_list list = {.items = (const char **)receipts, .count = STRETCHES};
    CHECK(content_matches(path, 1, shared_file_join(path, &list)));
    struct mapped_file joined = mapped_file_open(path);
    CHECK(joined.length == total && memcmp(joined.bytes, bytes, total) == 0);
    mapped_file_close(&joined);
}

static void stretches_may_end_on_either_side_of_any_block(void)
{
    const uint64_t sizes[] = {0, 1, BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK, 3 * BLOCK + 1};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++)
        for (size_t j = 0; j < LENGTH_OF(sizes); j++)
            check_stretches(
                (uint64_t[]){sizes[i], sizes[j], sizes[(i + j + 1) % LENGTH_OF(sizes)]});
}

int main(void)
{
    const char *directory = getenv("TMPDIR");
    path = format_string("%s/spillgram-shared-%d", directory ? directory : "/tmp", getpid());
    for (size_t i = 0; i < STRETCHES; i++)
        receipts[i] = format_string("%s.%zu", path, i);
    uint64_t random = 1;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)random_next(&random);
    RUN(stretches_may_end_on_either_side_of_any_block);
    for (size_t i = 0; i < STRETCHES; i++)
        unlink(receipts[i]);
    unlink(path);
    return check_status();
}
