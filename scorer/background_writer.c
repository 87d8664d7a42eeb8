#include "scorer/background_writer.h"

#include "common/fail.h"
#include "common/memory.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PARCEL_BYTES = 256 << 10,
    RING_PARCELS = 8,
};

struct parcel {
    size_t length; /* 0 ends the thread */
    char bytes[PARCEL_BYTES];
};

struct ring {
    struct text_writer inner;
    pthread_t thread;
    sem_t empty, filled;
    size_t posted;
    struct parcel parcels[RING_PARCELS];
};

static void await_parcel(sem_t *parcels)
{
    if (TEMP_FAILURE_RETRY(sem_wait(parcels)) != 0)
        fail_errno("cannot wait for a thread");
}

static void *write_parcels(void *argument)
{
    struct ring *ring = argument;
    for (size_t taken = 0;; taken++) {
        await_parcel(&ring->filled);
        const struct parcel *parcel = &ring->parcels[taken % RING_PARCELS];
        if (parcel->length == 0)
            return NULL;
        ring->inner.drain(ring->inner.sink, parcel->bytes, parcel->length);
        sem_post(&ring->empty);
    }
}

static void post_parcel(struct ring *ring, const char *bytes, size_t length)
{
    await_parcel(&ring->empty);
    struct parcel *parcel = &ring->parcels[ring->posted++ % RING_PARCELS];
    parcel->length = length;
    memcpy(parcel->bytes, bytes, length);
    sem_post(&ring->filled);
}

static void drain_to_ring(void *ring, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += PARCEL_BYTES)
        post_parcel(ring, bytes + at, min_u64(PARCEL_BYTES, length - at));
}

static void finish_ring(void *sink)
{
    struct ring *ring = sink;
    post_parcel(ring, "", 0);
    pthread_join(ring->thread, NULL);
    text_writer_commit(&ring->inner);
    sem_destroy(&ring->empty);
    sem_destroy(&ring->filled);
    free(ring);
}

struct text_writer background_writer_around(struct text_writer inner)
{
    struct ring *ring = allocate(1, sizeof *ring);
    ring->inner = inner;
    sem_init(&ring->empty, 0, RING_PARCELS);
    sem_init(&ring->filled, 0, 0);
    errno = pthread_create(&ring->thread, NULL, write_parcels, ring);
    if (errno)
        fail_errno("cannot start a thread");
    return text_writer_create_draining(drain_to_ring, finish_ring, ring);
}

struct text_writer background_writer_create(const char *path)
{
    return background_writer_around(text_writer_create(path));
}
