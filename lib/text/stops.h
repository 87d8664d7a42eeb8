/* Which stops end a sentence under `words`. */
#ifndef LIB_TEXT_STOPS_H
#define LIB_TEXT_STOPS_H

#include "lib/text/scanner.h"

/* Takes the stop at the cursor, with the stops and closers after it. */
void spillgram_take_stops(struct scanner *scanner, struct character first);
/* False if a dot after this word, alone in its field, ends the sentence before any capital. */
bool spillgram_may_be_abbreviation(struct text_source *source, struct text word);

#endif
