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

static void check_holes(const struct holes *holes, struct text prose)
{
    size_t last = 1;
    for (size_t i = 0; i < holes->count; last = holes->items[i++].offset) {
        size_t offset = holes->items[i].offset;
        assert(offset >= last && offset < prose.length && (prose.bytes[offset] & 0xc0) != 0x80);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *page = allocate(size + 1, 1);
    for (size_t i = 0; i < size; i++)
        page[i] = (char)(data[i] >= ' ' || data[i] == '\t' || data[i] == '\r' ? data[i] : '\n');
    struct text wikitext = {page, size};
    static struct cleaner cleaners[2];
    struct cleaner *cleaner = &cleaners[size % 2];
    if (cleaner->rules.count == 0)
        cleaner_set_language(cleaner, text_of(size % 2 ? "fr" : "en"), text_of("2 = {1}{1}"));
    struct namespaces namespaces = {0};
    struct buffer prose = {0};
    if (!utf8_count_invalid(wikitext)) {
        cleaner_is_redirect(wikitext);
        cleaner_clean(cleaner, &namespaces, text_of("A/b (c)"), wikitext, &prose);
        check_lines(buffer_text(&prose));
        check_holes(&cleaner->holes, buffer_text(&prose));
        assert(!utf8_count_invalid(buffer_text(&prose)));
    }
    free(prose.bytes);
    free(page);
    return 0;
}
