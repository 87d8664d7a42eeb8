/* Any manifest, or report.json in its place, gives results that survive being written again. */
#include "common/job/manifest.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/private_directory.h"

static void read_write_and_compare(void)
{
    struct manifest first = manifest_read(private_directory);
    manifest_write(&first);
    struct manifest second = manifest_read(private_directory);
    assert(first.count == second.count);
    for (size_t i = 0; i < first.count; i++) {
        const struct result *a = &first.results[i], *b = &second.results[i];
        assert(strchr(a->path, '/') && strcmp(a->path, b->path) == 0);
        assert(content_equal(a->content, b->content));
        assert(a->fingerprint == b->fingerprint && a->standard == b->standard);
    }
    manifest_free(&first);
    manifest_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text input = {(const char *)data, size};
    enter_private_directory();
    checksummed_file_write(MANIFEST_NAME, "manifest 1", input);
    read_write_and_compare();
    put_file(MANIFEST_NAME, input);
    put_file(REPORT_NAME, input);
    read_write_and_compare();
    leave_private_directory();
    return 0;
}
