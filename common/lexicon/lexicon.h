/* The lists of --vocab, as people have them: plain, with more columns (columns.h), hunspell's .dic
 * (affixes.h), or Android's .combined. */
#ifndef COMMON_LEXICON_LEXICON_H
#define COMMON_LEXICON_LEXICON_H

#include "common/string_list.h"
#include "common/text/word_list.h"

/* The words of all the lists, by the rules that are set in `collector`. NAME.dic is inflected if
 * NAME.aff is among `affix_paths`. Fails on a list without a word. */
struct word_list lexicon_read(struct word_collector collector, struct string_list paths,
                              struct string_list affix_paths);

struct affixes;

/* `affixes` may be NULL. */
void lexicon_parse(struct word_collector *collector, struct text content, const char *name,
                   struct affixes *affixes);

#endif
