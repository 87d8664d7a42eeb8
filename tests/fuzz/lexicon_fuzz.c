/* A list, after a form feed its affix file: refused, or sorted, distinct words of valid UTF-8. */
#include "common/fail.h"
#include "common/lexicon/affixes.h"
#include "common/lexicon/cells.h"
#include "common/lexicon/lexicon.h"
#include "common/utf8.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void read_lexicon(void *argument)
{
    struct text rules = *(const struct text *)argument, content = take_until(&rules, "\f");
    enum tokenizer_kind kind = content.length % 2 ? TOKENIZER_WORDS : TOKENIZER_WHITESPACE;
    struct word_collector collector = {.settings = spillgram_text_settings_newest(kind),
                                       .memory_bytes = 1 << 20};
    free(affixes_encoding(rules));
    struct affixes *affixes = rules.length ? affixes_parse(rules, "input.aff") : NULL;
    lexicon_parse(&collector, content, content.length % 3 ? "input" : "input.dic", affixes);
    struct word_list list = word_collector_finish(&collector);
    for (size_t i = 0; i < list.count; i++) {
        assert(list.words[i].length && !utf8_count_invalid(list.words[i]));
        assert(i == 0 || text_compare(list.words[i - 1], list.words[i]) < 0);
    }
    word_list_free(&list);
    if (affixes)
        affixes_free(affixes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text content = {(const char *)data, size};
    int status = fuzz_catch_exit(read_lexicon, &content);
    assert(status == 0 || status == STATUS_FAILED || status == STATUS_NEEDS_MEMORY);
    return 0;
}
