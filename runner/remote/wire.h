/* The byte stream between the coordinator and a host: the stdin and stdout of one ssh command.
 *
 * The host first writes a line that no version may change the form of, "spillgram-host VERSION".
 * All after it is frames, which request.h, reply.h and session.h give meaning to:
 *
 *   u32 kind, u32 length of the text, three u64 numbers, u64 checksum of the text,
 *   u64 checksum of all these, seeded with the frame's ordinal, then the text
 *
 * So a changed, lost or repeated byte is noticed. A fault sticks: every later call does nothing. */
#ifndef RUNNER_REMOTE_WIRE_H
#define RUNNER_REMOTE_WIRE_H

#include "common/progress.h"
#include "lib/base/bytes.h"

/* Raise the number whenever a frame changes. */
#define WIRE_VERSION SPILLGRAM_VERSION " (protocol 1)"

enum frame_kind {
    FRAME_PROGRESS = 1, /* ticks, done, total: the host's heartbeat, between any two frames */
    FRAME_SESSION,
    FRAME_FILE,
    FRAME_CACHED,
    FRAME_DATA,
    FRAME_END,
    FRAME_OUTPUT,
    FRAME_RUN,
    FRAME_RESULT,
};

struct frame {
    uint32_t kind;
    uint64_t numbers[3];
    struct text text; /* once received, followed by a NUL and valid until the next frame */
};

enum wire_fault {
    WIRE_SOUND,
    WIRE_CLOSED,
    WIRE_SILENT,
    WIRE_DAMAGED,
    WIRE_ABANDONED,
};

struct wire {
    int in, out;
    double patience_seconds; /* the longest silence; 0 for any */
    /* Optional. Called several times a second; false abandons the wire. */
    bool (*still_wanted)(void *context);
    void *context;

    enum wire_fault fault;
    struct progress progress; /* the last that was received */
    uint64_t sent_bytes, received_bytes, sent_frames, received_frames;
    uint64_t working_frames; /* either way, but for heartbeats */
    double last_beat;
    char *buffer; /* for the owner to free() */
    size_t capacity;
};

void wire_greet(struct wire *wire);
/* Skips what a login script prints. Returns the host's version, valid until the next frame. */
const char *wire_await_greeting(struct wire *wire);

void wire_send(struct wire *wire, struct frame frame);
/* Sends a heartbeat, unless it has just done so. */
void wire_beat(struct wire *wire, struct progress progress);
/* Sends that part of a file, as DATA frames: the offset, and the bytes. */
void wire_send_data(struct wire *wire, int fd, const char *name, uint64_t offset, uint64_t end);

/* Returns the next frame that is no heartbeat; after a fault, one of kind 0. */
struct frame wire_receive(struct wire *wire);
/* The same, where any other kind is damage. */
struct frame wire_expect(struct wire *wire, enum frame_kind kind);
/* Returns whether the wire is sound, which it no longer is if the condition is false. */
bool wire_require(struct wire *wire, bool condition);

#endif
