#include "runner/remote/request.h"

#include "common/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* The byte before a slice goes along, since it tells whether the slice starts inside a CRLF. */
static void send_input(struct wire *wire, const struct shipment *input)
{
    struct stat status;
    int fd = open(input->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &status) != 0)
        fail_errno("cannot read %s", input->path);
    uint64_t size_bytes = (uint64_t)status.st_size;
    /* Not the recorded hash: a damaged copy must not stand in for the file once that is remade. */
    uint64_t key = input->shared_id ? (file_stamp(&status) + input->shared_id) | 1ULL << 63 : 0;
    wire_send(wire, (struct frame){FRAME_FILE, {size_bytes, key}, text_of(input->remote_path)});
    if (!key || !wire_expect(wire, FRAME_CACHED).numbers[0]) {
        uint64_t head_bytes = min_u64(input->head_bytes, size_bytes);
        uint64_t start = max_u64(input->offset - (input->offset > 0), head_bytes);
        wire_send_data(wire, fd, input->path, 0, head_bytes);
        wire_send_data(wire, fd, input->path, start,
                       min_u64(input->offset + input->length, size_bytes));
        wire_send(wire, (struct frame){.kind = FRAME_END});
    }
    close(fd);
}

void request_send(struct wire *wire, const struct task_record *record)
{
    for (size_t i = 0; i < record->shipment_count; i++)
        send_input(wire, &record->shipments[i]);
    for (size_t i = 0; i < record->outputs.count; i++)
        wire_send(wire, (struct frame){FRAME_OUTPUT, .text = text_of(record->outputs.items[i])});
    struct buffer command = {0};
    records_put_all(&command, record->command);
    wire_send(wire, (struct frame){FRAME_RUN, .text = {command.bytes, command.length}});
    free(command.bytes);
}
