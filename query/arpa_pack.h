/* An ARPA file as a pack in memory. Its n-grams are sorted through files in $TMPDIR. */
#ifndef QUERY_ARPA_PACK_H
#define QUERY_ARPA_PACK_H

#include "common/buffer.h"
#include "lib/text/settings.h"

/* The caller frees the bytes. */
struct buffer arpa_pack_build(const char *path, const struct text_settings *text, bool is_guessed);

#endif
