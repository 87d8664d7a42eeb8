#include "runner/remote/wire.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "runner/execute/system.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define GREETING "spillgram-host "

enum {
    DATA_BYTES = 128 << 10,
    MOST_TEXT_BYTES = 64 << 20, /* ten times the longest command line that Linux takes */
    MOST_NOISE_BYTES = 64 << 10,
    BEAT_MILLISECONDS = 250,
};

struct header {
    uint32_t kind, length;
    uint64_t numbers[3], text_checksum, checksum;
};

static uint64_t checksum_of(const struct header *header, uint64_t ordinal)
{
    return checksum_bytes(header, offsetof(struct header, checksum), ordinal);
}

bool wire_require(struct wire *wire, bool condition)
{
    if (!condition && !wire->fault)
        wire->fault = WIRE_DAMAGED;
    return !wire->fault;
}

/* Silence is counted in polls, not by the clock, so that our own suspension is no part of it. */
static bool await_ready(struct wire *wire, struct pollfd wanted)
{
    for (double silence = 0; !wire->fault; silence += BEAT_MILLISECONDS / 1000.0) {
        if (wire->still_wanted && !wire->still_wanted(wire->context))
            wire->fault = WIRE_ABANDONED;
        else if (wire->patience_seconds > 0 && silence >= wire->patience_seconds)
            wire->fault = WIRE_SILENT;
        else if (poll(&wanted, 1, BEAT_MILLISECONDS) > 0)
            return true;
    }
    return false;
}

static size_t bytes_moved(struct wire *wire, ssize_t count)
{
    if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN))
        wire->fault = WIRE_CLOSED;
    return count > 0 ? (size_t)count : 0;
}

static void put(struct wire *wire, const void *bytes, size_t length)
{
    size_t done = 0;
    while (done < length && await_ready(wire, (struct pollfd){.fd = wire->out, .events = POLLOUT}))
        done += bytes_moved(wire, write(wire->out, (const char *)bytes + done, length - done));
    wire->sent_bytes += done;
}

static bool get(struct wire *wire, void *bytes, size_t length)
{
    size_t done = 0;
    while (done < length && await_ready(wire, (struct pollfd){.fd = wire->in, .events = POLLIN}))
        done += bytes_moved(wire, read(wire->in, (char *)bytes + done, length - done));
    wire->received_bytes += done;
    return !wire->fault;
}

void wire_greet(struct wire *wire)
{
    static const char line[] = GREETING WIRE_VERSION "\n";
    put(wire, line, strlen(line));
}

const char *wire_await_greeting(struct wire *wire)
{
    wire->buffer = grow_array(wire->buffer, &wire->capacity, MOST_NOISE_BYTES, 1);
    char *line = wire->buffer;
    for (char *at = line; at < wire->buffer + MOST_NOISE_BYTES && get(wire, at, 1); at++) {
        if (*at != '\n')
            continue;
        *at = '\0';
        const char *greeting = memmem(line, (size_t)(at - line), GREETING, strlen(GREETING));
        if (greeting)
            return greeting + strlen(GREETING);
        line = at + 1;
    }
    wire_require(wire, false);
    return NULL;
}

void wire_send(struct wire *wire, struct frame frame)
{
    struct header header = {frame.kind, (uint32_t)frame.text.length,
                            .text_checksum =
                                checksum_bytes(frame.text.bytes, frame.text.length, 0)};
    memcpy(header.numbers, frame.numbers, sizeof header.numbers);
    header.checksum = checksum_of(&header, wire->sent_frames++);
    put(wire, &header, sizeof header);
    put(wire, frame.text.bytes, frame.text.length);
    wire->working_frames += frame.kind != FRAME_PROGRESS;
}

void wire_beat(struct wire *wire, struct progress progress)
{
    double now = steady_seconds();
    if (now - wire->last_beat < BEAT_MILLISECONDS / 1000.0)
        return;
    wire->last_beat = now;
    wire_send(wire, (struct frame){FRAME_PROGRESS,
                                   .numbers = {progress.ticks, progress.done, progress.total}});
}

void wire_send_data(struct wire *wire, int fd, const char *name, uint64_t offset, uint64_t end)
{
    char *block = reallocate(NULL, DATA_BYTES, 1);
    while (offset < end && !wire->fault) {
        ssize_t count = pread(fd, block, min_u64(DATA_BYTES, end - offset), (off_t)offset);
        if (count < 0)
            fail_errno("cannot read %s", name);
        if (count == 0)
            fail("%s has shrunk since this run began; run the command again", name);
        wire_send(wire, (struct frame){FRAME_DATA, {offset}, {block, (size_t)count}});
        offset += (uint64_t)count;
    }
    free(block);
}

static bool get_frame(struct wire *wire, struct header *header)
{
    if (!get(wire, header, sizeof *header) ||
        !wire_require(wire, header->checksum == checksum_of(header, wire->received_frames++) &&
                                header->length <= MOST_TEXT_BYTES))
        return false;
    wire->buffer = grow_array(wire->buffer, &wire->capacity, (size_t)header->length + 1, 1);
    wire->buffer[header->length] = '\0';
    return get(wire, wire->buffer, header->length) &&
           wire_require(wire,
                        header->text_checksum == checksum_bytes(wire->buffer, header->length, 0));
}

struct frame wire_receive(struct wire *wire)
{
    struct header header = {0};
    const uint64_t *numbers = header.numbers;
    while (get_frame(wire, &header)) {
        if (header.kind != FRAME_PROGRESS) {
            wire->working_frames++;
            return (struct frame){
                header.kind, {numbers[0], numbers[1], numbers[2]}, {wire->buffer, header.length}};
        }
        wire->progress = (struct progress){numbers[0], numbers[1], numbers[2]};
    }
    return (struct frame){.text = text_of("")};
}

struct frame wire_expect(struct wire *wire, enum frame_kind kind)
{
    struct frame frame = wire_receive(wire);
    return wire_require(wire, frame.kind == kind) ? frame : (struct frame){.text = text_of("")};
}
