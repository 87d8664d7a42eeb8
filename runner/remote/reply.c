#include "runner/remote/reply.h"

#include "common/job/records.h"
#include "common/memory.h"
#include "common/output_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void send_output(struct wire *wire, const char *path)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &status) != 0)
        fail_errno("cannot read %s, which a task should have made", path);
    wire_send(wire, (struct frame){FRAME_FILE, .numbers = {(uint64_t)status.st_size}});
    wire_send_data(wire, fd, path, 0, (uint64_t)status.st_size);
    close(fd);
}

void reply_send(struct wire *wire, const struct program_result *result, struct string_list outputs)
{
    struct buffer printed = {0};
    records_put(&printed, result->output);
    records_put(&printed, result->messages);
    wire_send(wire, (struct frame){FRAME_RESULT,
                                   {(uint64_t)result->status, (uint64_t)(result->cpu_seconds * 1e6),
                                    result->peak_memory_bytes},
                                   {printed.bytes, printed.length - 1}});
    free(printed.bytes);
    for (size_t i = 0; result->status == 0 && i < outputs.count; i++)
        send_output(wire, outputs.items[i]);
}

static void receive_output(struct wire *wire, const char *path)
{
    uint64_t size_bytes = wire_expect(wire, FRAME_FILE).numbers[0];
    struct output_file *file = output_file_create(path);
    while (file->size_bytes < size_bytes && !wire->fault) {
        struct frame data = wire_expect(wire, FRAME_DATA);
        if (wire_require(wire, data.numbers[0] == file->size_bytes &&
                                   data.text.length <= size_bytes - file->size_bytes))
            output_file_write(file, data.text.bytes, data.text.length);
    }
    if (wire->fault)
        output_file_discard(file);
    else
        output_file_commit(file);
}

struct program_result reply_receive(struct wire *wire, struct string_list outputs)
{
    struct frame frame = wire_expect(wire, FRAME_RESULT);
    size_t output_length = strlen(frame.text.bytes);
    if (!wire_require(wire, output_length < frame.text.length && frame.numbers[0] <= UINT8_MAX))
        return (struct program_result){0};
    struct program_result result = {
        .status = (int)frame.numbers[0],
        .cpu_seconds = (double)frame.numbers[1] * 1e-6,
        .peak_memory_bytes = frame.numbers[2],
        .output = format_string("%s", frame.text.bytes),
        .messages = format_string("%s", frame.text.bytes + output_length + 1),
    };
    for (size_t i = 0; result.status == 0 && i < outputs.count && !wire->fault; i++)
        receive_output(wire, outputs.items[i]);
    return result;
}
