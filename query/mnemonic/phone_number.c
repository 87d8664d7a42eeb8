#include "query/mnemonic/phone_number.h"

#include "common/memory.h"
#include "common/utf8.h"

#include <utf8proc.h>

static bool is_digit(int32_t character)
{
    return utf8proc_category(character) == UTF8PROC_CATEGORY_ND;
}

/* Unicode keeps each script's digits in a run from 0 to 9, and some runs follow each other. */
static char ascii_digit(int32_t digit)
{
    int32_t first = digit;
    while (is_digit(first - 1))
        first--;
    return (char)('0' + (digit - first) % 10);
}

/* Includes the dashes, thin spaces and direction marks of a number pasted from a web page. */
static bool is_separator(int32_t character)
{
    switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_PD:
    case UTF8PROC_CATEGORY_PS:
    case UTF8PROC_CATEGORY_PE:
    case UTF8PROC_CATEGORY_CF:
        return true;
    default:
        return character == U'−' || character == U'·' ||
               (character > 0 && character < 0x80 && strchr("+./\t", character));
    }
}

static char *read_digits(struct text typed, struct phone_number *number)
{
    for (const char *next = typed.bytes, *end = text_end(typed); next < end;) {
        const char *start = next;
        int32_t character = utf8_next(&next, end);
        if (character == UTF8_INVALID)
            return format_string("the number is not valid UTF-8");
        if (is_digit(character)) {
            if (number->length == KEYPAD_MAX_DIGITS)
                return format_string("a number can have at most %d digits", KEYPAD_MAX_DIGITS);
            number->digits[number->length++] = ascii_digit(character);
        } else if (!is_separator(character)) {
            bool is_control = utf8proc_category(character) == UTF8PROC_CATEGORY_CC;
            return format_string("'%.*s' (U+%04X) is not part of a phone number; give digits, with "
                                 "spaces or ( ) + - . / between them",
                                 is_control ? 0 : (int)(next - start), start, (unsigned)character);
        }
    }
    return NULL;
}

char *phone_number_read(struct text typed, struct phone_number *number)
{
    number->length = 0;
    char *fault = read_digits(typed, number);
    if (fault)
        number->length = 0;
    number->digits[number->length] = '\0';
    return fault;
}
