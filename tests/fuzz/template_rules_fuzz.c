/* A file of rules is refused, or cleans a page to valid UTF-8. The data serves as both. */
#include "common/utf8.h"
#include "jobs/wiki/wikitext/cleaner.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static struct cleaner cleaner;

static void read_rules(void *rules)
{
    cleaner_set_language(&cleaner, text_of("fr"), *(struct text *)rules);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *bytes = memcpy(allocate(size + 1, 1), data, size);
    struct text text = {bytes, size};
    struct buffer prose = {0};
    if (fuzz_catch_exit(read_rules, &text) == 0) {
        cleaner_clean(&cleaner, &(struct namespaces){0}, text_of("A"), text, &prose);
        assert(!utf8_count_invalid(buffer_text(&prose)));
    }
    free(prose.bytes);
    free(bytes);
    return 0;
}
