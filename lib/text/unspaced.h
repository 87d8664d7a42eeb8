/* Scripts that are written without spaces: Chinese, Japanese, Thai, Khmer, Lao and Burmese. */
#ifndef LIB_TEXT_UNSPACED_H
#define LIB_TEXT_UNSPACED_H

#include "lib/text/scanner.h"

/* Takes the first words of the stretch of such letters that begins at the cursor. */
void spillgram_take_unspaced(struct scanner *scanner);
/* Whether a run has more such letters than nearly any one word has. */
bool spillgram_looks_unsegmented(struct text_source *source, struct text run);
/* Does a word_cutter's job: finds the likeliest words, each taken alone. Letters that are in none
 * of the lexicon's words stay together. If `completes`, the last may be only the start of a word.
 */
size_t spillgram_cut_by_lexicon(struct text_source *source, const struct text_lexicon *lexicon,
                                struct text text, bool completes,
                                uint16_t ends[RUN_MAX_CHARACTERS]);

#endif
