/* Any text that XML can hold is cleaned to trim lines of valid UTF-8 with no marks in them. */
#include "common/utf8.h"
#include "jobs/wiki/wikitext/cleaner.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void check_lines(struct text prose)
{
    char before = '\n';
    for (size_t i = 0; i < prose.length; before = prose.bytes[i++]) {
        char byte = prose.bytes[i];
        assert((uint8_t)byte >= ' ' || byte == '\n');
        assert(!((byte == ' ' || byte == '\n') && (before == ' ' || before == '\n')));
    }
    assert(before == '\n');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *page = allocate(size + 1, 1);
    for (size_t i = 0; i < size; i++)
        page[i] = (char)(data[i] >= ' ' || data[i] == '\t' || data[i] == '\r' ? data[i] : '\n');
    struct text wikitext = {page, size};
    struct cleaner cleaner = {0};
    struct namespaces namespaces = {0};
    struct buffer prose = {0};
    if (!utf8_count_invalid(wikitext)) {
        cleaner_is_redirect(wikitext);
        cleaner_clean(&cleaner, &namespaces, wikitext, &prose);
        check_lines(buffer_text(&prose));
        assert(!utf8_count_invalid(buffer_text(&prose)));
    }
    cleaner_free(&cleaner);
    free(prose.bytes);
    free(page);
    return 0;
}
