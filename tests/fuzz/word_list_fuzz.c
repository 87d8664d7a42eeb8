/* A word list is refused, or gives sorted, distinct words that are valid UTF-8. */
#include "common/fail.h"
#include "common/text/word_list.h"
#include "common/utf8.h"
#include "tests/fuzz/fuzz.h"

static void read_list(void *argument)
{
    const struct text *content = argument;
    for (enum tokenizer_kind kind = TOKENIZER_WORDS; kind <= TOKENIZER_LEGACY; kind++) {
        struct word_list list = word_list_parse(*content, "input", kind);
        for (size_t i = 0; i < list.count; i++) {
            struct text word = list.words[i];
            assert(word.length && word.length == strlen(word.bytes) && !utf8_count_invalid(word));
            assert(word_list_has(&list, word));
            assert(i == 0 || text_compare(list.words[i - 1], word) < 0);
        }
        word_list_free(&list);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text content = {(const char *)data, size};
    int status = fuzz_catch_exit(read_list, &content);
    assert(status == (utf8_objection(content) ? STATUS_FAILED : 0));
    return 0;
}
