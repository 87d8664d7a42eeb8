#include "scorer/suggestion_flags.h"

#include "scorer/excluded_words.h"
#include "scorer/walk/suggester.h"

#include <stdlib.h>

void suggestion_flags_check(const struct suggestion_flags *flags)
{
    options_check_range("--max-followers", flags->max_followers, 1, INT64_MAX);
}

uint64_t *suggestion_flags_barred_words(const struct suggestion_flags *flags,
                                        const struct vocabulary *vocabulary)
{
    uint64_t *barred = suggester_barred_markers(vocabulary);
    if (flags->excluded_path) {
        uint64_t *excluded = excluded_words_read(flags->excluded_path, vocabulary);
        for (size_t i = 0; i <= vocabulary->size / 64; i++)
            barred[i] |= excluded[i];
        free(excluded);
    }
    return barred;
}
