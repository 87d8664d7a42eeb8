/* Turns what the library says of a pack into a program's failure. */
#ifndef COMMON_PACK_STATUS_H
#define COMMON_PACK_STATUS_H

#include "common/fail.h"
#include "lib/include/spillgram.h"

static inline void pack_check_status(const char *path, spillgram_status status)
{
    if (status == SPILLGRAM_CANNOT_READ)
        fail_errno("cannot read %s", path);
    if (status != SPILLGRAM_OK)
        fail("%s: %s", path, spillgram_status_message(status));
}

#endif
