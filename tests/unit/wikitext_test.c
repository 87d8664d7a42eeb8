/* The expected texts are written from what MediaWiki shows and from docs/wiki.md. */
#include "common/random.h"
#include "jobs/wiki/wikitext/cleaner.h"
#include "jobs/wiki/wikitext/scan.h"
#include "tests/unit/check.h"

static struct cleaner cleaner;
static struct namespaces namespaces;
static struct buffer prose;

static const char *clean(const char *wikitext)
{
    prose.length = 0;
    cleaner_clean(&cleaner, &namespaces, text_of("Tarn's_[mill]/Weir (old)"), text_of(wikitext),
                  &prose);
    prose.length -= prose.length > 0; /* the last newline */
    return buffer_text(&prose).bytes;
}

static void speak(const char *language)
{
    cleaner_set_language(&cleaner, text_of(language), text_of(""));
}

#define GIVES(wikitext, expected) gives(wikitext, expected, __LINE__)

static void gives(const char *wikitext, const char *expected, int line)
{
    const char *actual = clean(wikitext);
    if (!check_that(strcmp(actual, expected) == 0, expected, __FILE__, line))
        printf("    got: %.300s\n", actual);
}

static void unknown_templates_go_whatever_they_hold(void)
{
    GIVES("a{{x|{{y|{{z}}}}|k={{w}}}} b", "a b");
    GIVES("{{box\n|a=1\n\n|b=2\n}}\ntext", "text");
    GIVES("{{box|\n{|\n|x\n|}}}\ntext", "text");
    GIVES("{{box|b=c|set={1,{2}}}}text", "text");
    GIVES("{{box|<nowiki>}}</nowiki>|<math>{{a</math>|<ref>}}</ref>}}text", "text");
    GIVES("a {{#if:x|y|z}} {{DEFAULTSORT:B}} {{{{x}}}} {{{{{y}}}}} b", "a b");
    GIVES("a{{{p}}} {{{q|b}}} {{{r|{{{s|c}}}}}}", "a b c");
    GIVES("a}} b {1, {2}}", "a b {1, {2}}");
}

static void measures_keep_their_first_unit(void)
{
    GIVES("{{Convert | 7 | mi | km | 0 | abbr = on }}", "7 mi");
    GIVES("{{cvt|abbr=on|2|-|3|kg}} {{convert|2|and|3|m|ft}}", "2–3 kg 2 and 3 m");
    GIVES("{{convert|5|ft|6|in|m}} {{convert|5|ft|0}} {{convert|9|C|F}}", "5 ft 6 in 5 ft 9 °C");
    GIVES("{{convert|2|x|3|x|4|m}} {{convert|2=km|1=8}}", "2 by 3 by 4 m 8 km");
    GIVES("{{convert|5|e6m3}} {{convert|2|e3sqmi}} {{convert|3|e6acre}}",
          "5 million m3 2 thousand sq mi 3 million acres");
    GIVES("{{convert|{{formatnum:1200}}|m<!-- x -->|ft}}", "1200 m");
    GIVES("{{frac|2}} {{frac|3|4}} {{frac|1|3|4}} {{val|5|e=3|u=kg}}", "1/2 3/4 1 3/4 5×10^3 kg");
}

static void language_templates_give_their_text(void)
{
    GIVES("{{LANG|fr|''eau''|italic=no}} {{lang|de|2=a=b}} {{lang|es|text=mar}}", "eau a=b mar");
    GIVES("{{lang-grc-gre|λόγος|logos}} {{Template:Lang_|it|sì}} {{langx|pt|rio}}", "λόγος sì rio");
    GIVES("{{transl|ar|qalam}} {{transliteration|ar|ALA|bayt}}", "qalam bayt");
    GIVES("{{nihongo|tea|茶|cha}} {{Nihongo||茶|cha}} {{nihongo||茶}}", "tea cha 茶");
    GIVES("{{nowrap|{{lang|fr|[[Paris|la ville]] {{math|1=a=b}}}}}}", "la ville a=b");
    GIVES("{{nowrap|<span style=\"x\">a {{!}} b</span>}} {{nowrap|#1}}", "a | b #1");
    GIVES("{{ill|Orm|de|Ormer|lt=the Orm}} ''Ada''{{'s}} {{USS|Kite|AM-3}}",
          "the Orm Ada's USS Kite");
}

