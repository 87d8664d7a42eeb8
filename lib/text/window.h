/* The fast path. Most fields of a text are a word that has been met before, perhaps a comma or a
 * stop, and one separator. So a window's fields are first looked up as they stand, with their
 * slots fetched ahead, and only those that the table does not hold go to the rule set. */
#ifndef LIB_TEXT_WINDOW_H
#define LIB_TEXT_WINDOW_H

#include "lib/text/fields.h"
#include "lib/text/scanner.h"

enum {
    /* A blank line can be two tokens, and markers may be owed. */
    WINDOW_MAX_TOKENS = 2 * WINDOW_BYTES + 8
};

/* Moves the scanner on, by at most a window and the rest of an item. False, with nothing done, if
 * the table might not hold the new words. */
bool window_read(struct scanner *scanner, enum tokenizer_kind kind, fields_finder *find_fields);

#endif
