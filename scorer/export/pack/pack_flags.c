#include "scorer/export/pack/pack_flags.h"

#include "scorer/excluded_words.h"

static enum pack_layout layout_named(const char *name)
{
    if (strcmp(name, "small") != 0 && strcmp(name, "fast") != 0)
        fail_usage("--layout must be small or fast, not '%s'", name);
    return name[0] == 'f' ? PACK_FAST : PACK_SMALL;
}

static unsigned checked_bits(const char *flag, uint64_t bits, enum pack_layout layout)
{
    if (bits != PACK_EXACT_BITS || layout != PACK_SMALL)
        options_check_range(flag, bits, PACK_LEAST_BITS, PACK_MOST_BITS);
    return (unsigned)bits;
}

struct pack_shape pack_flags_settle(struct pack_flags *flags)
{
    enum pack_layout layout = flags->layout ? layout_named(flags->layout) : PACK_SMALL;
    uint64_t bits = flags->bits ? flags->bits : layout == PACK_FAST ? 16 : 8;
    uint64_t backoff_bits = flags->backoff_bits ? flags->backoff_bits : bits;
    flags->barred = excluded_words_list(flags->barred_paths);
    return (struct pack_shape){.layout = layout,
                               .probability_bits = checked_bits("--bits", bits, layout),
                               .backoff_bits = checked_bits("--backoff-bits", backoff_bits, layout),
                               .shows_spellings = flags->shows_spellings,
                               .barred_words = flags->barred.words,
                               .barred_count = flags->barred.count};
}

void pack_flags_free(struct pack_flags *flags)
{
    word_list_free(&flags->barred);
}