static void dates_are_written_out(void)
{
    GIVES("{{as of|2019}}, {{As_of|2019|3|lc=y}}", "As of 2019, as of March 2019");
    GIVES("{{as of|2019|03|05}}; {{as of|2019|May|5|df=US|since=y}}",
          "As of 5 March 2019; Since May 5, 2019");
    GIVES("{{birth date|1950|1|2}}, {{death date|1990|12|2|df=yes}}, {{circa|1900}}",
          "January 2, 1950, 2 December 1990, c. 1900");
}

static void notes_comments_and_blocks_go(void)
{
    GIVES("a<REF Name = x/>b<ref\nname='y' group=n >c</Ref >d<ref name=\"p>q\"/>e", "abde");
    GIVES("a<ref>b\n\nc</ref> d<ref>e<ref>f</ref>g</ref> h<references />", "a d h");
    GIVES("a<ref name='b>c'/> d<ref name='it's'/> e<ref name f>g</ref>", "a d e");
    GIVES("a<ref>b<!-- </ref> -->c</ref> d", "a d");
    GIVES("a<!-- <ref> [[ {| <!-- --> b<!----> c <!-- x\n\ny --> d", "a b c d");
    GIVES("one\n<!-- aside -->\n<ref>x</ref>\ntwo", "one two");
    GIVES("a\n<SOURCE lang=c>\nx\n\n<!--\n</source>\n<pre>y</pre>\n<chem>H2O</chem>\nb", "a\nb");
    GIVES("a\n<gallery mode=packed>\nx.jpg|y\n</gallery>\n<timeline>\nz\n</timeline>b", "a\nb");
    GIVES("__NOTOC__a __toc__ __KEIN_INHALTSVERZEICHNIS__ __init__ b_c", "a __init__ b_c");
}

static void tables_and_headings_go(void)
{
    GIVES("a\n:{| x\n|b\n\n  {|\n|c\n  |}\nd\n|} e", "a\ne");
    GIVES("a\n{|\n| {|\n|b\n|}\nc\n|}\nd", "a\nd");
    GIVES("a\n<center>{|\nb\n|}</center>\n{|\nc\n{{end}}\nd", "a\nd");
    GIVES("a<TABLE><tr><td><table>b\n\n</table>c</td></table>d", "a\nd");
    GIVES("{{table start}}\n|-\n! a\n| b\n|}\nc", "c");
    GIVES("a\n=One=\nb\n====== Six ====== <!-- x -->\nc\n<h2>Two</h2>d\n----\ne", "a\nb\nc\nd\ne");
    GIVES("a\n{{{!}} x\n{{!}}-\nb\n{{!}}}\nc\n{{(!}}\nd\n{{!)}}\ne {{!}} f", "a\nc\ne | f");
    GIVES("!Kung is a language.\n!Year\n! Est.\n<table border>a</table>", "!Kung is a language.");
    GIVES("= 5 is the sum", "= 5 is the sum");
}

static void a_paragraph_or_an_item_is_a_line(void)
{
    GIVES("one\ntwo  \t three\r\n \r\nfour", "one two three\nfour");
    GIVES("*a\n#:* b\n::c\n; d : e [[f:g]]\n*\nh", "a\nb\nc\nd\ne f:g\nh");
    GIVES("a<ul><li>b</li><li>c</ul><blockquote>d</blockquote>{{quote|e|f}}", "a\nb\nc\nd\ne");
    GIVES("a\n int x = 1;\n A slip of the thumb.", "a\nA slip of the thumb.");
    GIVES("{{quote|\n* a\n* b}}{{columns-list|colwidth=9em|\n# c\n# d\n}}", "a\nb\nc\nd");
    GIVES(" f(x)\n She said \"go.\"", "She said \"go.\"");
    GIVES("a<BR\\>b</br>c<br\n/>d <small>e</small><sup class=x>f</sup>", "a b c d ef");
}

static void links_give_what_a_reader_sees(void)
{
    GIVES("[[a]]s [[b|c|d]]'s [[ e | f ]], [[g (h)|]] [[wikt:i]]", "as c|d's f, g i");
    GIVES("[[Star Trek: Voyager]] [[CSI: Miami]] [[:fr:a|b]] [[ :Category:c|d]] [[Media:e.ogg|f]]",
          "Star Trek: Voyager CSI: Miami b d f");
    GIVES("[HTTP://a.b ''c'' [[d]]] [//e.f g] [mailto:h@i j] [https://k] [sic] a[b[1]]",
          "c d g j [sic] a[b[1]]");
}

