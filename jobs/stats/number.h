/* Reads a value as people and programs write it: -12.5, 1.250,50, .5 or 5e-05. */
#ifndef JOBS_STATS_NUMBER_H
#define JOBS_STATS_NUMBER_H

#include "jobs/stats/fault.h"
#include "jobs/stats/tally.h"

/* What a file's numbers tell of its decimal mark. Only 1.234 and 1,234 need an assumption. */
enum mark_evidence {
    SHOWS_POINT = 1,
    SHOWS_COMMA = 2,
    SHOWS_THOUSANDS_COMMA = 4,
    ASSUMES_POINT = 8,
    ASSUMES_COMMA = 16,
    SHOWS_NO_MARK = 32,
};

struct decimal_mark {
    char mark;     /* with 0, a point is assumed in 1.234, and 1,234 is a fault */
    bool is_given; /* by the user, so that a number with the other mark is a fault */
};

struct number {
    amount floor;
    amount_tail tail;
    unsigned evidence;
};

enum fault number_parse(struct text text, struct decimal_mark decimal, struct number *number);
/* The mark that all of this evidence points to, or 0. */
char number_settle_mark(unsigned evidence);

static inline bool number_marks_conflict(unsigned evidence)
{
    return (evidence & ASSUMES_POINT && evidence & SHOWS_COMMA) ||
           (evidence & ASSUMES_COMMA && evidence & SHOWS_POINT);
}

#endif
