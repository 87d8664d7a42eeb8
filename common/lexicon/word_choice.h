/* Which words a closed vocabulary keeps, by --vocab, --min-word-count and --vocab-size.
 *
 * A word is a candidate if it is listed or has the least count; with neither rule, every known word
 * is. Of the candidates the commonest stay, and ties go by byte order. Markers always stay, and do
 * not count towards the size. */
#ifndef COMMON_LEXICON_WORD_CHOICE_H
#define COMMON_LEXICON_WORD_CHOICE_H

#include "common/lexicon/lexicon.h"
#include "common/model/vocabulary.h"
#include "common/options.h"

struct word_choice {
    struct string_list lists, affix_files;
    uint64_t min_count, size; /* 0 where not given */
};

/* Rows for a program's table of options; shell/vocabulary.sh gives the arguments. */
// clang-format off
#define WORD_CHOICE_OPTIONS(choice) \
    {"--vocab FILE...", OPTION_LIST, &(choice).lists, OPTIONAL, "listed words stay"}, \
    {"--affixes FILE...", OPTION_LIST, &(choice).affix_files, OPTIONAL, \
     "NAME.aff inflects the list NAME.dic"}, \
    {"--min-word-count N", OPTION_NUMBER, &(choice).min_count, OPTIONAL, \
     "words that occur this often stay"}, \
    {"--vocab-size N", OPTION_NUMBER, &(choice).size, OPTIONAL, "of those, the N commonest"}
// clang-format on

/* Writes the words that stay as a vocabulary file; one that is only listed has the count 0.
 * `known` has the counts, and may have the size 0. `collector` says how the lists' words are
 * folded. Fails if no word stays. */
void word_choice_write(const struct word_choice *choice, struct word_collector collector,
                       const struct vocabulary *known, const char *path);

#endif
