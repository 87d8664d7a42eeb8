/* Hands parcels, in order, from the thread that fills them to one that takes them. */
#ifndef COMMON_RELAY_H
#define COMMON_RELAY_H

#include <stdbool.h>
#include <stddef.h>

typedef void relay_taker(void *user, void *parcel, size_t length);

struct relay;

/* Parcels lie on a page's border if their size is whole pages. Without a second core there is no
 * thread, and each is taken as it is posted. */
struct relay *relay_start(size_t parcel_bytes, relay_taker *take, void *user, bool second_core);
/* The one to fill now. */
void *relay_parcel(const struct relay *relay);
void relay_post(struct relay *relay, size_t length);
/* Waits until all are taken, and frees the relay. */
void relay_finish(struct relay *relay);

#endif
