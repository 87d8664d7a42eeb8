#include "common/text/icu_words.h"

#include "common/fail.h"

#include <pthread.h>
#include <unicode/ubrk.h>
#include <unicode/utext.h>

static pthread_key_t iterator_key;

static void check(UErrorCode status)
{
    if (U_FAILURE(status))
        fail("ICU cannot find words: %s; check that its data is installed", u_errorName(status));
}

static void close_iterator(void *iterator)
{
    ubrk_close(iterator);
}

static void create_key(void)
{
    check(pthread_key_create(&iterator_key, close_iterator) ? U_MEMORY_ALLOCATION_ERROR
                                                            : U_ZERO_ERROR);
}

/* ICU picks the dictionary by the script, so the root locale serves all. */
static UBreakIterator *thread_iterator(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    UBreakIterator *iterator = pthread_getspecific(iterator_key);
    if (!iterator) {
        UErrorCode status = U_ZERO_ERROR;
        iterator = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
        check(status);
        pthread_setspecific(iterator_key, iterator);
    }
    return iterator;
}

size_t icu_cut_words(struct scanner *scanner, struct text text, uint16_t ends[RUN_MAX_CHARACTERS])
{
    UBreakIterator *iterator = thread_iterator();
    UErrorCode status = U_ZERO_ERROR;
    UText utf8 = UTEXT_INITIALIZER;
    ubrk_setUText(iterator, utext_openUTF8(&utf8, text.bytes, (int64_t)text.length, &status),
                  &status);
    check(status);
    size_t count = 0;
    for (int32_t end; (end = ubrk_next(iterator)) != UBRK_DONE;) {
        const char *next = text.bytes + end;
        if (next == text_end(text) ||
            character_traits(&scanner->source, utf8_next(&next, text_end(text))) &
                CHARACTER_UNSPACED)
            ends[count++] = (uint16_t)end;
    }
    utext_close(&utf8);
    return count;
}
