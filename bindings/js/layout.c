/* index.js reads the library's structs at these offsets. */
#include <spillgram.h>

#ifdef __wasm32__
_Static_assert(sizeof(spillgram_state) == 76 && offsetof(spillgram_state, words) == 4, "state");
_Static_assert(offsetof(spillgram_typed, prefix) == 76, "typed");
_Static_assert(sizeof(spillgram_score) == 32 && offsetof(spillgram_score, tokens) == 16, "score");
_Static_assert(sizeof(spillgram_token) == 24 && offsetof(spillgram_token, log10) == 12 &&
                   offsetof(spillgram_token, ngram_length) == 16 &&
                   offsetof(spillgram_token, is_unknown) == 20,
               "token");
_Static_assert(sizeof(spillgram_suggestion) == 16 &&
                   offsetof(spillgram_suggestion, spelling) == 4 &&
                   offsetof(spillgram_suggestion, log10) == 12,
               "suggestion");
#endif
