/* Any payload in a valid block file is a plan whose chunks are in bounds, or is called damaged. */
#include "common/block_file.h"
#include "common/input/chunk_plan.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/private_directory.h"

static void read_plan(void *plan)
{
    *(struct chunk_plan *)plan = chunk_plan_read("plan");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct block_format format = {"PLAN", 3};
    enter_private_directory();
    struct block_writer writer = block_writer_create("plan", &format);
    if (size)
        writer.cursor = mempcpy(block_writer_reserve(&writer, size), data, size);
    block_writer_end_and_commit(&writer);

    struct chunk_plan plan = {0};
    int status = fuzz_catch_exit(read_plan, &plan);
    assert(status == 0 || status == STATUS_DAMAGED);
    for (size_t chunk = 0; chunk < plan.chunk_count; chunk++) {
        assert(chunk_plan_start(&plan, chunk) <= plan.chunk_ends[chunk]);
        assert(plan.chunk_ends[chunk] <= plan.piece_count);
        (void)chunk_plan_bytes(&plan, chunk);
    }
    chunk_plan_free(&plan);
    leave_private_directory();
    return 0;
}
