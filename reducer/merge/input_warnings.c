#include "reducer/merge/input_warnings.h"

#include "common/model/run_files.h"
#include "common/task_report.h"

#include <inttypes.h>

/* A trace of unsegmented text, such as a quoted name, does a model no harm. */
enum {
    WORDS_PER_HARMLESS_STRETCH = 50
};

void input_warnings_report(const struct text *findings, size_t chunk_count, uint64_t words)
{
    struct input_tally tally = {0};
    uint64_t unsegmented_runs = 0;
    struct text unsegmented_file = {0};
    for (size_t chunk = 0; chunk < chunk_count; chunk++) {
        for (struct text unread = findings[chunk]; unread.length > 0;) {
            struct slice_findings slice = slice_findings_take(&unread);
            input_tally_add(&tally, &slice.input);
            if (unsegmented_runs == 0)
                unsegmented_file = slice.input.name;
            unsegmented_runs += slice.unsegmented_runs;
        }
    }
    task_report_add_total("invalid_bytes", tally.invalid_bytes.count);
    task_report_add_total("skipped_records", tally.skipped_records.count);
    input_tally_warn(&tally, task_report_add_warning);
    if (unsegmented_runs * WORDS_PER_HARMLESS_STRETCH > words)
        task_report_add_warning(
            "%.*s has text in a script that is written without spaces, such as "
            "Chinese, Japanese or Thai (%" PRIu64 " stretches in all), and each counts as "
            "one word, so give its language with --locale, such as --locale zh, ja or th",
            (int)unsegmented_file.length, unsegmented_file.bytes, unsegmented_runs);
}
