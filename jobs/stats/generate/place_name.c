#include "jobs/stats/generate/place_name.h"

#include "common/random.h"

/* A word is a capital, a vowel, and then consonants and vowels by turns. Each list is of choices
 * with a bar after each; a repeated one is that much more likely. */
struct script {
    uint32_t percent;
    const char *capitals, *vowels, *consonants, *joiners;
};

static const struct script SCRIPTS[] = {
    {78, "B|C|D|F|G|H|J|K|L|M|N|P|R|S|T|V|W|Y|Z|Br|Ch|St|Al|Ed|Os|",
     "a|a|a|e|e|e|i|i|o|o|o|u|u|y|ou|ia|",
     "b|c|d|g|h|k|l|l|m|m|n|n|p|r|r|s|s|t|t|v|w|z|nd|ng|rg|st|", " | | | | |-|-| de |'|"},
    {12, "B|D|G|K|L|M|N|P|R|S|T|Z|Ç|Ł|Š|Ż|", "a|e|i|o|u|a|á|ã|ä|é|è|í|ó|ö|ø|ü|ā|",
     "b|d|g|k|l|m|n|r|s|t|v|z|ç|ñ|ş|ř|", " |-|"},
    {4, "Б|В|Г|Д|К|Л|М|Н|П|Р|С|Т|", "а|е|и|о|у|я|", "в|г|д|ж|к|л|м|н|р|с|т|ч|", " |-|"},
    {1, "Β|Δ|Θ|Κ|Λ|Μ|Ν|Π|Σ|Τ|", "α|ε|η|ι|ο|ά|", "θ|κ|λ|μ|ν|ρ|σ|τ|", " |"},
    {2, "ب|ج|د|ر|س|ع|ق|م|", "ا|و|ي|", "ب|ح|د|ر|س|ف|ل|م|ن|", " |"},
    {1, "क|ग|ज|द|न|प|ब|म|र|स|", "ा|ि|ी|ु|े|ो|", "क|ट|ड|त|न|प|म|र|ल|व|", " |"},
    {2, "東|西|南|北|大|新|長|高|青|金|", "山|川|海|江|田|島|原|林|石|松|",
     "州|城|陽|安|平|崎|浜|门|", "|"},
};

struct draft {
    char *bytes;
    size_t length;
    uint64_t *random;
};

/* Tries random bytes of the list until one starts a choice. */
static void append_one_of(struct draft *draft, const char *choices)
{
    uint32_t list_bytes = (uint32_t)strlen(choices), at;
    do
        at = random_below(draft->random, list_bytes);
    while (at && choices[at - 1] != '|');
    size_t length = strcspn(choices + at, "|");
    memcpy(draft->bytes + draft->length, choices + at, length);
    draft->length += length;
}

/* Of 3 to 10 bytes, and the rest of a letter that begins within them; most are near 7. */
static void append_word(struct draft *draft, const struct script *script)
{
    size_t end = draft->length + 3 + random_below(draft->random, 4);
    end += random_below(draft->random, 5);
    append_one_of(draft, script->capitals);
    for (bool vowel = true; draft->length < end; vowel = !vowel)
        append_one_of(draft, vowel ? script->vowels : script->consonants);
}

struct text place_name_invent(char buffer[PLACE_NAME_MAX_BYTES], uint64_t *random)
{
    enum {
        LONGEST_WORD_BYTES = 20 /* with its joiner */
    };
    const struct script *script = SCRIPTS;
    for (uint32_t draw = random_below(random, 100); draw >= script->percent; script++)
        draw -= script->percent;
    struct draft draft = {buffer, 0, random};
    append_word(&draft, script);
    for (uint32_t percent = 12; random_below(random, 100) < percent; percent = 25) {
        if (draft.length + LONGEST_WORD_BYTES > PLACE_NAME_MAX_BYTES)
            break;
        append_one_of(&draft, script->joiners);
        append_word(&draft, script);
    }
    return (struct text){buffer, draft.length};
}
