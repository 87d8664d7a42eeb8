/* Why a line is not a row. */
#ifndef JOBS_STATS_FAULT_H
#define JOBS_STATS_FAULT_H

#include "lib/base/bytes.h"

enum fault {
    FAULT_NONE,
    FAULT_BLANK, /* nothing but spaces and separators, which is no error */
    FAULT_NO_SEPARATOR,
    FAULT_EXTRA_FIELD,
    FAULT_FIELD_COUNT,
    FAULT_QUOTES,
    FAULT_NO_NAME,
    FAULT_LONG_NAME,
    FAULT_NO_VALUE,
    FAULT_NOT_A_NUMBER,
    FAULT_AMBIGUOUS_COMMA,
    FAULT_OTHER_MARK,
    FAULT_TOO_MANY_DIGITS,
    FAULT_NO_ROW_AT_ALL,
    FAULT_LONG_HEADER,
};

/* The cause, any remedy, and the start of the line. The caller frees it. */
char *fault_explain(enum fault fault, struct text line, char separator, bool is_first_line);

#endif