static void file_category_and_language_links_go(void)
{
    GIVES("a [[ image : x.png|[[b|[[c]]]] [http://d e]]] f", "a f");
    GIVES("a [[FILE:x|b\n\nc]] [[category_:D| ]][[zh-min-nan:E]][[DE:F]] g", "a g");
    GIVES("a [[Datei:x|mini|b]][[Kategorie:C]][[КАТЕГОРИЯ:D]][[Mynd:x.JPG|e]] f", "a f");
    GIVES("[[Flokkur:A]]", "Flokkur:A");
    namespaces_declare(&namespaces, 14, text_of("Flokkur"));
    GIVES("[[fLOKKUR:A]]", "");
    namespaces_free(&namespaces);
}

static void apostrophes_are_read_as_mediawiki_does(void)
{
    GIVES("''a'' '''b''' '''''c''''' ''''d'''' it's", "a b c 'd' it's");
    GIVES("l'''eau'' and '''bold'''", "l'eau and bold");
    GIVES("''A'''s and ''[[B]]'''s, ''the '''cat'''s'' ''a'''s'''''", "A's and B's, the cats as");
    GIVES("''open\n'''b''' ''''''c''''''", "open b 'c'");
}

static void text_that_only_looks_like_markup_stays(void)
{
    GIVES("a<b and c>d, 1 <2, <3, <foo>, x<y, <ref", "a<b and c>d, 1 <2, <3, <foo>, x<y, <ref");
    GIVES("x <table 3 or y> z <source of it> w", "x <table 3 or y> z <source of it> w");
    GIVES("<NOWIKI>* <ref>a</ref> <!-- b --> __TOC__ ( , )</NOWIKI>",
          "* <ref>a</ref> <!-- b --> __TOC__ ( , )");
    GIVES("[[a]]<nowiki/>s '<nowiki />'b {{nowrap|<nowiki>c|d=e</nowiki>}}", "as ''b c|d=e");
    GIVES("f() and g(a, ) stay ; so", "f() and g(a, ) stay ; so");
}

static void entities_are_decoded_once(void)
{
    GIVES("it&#146;s 1&#150;2 &#x80;&#159;", "it’s 1–2 €Ÿ");
    GIVES("&Eacute;&eacute; &#X3b1;&#946; &nvlt; &zeta;&AElig;", "Éé αβ <⃒ ζÆ");
    GIVES("&amp;lt; &lt;ref&gt; &#91;&#91;a]] AT&T &nope; &#; &#xZ;",
          "&lt; <ref> [[a AT&T &nope; &#; &#xZ;");
    GIVES("a&#10;b&#1;c&thinsp;&nbsp;d\xc2\xa0"
          "e &#xD800;&#99999999999999999999;",
          "a b c d e ��");
}

static void what_a_removal_leaves_is_tidied(void)
{
    GIVES("A ({{x}}, {{y}}; b) c (d; {{x}}) e ( {{x}} ), f", "A (b) c (d) e, f");
    GIVES("A ({{x}} or {{y}}) (({{z}})) [<ref>r</ref>] b（{{x}}）c", "A bc");
    GIVES("A (German: {{IPA|x}}; born 1) (pronounced {{IPA|y}}) (b, UK: {{x}})", "A (born 1) (b)");
    GIVES("a, {{x}}, b {{y}}. c, {{z}}. d.<ref/>. e \"{{x}}\" f", "a, b. c. d. e f");
    GIVES("\"a\"<ref/> \"b\" etc.<ref/>, c<ref/> : d {{x}} .5", "\"a\" \"b\" etc., c : d .5");
    GIVES("* {{cite}}.\n* {{cite}} – a\n* b, {{ISBN|1}}\nc:<ref/>", "a\nb\nc:");
    GIVES("A (/{{IPA|x}}/) b /{{IPA|y}}/ c '{{z}}' ‘{{z}}’ d/<ref/>/e", "A b c d//e");
    GIVES("A (<small>{{IPA|x}}</small>; ''{{y}}'') {{nowrap|({{z}}; b)}}", "A (b)");
}

