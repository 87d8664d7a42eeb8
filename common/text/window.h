/* The fast path. Most fields of a text are a word that has been met before, perhaps a comma or a
 * stop, and one separator. So a window's fields are first looked up as they stand, with their
 * slots fetched ahead, and only those that the table does not hold go to the rule set. */
#ifndef COMMON_TEXT_WINDOW_H
#define COMMON_TEXT_WINDOW_H

#include "common/text/fields.h"
#include "common/text/spellings.h"
#include "lib/text/scanner.h"

enum {
    /* A blank line can be two tokens, and markers may be owed. */
    WINDOW_MAX_TOKENS = 2 * WINDOW_BYTES + ITEM_MAX_TOKENS + 4
};

/* A scanner whose tokens are those of a table of spellings. */
struct window_reader {
    struct scanner scanner;
    struct spellings table;
    fields_finder *find_fields;
    uint8_t punctuation_endings[256];
    bool is_inside_field;
    const char *name; /* of the text, for messages */
};

void window_reader_init(struct window_reader *reader, const struct text_settings *settings,
                        size_t budget_bytes);
/* Moves the scanner on, by at most a window and the rest of an item. False, with nothing done, if
 * the table might not hold the new words. */
bool window_read(struct window_reader *reader);

#endif
