/* A run: letters, marks, digits and invalid bytes, with the links that may stand between them. */
#ifndef LIB_TEXT_RUNS_H
#define LIB_TEXT_RUNS_H

#include "lib/text/characters.h"

struct run {
    const char *end;
    unsigned traits;       /* of all its characters */
    struct character next; /* the one at `end` */
    bool reaches_text_end; /* perhaps but for a link, so that typing could make it longer */
};

static inline bool is_hebrew(int32_t code)
{
    return (code >= 0x05b0 && code <= 0x05f2) || (code >= 0xfb1d && code <= 0xfb4f);
}

/* Of the scripts from Devanagari to Sinhala. */
static inline bool is_virama(int32_t code)
{
    return (code >= 0x0900 && code < 0x0d80 && code % 0x80 == 0x4d) || code == 0x0dca;
}

/* Whether a character may stand on either side of a link other than a joiner. */
static inline bool link_takes(struct character link, int32_t code)
{
    if (link.traits & CHARACTER_MIDDLE_DOT)
        return code == 'l' || code == 'L';
    return !(link.traits & CHARACTER_GERESH) || is_hebrew(code);
}

/* The character with which the run goes on after the link that is `run->next`, or else one that is
 * not CHARACTER_IN_RUN. */
static inline struct character run_past_link(struct text_source *source, struct run *run,
                                             int32_t last)
{
    struct character link = run->next, beyond = character_at(source, link.after);
    if (!(link.traits & CHARACTER_JOINER)) {
        if (!link_takes(link, last))
            return link;
        if (beyond.traits & CHARACTER_TEXT_END)
            return beyond;
        return beyond.traits & CHARACTER_STARTS_RUN && link_takes(link, beyond.code) ? beyond
                                                                                     : link;
    }
    if (source->corrected && link.code == ZERO_WIDTH_JOINER && is_virama(last)) {
        run->end = link.after;
        run->traits |= link.traits & CHARACTER_FOLDS;
        run->next = beyond;
    }
    while (beyond.traits & CHARACTER_JOINER) {
        run->traits |= beyond.traits & CHARACTER_FOLDS;
        beyond = character_at(source, beyond.after);
    }
    return beyond;
}

/* `first` has a trait of CHARACTER_STARTS_RUN. */
ALWAYS_INLINE struct run run_from(struct text_source *source, struct character first)
{
    struct run run;
    run.traits = 0;
    for (struct character inside = first;;) {
        int32_t last;
        do {
            last = inside.code;
            run.end = inside.after;
            run.traits |= inside.traits;
            inside = character_at(source, inside.after);
        } while (inside.traits & CHARACTER_IN_RUN);
        run.next = inside;
        unsigned link_traits = inside.traits;
        if (link_traits & CHARACTER_LINKS)
            inside = run_past_link(source, &run, last);
        if (!(inside.traits & CHARACTER_IN_RUN)) {
            run.reaches_text_end = inside.traits & CHARACTER_TEXT_END;
            return run;
        }
        run.traits |= link_traits & CHARACTER_FOLDS;
    }
}

#endif