static void unclosed_markup_ends_at_the_next_blank_line(void)
{
    static const char *const openers[] = {
        "{{x|",           "{{{x|",      "{{x|{{y}}", "{{lang|fr|",    "<ref>",   "<ref name=\"n\"",
        "<!--",           "<math>",     "<gallery>", "[[File:x.jpg|", "\n{|\n|", "<table>",
        "[[File:x|[[y]]", "[[Category:"};
    for (size_t i = 0; i < LENGTH_OF(openers); i++) {
        char *page = format_string("a %s lost\nlost\n \nb {{lang|fr|c}}<ref>x</ref><!-- x -->"
                                   "<math>x</math>[[File:x|[[y]]]]\n{|\nx\n\nx\n|}\n[[d]]",
                                   openers[i]);
        GIVES(page, "a\nb c\nd");
        free(page);
    }
    GIVES("a [[b|c\n\nd [http://e f\n\ng] <nowiki>''h''\n\n''i''", "a c\nd f\ng] ''h''\ni");
    GIVES("a ({{b", "a");
    GIVES("{{a|b}\n\nc\n\nthe set {1,{2}} is", "c\nthe set {1,{2}} is");
}

static char *repeated(const char *unit, size_t count)
{
    struct buffer text = {0};
    while (count-- > 0)
        buffer_put(&text, text_of(unit));
    buffer_text(&text);
    return text.bytes;
}

static void any_depth_of_markup_leaves_the_text_after_it(void)
{
    static const char *const pairs[][2] = {{"{{x|", "}}"},      {"{{nowrap|", "}}"},
                                           {"[[File:x|", "]]"}, {"<ref>", "</ref>"},
                                           {"\n{|", "\n|}"},    {"{{", "}}"}};
    for (size_t i = 0; i < LENGTH_OF(pairs); i++) {
        char *openers = repeated(pairs[i][0], 20000), *closers = repeated(pairs[i][1], 20000);
        char *closed = format_string("%sx%s {{lang|fr|end}}", openers, closers);
        char *unclosed = format_string("%s\n\n{{lang|fr|end}}", openers);
        GIVES(closed, "end");
        GIVES(unclosed, "end");
        free(openers), free(closers), free(closed), free(unclosed);
    }
}

static void words_between_random_removable_markup_all_stay(void)
{
    static const char *const pairs[][2] = {
        {"{{x|", "}}"},  {"{{y\n|k=", "\n\n}}"},   {"<ref name=a>", "</ref>"},
        {"{{{p", "}}}"}, {"[[File:x.png|", " ]]"}, {"<math>", "</math>"}};
    uint64_t seed = 5;
    for (int round = 0; round < 300; round++) {
        struct buffer page = {0};
        for (int word = 0; word < 4; word++) {
            uint32_t open[4], depth = 1 + random_below(&seed, LENGTH_OF(open));
            buffer_put(&page, text_of(" kept"));
            for (uint32_t level = 0; level < depth; level++) {
                /* Verbatim tags do not nest, so one can only be innermost. */
                open[level] = random_below(&seed, LENGTH_OF(pairs) - (level + 1 < depth));
                buffer_put(&page, text_of(pairs[open[level]][0]));
                buffer_put(&page, text_of("lost "));
            }
            while (depth-- > 0)
                buffer_put(&page, text_of(pairs[open[depth]][1]));
        }
        GIVES(buffer_text(&page).bytes + 1, "kept kept kept kept");
        free(page.bytes);
    }
}

static void french_templates_give_their_words(void)
{
    speak("fr");
    GIVES("{{date|4|6|1911}}, {{Date-|1 mai 1900}}, {{date|2019-09-01}}, {{date||mai|1900}}",
          "4 juin 1911, 1er mai 1900, 1er septembre 2019, mai 1900");
    GIVES("{{date-|19 janvier}}, {{date|02|mars}}, {{date|1|2|1900|en sport}}, {{date|1900}}",
          "19 janvier, 2 mars, 1er février 1900, 1900");
    GIVES("{{s|I}}, {{s-|14}}, {{-s-|V|e}}, {{s2-|XI|e|XII|e}}, {{sp-|I|au|III}}",
          "Ier siècle, XIVe siècle, Ve siècle av. J.-C., XIe et XIIe siècles, Ier au IIIe siècle");
    GIVES("{{1er|rang}} {{84e}} {{Ier}} {{XXe siècle}} 3{{e}} {{Le}}",
          "1er rang 84e Ier XXe siècle 3e");
    GIVES("{{unité|3|km|2}} {{nombre|2|à=3|ans}} {{citation|oui}}", "3 km2 2 à 3 ans « oui »");
}

