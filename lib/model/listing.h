/* What the programs ask of a pack beyond spillgram.h. */
#ifndef LIB_MODEL_LISTING_H
#define LIB_MODEL_LISTING_H

#include "lib/include/spillgram.h"
#include "lib/text/reader.h"

struct listed_ngram {
    unsigned order;
    const spillgram_word *words; /* as in the text */
    float log10, backoff_log10;  /* -99 stands for 0 */
    bool is_context;
};

/* Visits every n-gram of a `small` pack, each right before those that start with it. A `fast` pack
 * holds only hashes, and gives SPILLGRAM_ONLY_SCORES. */
spillgram_status spillgram_list_ngrams(const spillgram_model *model,
                                       void (*visit)(void *user, const struct listed_ngram *ngram),
                                       void *user);

const struct text_settings *spillgram_model_text_settings(const spillgram_model *model);
/* Markers, and offensive or excluded words, whether the pack's vocabulary has them or not. */
bool spillgram_is_barred(const spillgram_model *model, struct text word);
/* A word as lists of barred words have it: in lower case, even where the model keeps case. */
struct text spillgram_barred_form(struct text_settings settings, struct text word,
                                  char buffer[TEXT_FOLDED_BYTES]);

#endif
