/* Why a line is not a row. */
#ifndef STATS_FAULT_H
#define STATS_FAULT_H

enum fault {
    FAULT_NONE,
    FAULT_BLANK, /* nothing but spaces and separators, which is no error */
    FAULT_NO_SEPARATOR,
    FAULT_EXTRA_FIELD,
    FAULT_QUOTES,
    FAULT_NO_NAME,
    FAULT_LONG_NAME,
    FAULT_NO_VALUE,
    FAULT_NOT_A_NUMBER,
    FAULT_AMBIGUOUS_COMMA,
    FAULT_TOO_MANY_DIGITS,
    FAULT_NO_ROW_AT_ALL,
    FAULT_LONG_HEADER,
};

#endif
