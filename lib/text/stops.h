/* Which stops end a sentence under `words`. */
#ifndef LIB_TEXT_STOPS_H
#define LIB_TEXT_STOPS_H

#include "lib/text/scanner.h"

/* Takes the stop at the cursor, with the stops and closers after it. */
void spillgram_take_stops(struct scanner *scanner, struct character first);
/* A quick test. False only if a dot after this word of letters is an ordinary one. */
bool spillgram_may_be_abbreviation(struct scanner *scanner, struct text word);

#endif
