#include "lib/text/settings.h"

#include <stdio.h>

const char *spillgram_tokenizer_kind_name(enum tokenizer_kind kind)
{
    return kind == TOKENIZER_WORDS        ? "words"
           : kind == TOKENIZER_WHITESPACE ? "whitespace"
                                          : "legacy";
}

struct text_settings spillgram_text_settings_newest(enum tokenizer_kind kind)
{
    return (struct text_settings){
        .kind = kind, .rules = kind == TOKENIZER_LEGACY ? TEXT_RULES_FIRST : TEXT_RULES_NEWEST};
}

static bool take(struct text *rest, const char *prefix)
{
    size_t length = strlen(prefix);
    if (rest->length < length || memcmp(rest->bytes, prefix, length) != 0)
        return false;
    *rest = (struct text){rest->bytes + length, rest->length - length};
    return true;
}

static bool take_language(struct text *rest, char language[TEXT_LOCALE_BYTES])
{
    size_t length = 0;
    for (; length < rest->length && length < TEXT_LOCALE_BYTES - 1; length++) {
        if (rest->bytes[length] < 'a' || rest->bytes[length] > 'z')
            break;
        language[length] = rest->bytes[length];
    }
    return length >= 2 && take(rest, language);
}

bool spillgram_text_settings_parse(struct text string, struct text_settings *settings)
{
    *settings = (struct text_settings){.kind = TOKENIZER_WORDS, .rules = TEXT_RULES_FIRST};
    while (!take(&string, spillgram_tokenizer_kind_name(settings->kind)))
        if (settings->kind++ == TOKENIZER_LEGACY)
            return false;
    if (settings->kind != TOKENIZER_LEGACY && take(&string, "-2"))
        settings->rules = 2;
    if (settings->kind == TOKENIZER_WORDS && settings->rules > TEXT_RULES_FIRST) {
        if (take(&string, ",locale=") && !take_language(&string, settings->locale))
            return false;
        settings->keep_case = take(&string, ",case=keep");
        settings->emoji = take(&string, ",emoji");
    }
    return string.length == 0;
}

char *spillgram_text_settings_format(const struct text_settings *settings,
                                     char string[TEXT_SETTINGS_BYTES])
{
    snprintf(
        string, TEXT_SETTINGS_BYTES, "%s%s%s%s%s%s", spillgram_tokenizer_kind_name(settings->kind),
        settings->rules > TEXT_RULES_FIRST ? "-2" : "", *settings->locale ? ",locale=" : "",
        settings->locale, settings->keep_case ? ",case=keep" : "", settings->emoji ? ",emoji" : "");
    return string;
}

bool spillgram_text_settings_equal(const struct text_settings *a, const struct text_settings *b)
{
    return a->kind == b->kind && a->rules == b->rules && strcmp(a->locale, b->locale) == 0 &&
           a->keep_case == b->keep_case && a->emoji == b->emoji;
}
