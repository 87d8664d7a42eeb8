/* The templates that carry words of a sentence. All others are dropped.
 *
 * A rule starts with its names, parted by `|`. "lang-" stands for lang-fr, lang-de and so on, and
 * "formatnum:" for a parser function. In the pattern:
 *
 *   {1}  {text}   that argument; without it, the template gives nothing
 *   {text,2}      the first of these that is given
 *   {last}        the last numbered argument
 *   [a|b]         the first choice whose arguments are all given, if any; these do not nest
 *
 * A pattern should write no argument twice, or nested calls would double in size at each level. */
#include "jobs/wiki/wikitext/template_writers.h"

const struct template_rule TEMPLATE_RULES[] = {
    /* Measures and numbers */
    {"convert|cvt|unit|unité|nombre", "", template_write_measure},
    {"val", "[{p}]{1}[ {2} {3}| ± {2}][×10^{e}][ {u,ul}][/{up,upl}][{s}]", NULL},
    {"e|x10^", "×10^{1}", NULL},
    {"frac|fraction|sfrac", "[{1} {2}/{3}|{1}/{2}|1/{1}]", NULL},
    {"formatnum:|formatnum|formnum|format price|formatprice|nts|round|sigfig", "{1}", NULL},
    {"height", "[{m} m|{cm} cm|{ft} ft {in} in|{ft} ft]", NULL},
    {"höhe", "{1} m", NULL},
    {"track gauge|railgauge|rail gauge", "{1}", NULL},
    {"solar mass", "[{1} ]M☉", NULL},
    {"solar radius", "[{1} ]R☉", NULL},
    {"solar luminosity", "[{1} ]L☉", NULL},
    {"earth mass", "[{1} ]M🜨", NULL},
    {"jupiter mass", "[{1} ]MJ", NULL},
    {"sqrt|radic", "√{1}", NULL},
    {"gaps", "", template_write_joined},
    {"us$|usd|us dollar", "US$[{1}]", NULL},
    {"a$|aud", "A$[{1}]", NULL},
    {"cad|ca$|can$", "CA$[{1}]", NULL},
    {"gbp|£", "£[{1}]", NULL},
    {"eur|euro|€", "€[{1}]", NULL},
    {"jpy|cny|yen|¥", "¥[{1}]", NULL},
    {"inr|inrconvert|₹", "₹[{1}]", NULL},
    {"currency", "{1,amount}[ {2,code}]", NULL},

    /* Dates */
    {"as of|asof", "[{post}]", template_write_as_of},
    {"birth date|birth date and age|bda|dob|death date|death date and age|dda|start date|"
     "start date and age|end date|dts",
     "", template_write_date},
    {"date|birth-date|death-date|start-date|end-date|birth year and age|oldstyledateny", "{1}",
     NULL},
    {"oldstyledate", "{1}[ {2}]", NULL},
    {"circa|c.|ca|ca.", "c.[ {1}][ – c. {2}]", NULL},
    {"floruit|fl|fl.", "fl.[ {1}][–{2}]", NULL},
    {"reign|r.", "r.[ {1}][–{2}]", NULL},
    {"born in|born-in", "b.[ {1}]", NULL},
    {"died in|died-in", "d.[ {1}]", NULL},
    {"bce", "[{1} ]BCE", NULL},
    {"ce", "[{1} ]CE", NULL},

    /* Other languages */
    {"lang|langx|langue|wikt-lang|wt|rtl-lang|script", "{text,2}", NULL},
    {"lang-|script/|nastaliq|nq|polytonic|hebrew|en|de|fr|el|la", "{text,1}", NULL},
    {"transl|transliteration|translit|tlit|xlit", "{text,3,2}", NULL},
    {"iast", "{1}", NULL},
    {"nihongo|nihongo foot|nihongo krt", "{1,3,2}", NULL},
    {"nihongo2|読み仮名|ruby", "{1}", NULL},
    {"nihongo3", "{3,1,2}", NULL},
    {"zh|lang-zh", "{c,s,t,1,p}", NULL},
    {"korean", "{hangul,1,rr}", NULL},
    {"native name", "{2}", NULL},
    {"lit|lit.|literally|literal translation", "lit. '{1}'", NULL},
    {"translation", "transl.[ {1}]", NULL},
    {"aka|a.k.a.|also known as", "a.k.a.[ {1}]", NULL},
    {"gloss", "'{1}'", NULL},
    {"née|nee", "née[ {1}]", NULL},

    /* Formatting */
    {"nowrap|nobr|nobreak|no wrap|avoid wrap|nowraplinks|small|smaller|midsize|big|larger|large|"
     "huge|em|strong|var|mvar|math|sub|sup|sc|smallcaps|small caps|sc2|allcaps|nocaps|mono|samp|"
     "kbd|code|u|underline|overline|strikethrough|nobold|noitalic|not a typo|notatypo|"
     "proper name|typo|as written|text|abbr|abbrlink|tooltip|dfn|vr|lc:|uc:|lcfirst:|ucfirst:",
     "{1,text}", NULL},
    {"resize|font color|fontcolor|font colour", "{text,last}", NULL},
    {"color|colour", "{2}", NULL},
    {"font", "{text,1}", NULL},
    {"sic", "{1}[{2}]", NULL},
    {"tt|tq|wrap|noitalics|sans-serif|serif|highlight", "{1,text}", NULL},
    {"angbr|angle bracket", "⟨{1}⟩", NULL},
    {"\"|zitat-inline", "„{Text,1}“", NULL},
    {"key press|keypress", "+", template_write_joined},
    {"chem|chem2|linktext", "", template_write_joined},
    {"hlist|enum", ", ", template_write_joined},
    {"nuclide", "{1}-{2}", NULL},
    {"citation needed span|cn span|cns|clarify span|要出典範囲|いつ範囲", "{text,1}", NULL},
    {"visible anchor|vanchor", "{text,1}", NULL},
    {"blockquote|quote|cquote|quotation|bquote|poemquote|poem quote|zitat", "{text,quote,Text,1}",
     template_write_paragraph},
    {"columns-list|columns list|collist", "{last}", template_write_paragraph},
    {"pb|paragraph break|paragraph", "", template_write_paragraph},

    /* Links and names */
    {"ill|interlanguage link|interlanguage link multi|illm|仮リンク|lien", "{lt,label,texte,1}",
     NULL},
    {"w|wikt|broken wikt link", "{2,1}", NULL},
    {"section link|slink", "[{1} ]§ {2}", NULL},
    {"flag|flagcountry|flagu", "{name,1}", NULL},
    {"rws|stnlnk|stn|station", "{1}", NULL},
    {"sortname", "{1} {2}", NULL},
    {"ship", "[{1} ]{2}", NULL},
    {"uss", "USS {1}", NULL},
    {"hms", "HMS {1}", NULL},
    {"hmas", "HMAS {1}", NULL},
    {"hmcs", "HMCS {1}", NULL},
    {"sms", "SMS {1}", NULL},
    {"rms", "RMS {1}", NULL},
    {"ss", "SS {1}", NULL},
    {"mv", "MV {1}", NULL},
    {"sclass|sclass2", "{1}-class {2}", NULL},
    {"mp|mpl", "{1}[{2}]", NULL},
    {"harvtxt|harvp", "[{1} et al. ({5})|{1}, {2} & {3} ({4})|{1} & {2} ({3})|{1} ({2})]", NULL},
    {"bibleverse|bible verse|bibleref|bibleref2", "[{1} ]{2}[ {3}]", NULL},

    /* Characters */
    {"nbsp|nbs|spaces|space|sp|thinsp|thin space|hair space|hsp|en space|em space|br|break", " ",
     NULL},
    {"ndash|en dash|endash|--", "–", NULL},
    {"mdash|em dash|emdash", "—", NULL},
    {"snd|snds|spnd|sndash|spaced ndash|spaced en dash|dash", " – ", NULL},
    {"nbhyph|hyphen", "-", NULL},
    {"dot|·|middot|•|bull", " · ", NULL},
    {"'|`|apostrophe", "'", NULL},
    {"'s", "'s", NULL},
    {"' \"|'\"", "'\"", NULL},
    {"\" '|\"'", "\"'", NULL},
    {"-\"", "\"", NULL},
    {"=", "=", NULL},
    {"!|pipe", "|", NULL},
    {"colon", ":", NULL},
    {"times", "×", NULL},
    {"okina", "ʻ", NULL},
    {"ayin", "ʿ", NULL},
    {"hamza", "ʾ", NULL},
    {"pi", "π", NULL},
    {"eqm", "⇌", NULL},

    /* These stand for a table's `{|` and `|}`. */
    {"(!", "\n{|", template_write_markup},
    {"end|s-end|!)|table end|end table|end box", "\n|}\n", template_write_markup},
};

const size_t TEMPLATE_RULE_COUNT = LENGTH_OF(TEMPLATE_RULES);
