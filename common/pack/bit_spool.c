#include "common/pack/bit_spool.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    REPLAY_BYTES = 256 << 10
};

void bit_spool_put_word(struct bit_spool *spool, uint64_t word)
{
    buffer_put(&spool->held, (struct text){(const char *)&word, sizeof word});
    if (LIKELY(!spool->limit_bytes || spool->held.length < spool->limit_bytes))
        return;
    if (spool->path) {
        if (!spool->file)
            spool->file = output_file_create(spool->path);
        /* Not an append, which would send the bytes on their way to the disk. */
        output_file_patch(spool->file, spool->file->size_bytes, spool->held.bytes,
                          spool->held.length);
        spool->file->size_bytes += spool->held.length;
    }
    spool->held.length = 0;
}

void bit_spool_put_bytes(struct bit_spool *spool, const void *bytes, size_t length)
{
    const uint8_t *at = bytes;
    for (; length >= 8; length -= 8, at += 8)
        bit_spool_put(spool, load_u64(at), 64);
    for (; length > 0; length--)
        bit_spool_put(spool, *at++, 8);
}

void bit_spool_take(struct bit_spool *spool, struct bit_spool *from)
{
    bit_spool_put_bytes(spool, from->held.bytes, from->held.length);
    bit_spool_put(spool, from->last_word, from->bits % 64);
    from->bits = from->last_word = from->held.length = 0;
}

void bit_spool_replay(const struct bit_spool *spool, void (*put)(void *user, struct text piece),
                      void *user)
{
    char *piece = spool->file ? allocate(REPLAY_BYTES, 1) : NULL;
    for (uint64_t done = 0; spool->file && done < spool->file->size_bytes;) {
        ssize_t length = pread(spool->file->fd, piece, REPLAY_BYTES, (off_t)done);
        if (length <= 0)
            fail_errno("cannot read back %s", spool->file->temporary_path);
        put(user, (struct text){piece, (size_t)length});
        done += (uint64_t)length;
    }
    free(piece);
    if (spool->held.length)
        put(user, (struct text){spool->held.bytes, spool->held.length});
    put(user, (struct text){(const char *)&spool->last_word, (spool->bits % 64 + 7) / 8});
}

void bit_spool_free(struct bit_spool *spool)
{
    if (spool->file)
        output_file_discard(spool->file);
    free(spool->held.bytes);
    free(spool->path);
}
