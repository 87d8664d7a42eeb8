/* Lists of one word a line. */
#include "common/text/word_list.h"
#include "tests/unit/check.h"

#define TEXT(literal) ((struct text){literal, sizeof(literal) - 1})

static void a_word_list_is_read_as_people_save_it(void)
{
    struct text content = TEXT("\ufeffZoo\r\n\r\n  Don’t\u00a0\t\rCAFE\u0301\nzoo\n\ufeffa\n\032");
    struct word_list list = word_list_parse(content, "list", TOKENIZER_WORDS);
    static const char *const expected[] = {"a", "café", "don't", "zoo"};
    CHECK(list.count == LENGTH_OF(expected));
    for (size_t i = 0; i < LENGTH_OF(expected); i++)
        CHECK(word_list_has(&list, text_of(expected[i])));
    CHECK(!word_list_has(&list, text_of("Zoo")));
    word_list_free(&list);

    list = word_list_parse(TEXT("Zoo\nf*\n"), "list", TOKENIZER_WHITESPACE);
    CHECK(list.count == 2 && word_list_has(&list, text_of("Zoo")));
    word_list_free(&list);
}

int main(void)
{
    RUN(a_word_list_is_read_as_people_save_it);
    return check_status();
}