static void the_language_chooses_the_rules(void)
{
    static const char *const cases[][3] = {
        {"de", "{{Datum|3|3|1900}} {{enS|mill}}", "3. März 1900 englisch mill"},
        {"es", "{{Siglo|XVI||S}} {{siglo|V|a|s}} {{siglo|II}}", "Siglo XVI siglo V a. C. II"},
        {"es", "{{fecha|3|5|1900}}", "3 de mayo de 1900"},
        {"pt-BR", "{{séc|XV}} {{fmtn|9}}", "século XV 9"},
        {"IT", "{{TA|1 km}} {{Senza fonte|a}}{{Senza fonte}} {{M|5|u=kg}}", "1 km a 5 kg"},
        {"ca", "{{segle|XII|s}}, {{data|3|4|1900}}", "segle XII, 3 d'abril de 1900"},
        {"ru", "{{нп5|А|Б|de|C}} {{iw|Г|||D}} {{дата|3|5|1900}}", "Б Г 3 мая 1900"},
        {"uk", "{{Не перекладено|треба=А|текст=Б}} {{ДН|3|5|1900}}", "Б 3 травня 1900"},
        {"en", "{{l|en|a}} {{m|la|b|c}} {{der|en|la|d}} 2{{e|3}} {{s-|XIV}}", "a c d 2×10^3"},
        {"fry", "a {{s-|XIV}} {{as of|1900}} {{nowrap|b}}", "a b"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        speak(cases[i][0]);
        GIVES(cases[i][1], cases[i][2]);
    }
    speak("en");
}

static void a_rule_that_doubles_its_argument_cannot_fill_the_memory(void)
{
    cleaner_set_language(&cleaner, text_of("en"), text_of("2 = {1}{1}"));
    GIVES("{{2|{{2|a}}}}", "aaaa");
    char *openers = repeated("{{2|", 39), *closers = repeated("}}", 39);
    char *page = format_string("%sa%s", openers, closers);
    CHECK(strlen(clean(page)) < 2 << 20);
    free(openers), free(closers), free(page);
    speak("en");
}

static void the_title_is_text(void)
{
    GIVES("{{PAGENAME}}, {{SUBPAGENAME}}, {{PAGENAMEBASE}}",
          "Tarn's_[mill]/Weir (old), Weir (old), Tarn's_[mill]/Weir");
}

static void variants_show_one_of_their_texts(void)
{
    GIVES("a -{b}- 2-{[c]d}-e -{f} -{g", "a b 2-{[c]d}-e -{f} -{g");
    speak("zh");
    GIVES("a-{zh-hans:b&amp;c; zh-hant:d;}-e-{A|zh-cn:f;zh-tw:g}-", "ab&cef");
    GIVES("-{T|a}--{H|b=>zh-cn:c}--{-|d}--{}-e-{R|zh:f}- -{g: h; i}-", "ezh:f g: h; i");
    GIVES("{{nowrap|-{zh;zh-hans|a -{b}- {{lang|en|c}}}-}} -{[[d|e]]}- [[f|-{g}-]]", "a b c e g");
    speak("en");
}

static void tags_of_extensions_do_not_leak(void)
{
    GIVES("<translate nowrap><!--T:1--> a <tvar|1>b</> <tvar name=2>c</tvar></translate>", "a b c");
    GIVES("<tabber>\nOne=a=b\n|-|\nTwo = c {{x|-|d}}\n|-|Three=\n* e</tabber>f", "a=b\nc\ne\nf");
    GIVES("a<infobox>\n<data>b</data>\n\n</infobox><pagelist 1=2/><DPL>c</DPL>d", "a\nd");
    GIVES("<div a=\"b<!-- > -->\" <!--\n\n-->>c<span<!-- d -->>e</span><ref <!-- f --> />g", "ceg");
}

static void a_poem_keeps_its_lines(void)
{
    GIVES("a\n<poem compact>b\n  c<br>d {{lang|fr\n|e}}\n:f</poem>\ng\nh", "a\nb\nc\nd e\nf\ng h");
    GIVES("{{quote|<poem>a\nb</poem>}}{{poem quote|c\n d\n:e}}", "a\nb\nc\nd\ne");
}

/* The text, with a ^ at each hole. */
static void has_holes(const char *wikitext, const char *expected)
{
    char *text = format_string("%s", clean(wikitext));
    for (size_t i = cleaner.holes.count; i-- > 0;) {
        int offset = (int)cleaner.holes.items[i].offset;
        char *marked = format_string("%.*s^%s", offset, text, text + offset);
        free(text);
        text = marked;
    }
    if (!check_that(strcmp(text, expected) == 0, expected, __FILE__, __LINE__))
        printf("    got: %.300s\n", text);
    free(text);
}

static void holes_are_where_words_were_lost(void)
{
    has_holes("a {{x}} b{{y}}c <math>d</math>. e.{{z}} f", "a ^b^c^. e.^ f");
    has_holes("{{x}} a<ref>b</ref> c{{cn}} d {{y}}\n\ne {{lang|fr}} f", "a c d\ne ^f");
    has_holes("a ({{x}}, {{y}}) b (c, {{z}}) [[d|e {{x}} f]]", "a ^^b (c^) e ^f");
    has_holes("{{hlist|a|{{x}}|b}} {{nowrap|{{y}}}} c {{{p}}} d{{{q|}}} e", "a^, b ^c ^d e");
}

static void redirects_are_known_in_any_case_and_language(void)
{
    CHECK(cleaner_is_redirect(text_of("\n #redirect: [[A]]")));
    CHECK(cleaner_is_redirect(text_of("#ПРЕНАСОЧВАНЕ[[A]]")));
    CHECK(!cleaner_is_redirect(text_of("#Visit [[A]]")));
    CHECK(!cleaner_is_redirect(text_of("#Redirect the river to [[A]]")));
}

static void the_vector_scan_equals_the_plain_one(void)
{
    struct stop_set sets[] = {{.members = "\1\n&[_{\xc2\xe2"},
                              {.members = "<", .double_spaces = true}};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        size_t length = random_below(&seed, 130);
        char *bytes = allocate(length + 1, 1);
        for (size_t i = 0; i <= length; i++)
            bytes[i] = (char)(random_below(&seed, 8) ? "abcdefg "[random_below(&seed, 8)]
                                                     : (char)random_next(&seed));
        struct stop_set *set = &sets[random_below(&seed, LENGTH_OF(sets))];
        const char *from = bytes + random_below(&seed, (uint32_t)length + 1);
        const char *found = scan_to_stop(set, from, bytes + length);
        CHECK(found == scan_to_stop_plain(set, from, bytes + length));
        char *copy = allocate(length + 1 - (size_t)(from - bytes), 1);
        CHECK(found == copy_to_stop(set, from, bytes + length, copy));
        CHECK(memcmp(copy, from, (size_t)(found - from)) == 0);
        free(copy);
        free(bytes);
    }
}

