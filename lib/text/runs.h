/* The pieces that the rules of `words` are made of: characters, and runs of them. */
#ifndef LIB_TEXT_RUNS_H
#define LIB_TEXT_RUNS_H

#include "lib/text/characters.h"

struct character {
    int32_t code;
    unsigned traits;
    const char *after;
};

/* Passes over soft hyphens. The text's end reads as a space. */
ALWAYS_INLINE struct character character_at(const char *at, const char *end)
{
    while (LIKELY(at < end)) {
        int32_t code = utf8_next(&at, end);
        if (LIKELY(code != SOFT_HYPHEN))
            return (struct character){code, character_traits(code), at};
    }
    return (struct character){' ', CHARACTER_SPACE, end};
}

/* Letters, marks, digits and invalid bytes, with the apostrophes and joiners between them. */
struct run {
    const char *end;
    unsigned traits;       /* of all its characters */
    struct character next; /* the one at `end` */
};

/* `first` has a trait of CHARACTER_STARTS_RUN. */
ALWAYS_INLINE struct run run_from(struct character first, const char *end)
{
    struct run run;
    run.traits = 0;
    for (struct character inside = first;;) {
        do {
            run.end = inside.after;
            run.traits |= inside.traits;
            inside = character_at(inside.after, end);
        } while (inside.traits & CHARACTER_IN_RUN);
        run.next = inside;
        if (inside.traits & CHARACTER_APOSTROPHE) {
            inside = character_at(inside.after, end);
            if (!(inside.traits & CHARACTER_STARTS_RUN))
                return run;
        }
        while (inside.traits & CHARACTER_JOINER)
            inside = character_at(inside.after, end);
        if (!(inside.traits & CHARACTER_IN_RUN))
            return run;
    }
}

#endif
