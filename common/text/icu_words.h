/* Finds the words of scripts without spaces by ICU's dictionaries, as a corpus is counted. */
#ifndef COMMON_TEXT_ICU_WORDS_H
#define COMMON_TEXT_ICU_WORDS_H

#include "lib/text/reader.h"

/* Any number of threads may call it. */
word_cutter icu_cut_words;

/* After spillgram_text_reader_init(): the reader will cut by ICU, not by its lexicon. */
static inline void text_reader_cut_as_corpus(struct text_reader *reader)
{
    reader->scanner.cut_words = icu_cut_words;
}

#endif
