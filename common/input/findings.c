#include "common/input/findings.h"

#include "common/memory.h"

#include <inttypes.h>
#include <stdlib.h>

static void add(struct input_count *total, uint64_t count, uint64_t line, struct text name)
{
    if (count > 0 && !total->first)
        total->first =
            format_string("line %" PRIu64 " of %.*s", line, (int)name.length, name.bytes);
    total->count += count;
}

void input_tally_add(struct input_tally *tally, const struct input_findings *findings)
{
    uint64_t before = findings->starts_file ? 0 : tally->lines_before;
    add(&tally->skipped_records, findings->skipped_records, before + findings->first_skipped_line,
        findings->name);
    add(&tally->invalid_bytes, findings->invalid_bytes, before + findings->first_invalid_line,
        findings->name);
    struct text doubt = findings->doubt;
    if (findings->starts_file && doubt.length > 0 && tally->doubts.count++ == 0)
        tally->doubts.first = format_string("%.*s", (int)doubt.length, doubt.bytes);
    tally->lines_before = before + findings->line_ends;
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

void input_tally_warn(struct input_tally *tally, void (*warn)(const char *format, ...))
{
    const struct input_count doubts = tally->doubts, skipped = tally->skipped_records,
                             invalid = tally->invalid_bytes;
    if (doubts.count == 1)
        warn("%s", doubts.first);
    else if (doubts.count > 1)
        warn("%s. The format of %" PRIu64 " more file%s is in doubt", doubts.first,
             doubts.count - 1, plural(doubts.count - 1));
    if (skipped.count)
        warn("skipped %" PRIu64 " malformed record%s, the first on %s", skipped.count,
             plural(skipped.count), skipped.first);
    if (invalid.count)
        warn("%" PRIu64 " invalid UTF-8 byte%s, the first on %s; the words that hold them are "
             "lost. If the text is in another encoding, name it with --encoding",
             invalid.count, plural(invalid.count), invalid.first);
    free(doubts.first);
    free(skipped.first);
    free(invalid.first);
    *tally = (struct input_tally){0};
}
