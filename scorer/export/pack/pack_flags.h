/* The flags of the programs that write a pack. */
#ifndef SCORER_EXPORT_PACK_PACK_FLAGS_H
#define SCORER_EXPORT_PACK_PACK_FLAGS_H

#include "common/options.h"
#include "common/pack/writer.h"
#include "common/text/word_list.h"

/* Zeroed, no flag is given. */
struct pack_flags {
    const char *layout;
    struct string_list barred_paths;
    uint64_t bits;
    bool shows_spellings;
    struct word_list barred;
};

/* clang-format off */
#define PACK_OPTIONS(flags) \
    {"--layout NAME", OPTION_TEXT, &(flags).layout, OPTIONAL, "small or fast (small)"}, \
    {"--bits N", OPTION_NUMBER, &(flags).bits, OPTIONAL, "of each number (8; 16 under fast)"}, \
    {"--shows-spellings", OPTION_FLAG, &(flags).shows_spellings, OPTIONAL, \
     "suggest words in their usual spelling"}, \
    {"--barred FILE...", OPTION_LIST, &(flags).barred_paths, OPTIONAL, \
     "from find-excluded: never suggested, even by a history"}
/* clang-format on */

/* The shape points into the flags, until they are freed. */
struct pack_shape pack_flags_settle(struct pack_flags *flags);
void pack_flags_free(struct pack_flags *flags);

#endif
