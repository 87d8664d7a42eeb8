/* Hunspell's affix file, as hunspell(5) describes it: the rules that turn a stem of the .dic file
 * into its forms, such as walk/DS into walk, walked and walks.
 *
 * A form has at most one prefix and two suffixes. Compounds are not made. */
#ifndef COMMON_LEXICON_AFFIXES_H
#define COMMON_LEXICON_AFFIXES_H

#include "common/text/word_list.h"

struct affixes;

/* The encoding that the file declares, by iconv's name, for the caller to free(); or NULL. */
char *affixes_encoding(struct text content);
/* The content must outlive the result. */
struct affixes *affixes_parse(struct text content, const char *name);
void affixes_free(struct affixes *affixes);
void affixes_add_forms(struct affixes *affixes, struct text stem, struct text flags,
                       struct word_collector *collector);

#endif
