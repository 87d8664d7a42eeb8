/* Typed numbers, words for the keypad, and the lists of followers in a damaged database. */
#include "common/database/frequent.h"
#include "common/memory.h"
#include "query/mnemonic/phone_number.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void check_number(struct text typed)
{
    struct phone_number number;
    char *fault = phone_number_read(typed, &number);
    assert(strspn(number.digits, "0123456789") == number.length);
    assert(!fault || number.length == 0);
    free(fault);
}

static void check_word(struct text word)
{
    char digits[KEYPAD_MAX_DIGITS];
    for (size_t length = keypad_spell(word, digits); length-- > 0;)
        assert(digits[length] >= '2' && digits[length] <= '9');
}

static void check_followers(struct text blob)
{
    const word_id last = 1000;
    size_t length = frequent_length(blob);
    struct counted_word *words = allocate(length, sizeof *words);
    if (frequent_read(blob, last, words))
        for (size_t i = 0; i < length; i++)
            assert(words[i].word > (i ? words[i - 1].word : NO_WORD) && words[i].word <= last);
    free(words);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text text = {(const char *)data, size};
    check_number(text);
    check_word(text);
    check_followers(text);
    return 0;
}
