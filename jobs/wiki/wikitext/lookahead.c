#include "jobs/wiki/wikitext/lookahead.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/scan.h"

enum {
    ALLOWANCE_PAGES = 4,
    ALLOWANCE_EXTRA_BYTES = 256 << 10,
};

struct lookahead lookahead_start(struct text page)
{
    return (struct lookahead){
        .end = text_end(page),
        .allowance_bytes = ALLOWANCE_PAGES * (int64_t)page.length + ALLOWANCE_EXTRA_BYTES,
    };
}

const char *lookahead_blank_line(struct lookahead *lookahead, const char *from)
{
    if (lookahead->blank_line && lookahead->blank_line >= from)
        return lookahead->blank_line;
    const char *newline = scan_to_byte('\n', from, lookahead->end);
    while (newline < lookahead->end && *skip_spaces(newline + 1) != '\n')
        newline = scan_to_byte('\n', newline + 1, lookahead->end);
    return lookahead->blank_line = newline;
}

struct delimiter lookahead_closer(struct lookahead *lookahead, const char *from,
                                  struct pairing pairing)
{
    const char *limit =
        lookahead->allowance_bytes > 0 ? lookahead->end : lookahead_blank_line(lookahead, from);
    const char *at = from;
    size_t depth = 1;
    for (struct delimiter found; at < limit && pairing.find(pairing.context, at, limit, &found);
         at = found.end) {
        if (!found.opens) {
            if (--depth == 0)
                return found;
        } else if (pairing.nests) {
            depth++;
        } else if (found.start > lookahead_blank_line(lookahead, from)) {
            limit = found.start; /* the next closer is this later opener's */
        }
    }
    const char *blank_line = lookahead_blank_line(lookahead, from);
    lookahead->allowance_bytes -= limit - blank_line;
    return (struct delimiter){blank_line, blank_line, false};
}
