/* Turns a model that is one file into a description. Its numbers are kept as they are, whether its
 * contexts sum to 1 or not. A pivot's part is its shard_of_word(). */
#ifndef COMMON_BACKOFF_IMPORT_H
#define COMMON_BACKOFF_IMPORT_H

#include "common/backoff/description.h"

struct import_settings {
    const char *path;
    const char *name;      /* for messages; NULL means the path */
    const char *tokenizer; /* the settings to record for an ARPA file, which has none */
    const char *prefix;    /* of the description, and of scratch files */
    size_t part_count, memory_bytes;
    bool is_tokenizer_guessed; /* the user named none, and text will be cut by it */
};

/* The path may be a pipe. A marker that the file lacks gets the probability 0. Returns how many
 * missing prefixes and suffixes were put back. */
uint64_t arpa_import(const struct import_settings *settings);

#endif
