#include "common/relay.h"

#include "common/fail.h"
#include "common/memory.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    RING_PARCELS = 4
};

struct relay {
    relay_taker *take;
    void *user;
    bool has_thread;
    pthread_t thread;
    sem_t empty, filled;
    char *parcels;
    size_t parcel_bytes, place;
    size_t lengths[RING_PARCELS]; /* 0 ends the thread */
};

static void await_parcel(sem_t *parcels)
{
    if (TEMP_FAILURE_RETRY(sem_wait(parcels)) != 0)
        fail_errno("cannot wait for a thread");
}

static void *take_parcels(void *argument)
{
    struct relay *relay = argument;
    for (size_t place = 0;; place = (place + 1) % RING_PARCELS) {
        await_parcel(&relay->filled);
        if (relay->lengths[place] == 0)
            return NULL;
        relay->take(relay->user, relay->parcels + place * relay->parcel_bytes,
                    relay->lengths[place]);
        sem_post(&relay->empty);
    }
}

struct relay *relay_start(size_t parcel_bytes, relay_taker *take, void *user, bool second_core)
{
    struct relay *relay = allocate(1, sizeof *relay);
    *relay = (struct relay){take, user, second_core, .parcel_bytes = parcel_bytes,
                            .parcels = pages_allocate(RING_PARCELS * parcel_bytes)};
    sem_init(&relay->empty, 0, RING_PARCELS - 1);
    sem_init(&relay->filled, 0, 0);
    errno = second_core ? pthread_create(&relay->thread, NULL, take_parcels, relay) : 0;
    if (errno)
        fail_errno("cannot start a thread");
    return relay;
}

void *relay_parcel(const struct relay *relay)
{
    return relay->parcels + relay->place * relay->parcel_bytes;
}

void relay_post(struct relay *relay, size_t length)
{
    if (length == 0)
        return;
    if (!relay->has_thread) {
        relay->take(relay->user, relay->parcels, length);
        return;
    }
    relay->lengths[relay->place] = length;
    relay->place = (relay->place + 1) % RING_PARCELS;
    sem_post(&relay->filled);
    await_parcel(&relay->empty);
}

void relay_finish(struct relay *relay)
{
    if (relay->has_thread) {
        relay->lengths[relay->place] = 0;
        sem_post(&relay->filled);
        pthread_join(relay->thread, NULL);
    }
    sem_destroy(&relay->empty);
    sem_destroy(&relay->filled);
    pages_free(relay->parcels, RING_PARCELS * relay->parcel_bytes);
    free(relay);
}
