#include "jobs/wiki/wikitext/variants.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/names.h"
#include "jobs/wiki/wikitext/scan.h"

bool variants_exist_in(struct text language)
{
    static struct name_list languages = {
        .names = "ban|crh|gan|iu|kk|ku|mni|sh|shi|sr|tg|tly|uz|wuu|zgh|zh"};
    const char *hyphen = scan_to_byte('-', language.bytes, text_end(language));
    return name_list_holds(&languages, text_between(language.bytes, hyphen));
}

/* Returns what follows the "zh-tw:" at `at`, or NULL. */
static const char *skip_variant(const char *at)
{
    while (is_blank(*at))
        at++;
    const char *start = at;
    while (is_letter(*at) || *at == '-')
        at++;
    const char *colon = skip_spaces(at);
    return *colon == ':' && variants_exist_in(text_between(start, at)) ? colon + 1 : NULL;
}

struct text variants_shown(struct text inside)
{
    const char *start = inside.bytes, *end = text_end(inside);
    const char *bar = start + strspn(start, "ADHNRT-; ");
    if (*bar != '|') /* the flags may also be variants */
        bar = start + strspn(start, "abcdefghijklmnopqrstuvwxyz-; ");
    if (*bar == '|') {
        if (start + strcspn(start, "DHNT") < bar || *start == '-')
            return text_between(end, end);
        if (memchr(start, 'R', (size_t)(bar - start)))
            return text_between(bar + 1, end);
        start = bar + 1;
    }
    const char *arrow = strstr(start, "=>"), *first = skip_variant(start);
    if (!first)
        return text_between(start, arrow && skip_variant(arrow + 2) ? arrow : end);
    const char *stop = scan_to_byte(';', first, end);
    while (stop < end && *skip_spaces(stop + 1) && !skip_variant(stop + 1))
        stop = scan_to_byte(';', stop + 1, end);
    return text_between(skip_spaces(first), stop);
}
