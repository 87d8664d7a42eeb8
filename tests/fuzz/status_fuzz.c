/* Any status file gives no status, or one that can be printed and is not of a live run. */
#include "common/units.h"
#include "runner/status/status.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/private_directory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enter_private_directory();
    put_file(STATUS_NAME, (struct text){(const char *)data, size});
    const json_t *status = status_inspect(".");
    if (status) {
        assert(strcmp(json_string_value(json_object_get(status, "state")), "running") != 0);
        double idle_seconds = json_number_value(json_object_get(status, "idle_seconds"));
        assert(idle_seconds >= 0 && *duration_text(idle_seconds).text);
        assert(json_dumpb(status, NULL, 0, 0) > 0);
    }
    leave_private_directory();
    return 0;
}
