#include "jobs/stats/fault.h"

#include "common/memory.h"
#include "jobs/stats/fields.h"

#include <stdlib.h>

static const char *const CAUSES[] = {
    [FAULT_NO_SEPARATOR] = "the separator is missing",
    [FAULT_EXTRA_FIELD] = "there are more than two fields (quote a name that holds the separator)",
    [FAULT_FIELD_COUNT] = "the row has more or fewer fields than the table has columns",
    [FAULT_QUOTES] = "a quoted field is not closed on its line, or text follows it",
    [FAULT_NO_NAME] = "the name is empty",
    [FAULT_LONG_NAME] = "the name is longer than the limit of 65536 bytes",
    [FAULT_NO_VALUE] = "the value is empty",
    [FAULT_NOT_A_NUMBER] = "the value is not a number such as 12, -0.5 or 1e-3, with no unit",
    [FAULT_AMBIGUOUS_COMMA] = "the value is ambiguous: give --decimal-mark , or --decimal-mark .",
    [FAULT_OTHER_MARK] = "the value does not have the --decimal-mark that was given",
    [FAULT_TOO_MANY_DIGITS] =
        "the value is past the limit of 18 digits before the point and 56 after it",
    [FAULT_NO_ROW_AT_ALL] = "the file has text but no row of a name and a number",
    [FAULT_LONG_HEADER] = "no row has come after ten lines of title and header",
};

char *fault_explain(enum fault fault, struct text line, char separator, bool is_first_line)
{
    char *excerpt = line_excerpt(line), *explanation;
    if (fault == FAULT_NO_SEPARATOR || fault == FAULT_NO_ROW_AT_ALL || fault == FAULT_LONG_HEADER)
        explanation = format_string("%s (expected name%svalue; --delimiter sets another): '%s'",
                                    CAUSES[fault],
                                    separator == '\t' ? "<tab>" : (char[]){separator, 0}, excerpt);
    else
        explanation = format_string("%s: '%s'%s", CAUSES[fault], excerpt,
                                    is_first_line ? " (if this is a header, add --header)" : "");
    free(excerpt);
    return explanation;
}
