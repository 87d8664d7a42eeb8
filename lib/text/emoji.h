/* Emoji sequences, as in Unicode's report 51: a picture with its skin tone, selector or tags, a
 * flag or a keycap, and any more of those that joiners link to it. */
#ifndef LIB_TEXT_EMOJI_H
#define LIB_TEXT_EMOJI_H

/* The end of the sequence that starts at `at`, or NULL. */
const char *spillgram_emoji_end(const char *at, const char *end);

#endif
