/* Any bytes are a task's record or are refused, and are a task's result or are not. */
#include "runner/execute/task_events.h"
#include "runner/execute/task_record.h"
#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void read_record(void *fd)
{
    struct task_record record = task_record_read(*(int *)fd, "record");
    assert(record.command.count > 0 && record.login && record.standard_input);
    task_record_free(&record);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = open(fuzz_file(data, size), O_RDONLY);
    (void)fuzz_catch_exit(read_record, &fd);
    close(fd);

    struct buffer collected = {0};
    for (size_t i = 0; i < size; i++) {
        char hex[3];
        snprintf(hex, sizeof hex, "%02x", data[i]);
        task_result_collect(&collected, hex);
    }
    assert(text_equal(buffer_text(&collected), (struct text){(const char *)data, size}));
    struct task_result result;
    if (task_result_parse(&collected, &result)) {
        assert(result.program.messages && result.output_count <= size);
        task_result_free(&result);
    }
    free(collected.bytes);
    return 0;
}
