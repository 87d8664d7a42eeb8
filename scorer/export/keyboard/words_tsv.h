/* --words-tsv: each word in its usual spelling, a tab and its count, commonest first. */
#ifndef SCORER_EXPORT_KEYBOARD_WORDS_TSV_H
#define SCORER_EXPORT_KEYBOARD_WORDS_TSV_H

#include "scorer/export/export_file.h"
#include "scorer/export/keyboard/listed_words.h"

void words_tsv_write(const struct listing_flags *flags, const struct export_file *file);

#endif
