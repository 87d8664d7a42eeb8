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
    cleaner_clean(&cleaner, &namespaces, text_of(wikitext), &prose);
    prose.length -= prose.length > 0; /* the last newline */
    return buffer_text(&prose).bytes;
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
                              {.members = "<", .double_spaces = true},
                              {.members = "&>", .beyond_printable = true}};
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
    RUN(redirects_are_known_in_any_case_and_language);
    RUN(the_vector_scan_equals_the_plain_one);
    return check_status();
}
