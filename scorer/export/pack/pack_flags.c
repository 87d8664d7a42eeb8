#include "scorer/export/pack/pack_flags.h"

#include "scorer/excluded_words.h"

static enum pack_layout layout_named(const char *name)
{
    if (strcmp(name, "small") != 0 && strcmp(name, "fast") != 0)
        fail_usage("--layout must be small or fast, not '%s'", name);
    return name[0] == 'f' ? PACK_FAST : PACK_SMALL;
}

struct pack_shape pack_flags_settle(struct pack_flags *flags)
{
    enum pack_layout layout = flags->layout ? layout_named(flags->layout) : PACK_SMALL;
    uint64_t bits = flags->bits ? flags->bits : layout == PACK_FAST ? 16 : 8;
    if (bits != PACK_EXACT_BITS || layout != PACK_SMALL)
        options_check_range("--bits", bits, PACK_LEAST_BITS, PACK_MOST_BITS);
    flags->barred = excluded_words_list(flags->barred_paths);
    return (struct pack_shape){.layout = layout,
                               .probability_bits = (unsigned)bits,
                               .backoff_bits = (unsigned)bits,
                               .shows_spellings = flags->shows_spellings,
                               .barred_words = flags->barred.words,
                               .barred_count = flags->barred.count};
}

void pack_flags_free(struct pack_flags *flags)
{
    word_list_free(&flags->barred);
}
