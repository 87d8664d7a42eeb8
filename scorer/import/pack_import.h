/* A pack as the source of a description. */
#ifndef SCORER_IMPORT_PACK_IMPORT_H
#define SCORER_IMPORT_PACK_IMPORT_H

#include "common/backoff/import.h"
#include "lib/model/listing.h"

/* NULL if the file is no pack. Fails if it is damaged, or cannot list its n-grams. */
spillgram_model *pack_open_to_list(const char *path, const char *name);
void pack_import(const spillgram_model *pack, const struct import_settings *settings);

#endif
