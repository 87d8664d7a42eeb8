#include "scorer/suggestion_flags.h"

#include "scorer/excluded_words.h"
#include "scorer/walk/suggester.h"

#include <stdlib.h>

void suggestion_flags_check(const struct suggestion_flags *flags)
{
    options_check_range("--max-followers", flags->max_followers, 1, INT64_MAX);
}

static void bar_words_of(const char *path, const struct vocabulary *vocabulary, uint64_t *barred)
{
    if (!path)
        return;
    uint64_t *listed = excluded_words_read(path, vocabulary);
    for (size_t i = 0; i <= vocabulary->size / 64; i++)
        barred[i] |= listed[i];
    free(listed);
}

uint64_t *suggestion_flags_barred_words(const struct suggestion_flags *flags,
                                        const struct vocabulary *vocabulary)
{
    uint64_t *barred = suggester_barred_markers(vocabulary);
    bar_words_of(flags->excluded_path, vocabulary, barred);
    bar_words_of(flags->offensive_path, vocabulary, barred);
    return barred;
}
