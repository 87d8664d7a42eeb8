#include "scorer/background_writer.h"

#include "common/job/content_hash.h"
#include "common/memory.h"
#include "common/relay.h"
#include "common/task_report.h"

#include <stdlib.h>

enum {
    PARCEL_BYTES = 8 * CONTENT_BLOCK_BYTES
};

/* Every parcel but the last is full. */
struct sender {
    struct text_writer inner;
    struct relay *relay;
    size_t filled;
};

static void drain_to_inner(void *sink, void *parcel, size_t length)
{
    const struct sender *sender = sink;
    sender->inner.drain(sender->inner.sink, parcel, length);
}

static void drain_to_relay(void *sink, const char *bytes, size_t length)
{
    struct sender *sender = sink;
    for (size_t taken; length > 0; bytes += taken, length -= taken) {
        taken = min_u64(length, PARCEL_BYTES - sender->filled);
        memcpy((char *)relay_parcel(sender->relay) + sender->filled, bytes, taken);
        sender->filled = (sender->filled + taken) % PARCEL_BYTES;
        if (sender->filled == 0)
            relay_post(sender->relay, PARCEL_BYTES);
    }
}

static void finish_sending(void *sink)
{
    struct sender *sender = sink;
    relay_post(sender->relay, sender->filled);
    relay_finish(sender->relay);
    text_writer_commit(&sender->inner);
    free(sender);
}

struct text_writer background_writer_around(struct text_writer inner)
{
    struct sender *sender = allocate(1, sizeof *sender);
    sender->inner = inner;
    sender->relay = relay_start(PARCEL_BYTES, drain_to_inner, sender, true);
    return text_writer_create_draining(drain_to_relay, finish_sending, sender);
}

struct hashed_file {
    struct output_file *file;
    uint64_t hash;
};

static void write_parcel(void *sink, const char *bytes, size_t length)
{
    struct hashed_file *out = sink;
    out->hash += content_hash_bytes(bytes, length, out->file->size_bytes);
    (length == PARCEL_BYTES ? output_file_write_uncached : output_file_write)(out->file, bytes,
                                                                              length);
}

static void commit_file(void *sink)
{
    struct hashed_file *out = sink;
    task_report_output_content(out->file->path, out->file->size_bytes, out->hash);
    output_file_commit(out->file);
    free(out);
}

struct text_writer background_writer_create(const char *path)
{
    struct hashed_file *out = allocate(1, sizeof *out);
    out->file = output_file_create(path);
    return background_writer_around(text_writer_create_draining(write_parcel, commit_file, out));
}
