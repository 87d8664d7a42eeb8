#include "reducer/merge/input_warnings.h"

#include "common/model/run_files.h"
#include "common/task_report.h"

#include <inttypes.h>

void input_warnings_report(const struct text *findings, size_t chunk_count)
{
    uint64_t invalid_bytes = 0, unsegmented_runs = 0, lines_before = 0, first_invalid_line = 0;
    struct text invalid_file = {0}, unsegmented_file = {0};
    for (size_t chunk = 0; chunk < chunk_count; chunk++) {
        for (struct text unread = findings[chunk]; unread.length > 0;) {
            struct slice_findings slice = slice_findings_take(&unread);
            if (slice.offset == 0)
                lines_before = 0;
            if (invalid_bytes == 0) {
                invalid_file = slice.name;
                first_invalid_line = lines_before + slice.first_invalid_line;
            }
            if (unsegmented_runs == 0)
                unsegmented_file = slice.name;
            invalid_bytes += slice.invalid_bytes;
            unsegmented_runs += slice.unsegmented_runs;
            lines_before += slice.line_ends;
        }
    }
    task_report_add_total("invalid_bytes", invalid_bytes);
    if (invalid_bytes)
        task_report_add_warning("%" PRIu64 " invalid UTF-8 byte%s, the first on line %" PRIu64
                                " of %.*s; the words that hold them are lost. If the text is in "
                                "another encoding, name it with --encoding",
                                invalid_bytes, invalid_bytes == 1 ? "" : "s", first_invalid_line,
                                (int)invalid_file.length, invalid_file.bytes);
    if (unsegmented_runs)
        task_report_add_warning(
            "%.*s has text in a script that is written without spaces, such as "
            "Chinese, Japanese or Thai (%" PRIu64 " runs in all); each run counts as "
            "one word, so segment such text first",
            (int)unsegmented_file.length, unsegmented_file.bytes, unsegmented_runs);
}