int main(void)
{
    speak("en");
    RUN(unknown_templates_go_whatever_they_hold);
    RUN(measures_keep_their_first_unit);
    RUN(language_templates_give_their_text);
    RUN(dates_are_written_out);
    RUN(notes_comments_and_blocks_go);
    RUN(tables_and_headings_go);
    RUN(a_paragraph_or_an_item_is_a_line);
    RUN(links_give_what_a_reader_sees);
    RUN(file_category_and_language_links_go);
    RUN(apostrophes_are_read_as_mediawiki_does);
    RUN(text_that_only_looks_like_markup_stays);
    RUN(entities_are_decoded_once);
    RUN(what_a_removal_leaves_is_tidied);
    RUN(unclosed_markup_ends_at_the_next_blank_line);
    RUN(any_depth_of_markup_leaves_the_text_after_it);
    RUN(words_between_random_removable_markup_all_stay);
    RUN(french_templates_give_their_words);
    RUN(the_language_chooses_the_rules);
    RUN(a_rule_that_doubles_its_argument_cannot_fill_the_memory);
    RUN(the_title_is_text);
    RUN(variants_show_one_of_their_texts);
    RUN(tags_of_extensions_do_not_leak);
    RUN(a_poem_keeps_its_lines);
    RUN(holes_are_where_words_were_lost);
    RUN(redirects_are_known_in_any_case_and_language);
    RUN(the_vector_scan_equals_the_plain_one);
    return check_status();
}
