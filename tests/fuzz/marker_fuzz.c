/* Any marker is read or ignored: as it is, and under a valid header, since no fuzzer guesses one.
 */
#include "runner/plan/marker.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/private_directory.h"

#define PATH MARKER_DIRECTORY "/task"

static void read_marker(void)
{
    struct marker marker;
    if (!marker_read("task", &marker))
        return;
    assert(marker.host);
    /* One past the end too, as for a task that has more outputs than its marker. */
    for (size_t i = 0; i <= marker_output_count(&marker); i++) {
        assert(marker_output_path(&marker, i));
        (void)marker_output_content(&marker, i);
    }
    marker_free(&marker);
}

static void check_seal(struct text payload)
{
    size_t length;
    char *bytes = checksummed_file_read(PATH, "marker 1", &length);
    assert(bytes && text_equal(payload, (struct text){bytes, length}));
    assert(!checksummed_file_read(PATH, "marker 2", &length));
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text input = {(const char *)data, size};
    enter_private_directory();
    put_file(PATH, input);
    read_marker();
    checksummed_file_write(PATH, "marker 1", input);
    check_seal(input);
    read_marker();
    leave_private_directory();
    return 0;
}
