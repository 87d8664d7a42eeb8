/* The rules of docs/text.md, as cases worked out by hand. */
#include "common/text/icu_words.h"
#include "tests/unit/check.h"

#include <math.h>

#define TEXT(literal) ((struct text){literal, sizeof(literal) - 1})
#define UNDER(settings, text, tokens) CHECK(gives(settings, TEXT_WHOLE, TEXT(text), tokens))
#define WORDS(text, tokens) UNDER("words-2", text, tokens)
#define SENTENCE(text, tokens) WORDS(text, "<s> " tokens " </s>")
#define IN(locale, text, tokens) UNDER("words-2,locale=" locale, text, "<s> " tokens " </s>")
#define SPLIT(text, tokens) UNDER("whitespace-2", text, tokens)
#define LEGACY(text, tokens) UNDER("legacy", text, tokens)
#define TYPED(text, tokens) CHECK(gives("words-2", TEXT_TYPING, TEXT(text), tokens))
#define THEN " </s> <s> "

#define TEN(piece) piece piece piece piece piece piece piece piece piece piece
#define THIRTY(piece) TEN(piece piece piece)
#define FORTY_SEVEN(piece) THIRTY(piece) TEN(piece) piece piece piece piece piece piece piece

static struct text_reader reader;

static struct text_settings settings_of(const char *string)
{
    struct text_settings settings;
    CHECK(spillgram_text_settings_parse(text_of(string), &settings));
    return settings;
}

static void init_reader(const char *string, const struct text_lexicon *lexicon)
{
    struct text_settings settings = settings_of(string);
    spillgram_text_reader_init(&reader, &settings, lexicon);
    if (!lexicon)
        text_reader_cut_as_corpus(&reader);
}

/* "|" stands for TOKEN_BREAK, and a last "..." for a typed sentence that is open. */
static bool reader_gives(const char *expected)
{
    char got[8192] = "", *end = got;
    for (size_t count; (count = spillgram_text_reader_next(&reader));) {
        for (const struct text_token *token = reader.tokens; count--; token++) {
            struct text word = token->marker == TOKEN_BREAK ? text_of("|") : token->word;
            end += sprintf(end, "%s%.*s", end > got ? " " : "", (int)word.length, word.bytes);
        }
    }
    if (reader.scanner.mode == TEXT_TYPING && spillgram_text_reader_in_sentence(&reader))
        stpcpy(end, " ...");
    if (strcmp(got, expected) != 0)
        printf("    got: %s\n", got);
    return strcmp(got, expected) == 0;
}

static bool gives(const char *settings, enum text_mode mode, struct text text, const char *expected)
{
    init_reader(settings, NULL);
    spillgram_text_reader_start(&reader, text, mode);
    return reader_gives(expected);
}

static void punctuation_and_controls_only_part_words(void)
{
    SENTENCE("Well-known (so \"they\" say): a/b, c_d", "well known so they say a b c d");
    SENTENCE("“Yes”—«non»…", "yes non");
    SENTENCE("a\0b\032c\ufeffd\u200be\u00a0f", "a b c d e f");
    SENTENCE("love ❤\ufe0f you 👨\u200d👩\u200d👧 too =\u0338", "love you too");
}

static void apostrophes_and_joiners_stay_only_inside_a_word(void)
{
    SENTENCE("Don’t 'quote' the dogs' rock'n'roll a''b", "don't quote the dogs rock'n'roll a b");
    SENTENCE("\u200cمی\u200cروم\u200d", "می\u200cروم");
    SENTENCE("\u00adco\u00adop\u00ad'\u00ads", "coop's");
}

static void words_are_lower_case_and_in_nfc(void)
{
    SENTENCE("CAFE\u0301 Café ПРИВЕТ", "café café привет");
    SENTENCE("ΟΔΟΣ ΣΟΦΟΣ Σ İz", "οδος σοφος σ iz");
    SENTENCE("J\u030c \u1112\u1161\u11ab \u212b", "\u01f0 한 å");
    SENTENCE("हिन्दी தமிழ் שָׁלוֹם", "हिन्दी தமிழ் שָׁלוֹם");
}

static void the_length_limit_counts_characters_after_normalizing(void)
{
    SENTENCE(FORTY_SEVEN("a"), FORTY_SEVEN("a"));
    SENTENCE(FORTY_SEVEN("α\u0313\u0300\u0345\u00ad"), FORTY_SEVEN("\u1f82"));
    SENTENCE("a " FORTY_SEVEN("a") "a b", "a <skip> b");
    SENTENCE("a " FORTY_SEVEN("e\u0301") "a b", "a <skip> b");
}

static void numbers_and_spoiled_words_are_skips_which_merge(void)
{
    SENTENCE("pi is 3.14 not 1,000 or 2nd, x² ٣", "pi is <skip> not <skip> or <skip>");
    SENTENCE("1 caf\xe9 au \xff lait", "<skip> au <skip> lait");
    SENTENCE("12. Go. 3 4!", "go");
    WORDS("12 @a\n\n...", "");
}

static void an_address_is_one_skip_and_its_neighbours_survive(void)
{
    SENTENCE("see:https://a.org/b_(c)_d?e=f,g#h now", "see <skip> now");
    SENTENCE("[text](http://a.org/b)and WWW.A.ORG,too", "text <skip> and <skip> too");
    SENTENCE("wait...jo.b_c+d@mail-a.org--thanks", "wait <skip> thanks");
    SENTENCE("hi,@_some_one.else/and#a_tag's", "hi <skip> and <skip>");
    SENTENCE("C# @ home, awww.so www", "c home awww so www");
    WORDS("At www.a.org/. Ask a@b.org! Or (#c).", "<s> at <skip> </s> <s> ask <skip> </s> "
                                                  "<s> or <skip> </s>");
}

static void a_stop_ends_a_sentence_before_white_space(void)
{
    WORDS("awww. b?! c.\")\u00a0d.”\te",
          "<s> awww </s> <s> b </s> <s> c </s> <s> d </s> <s> e </s>");
    SENTENCE("a.b e.g., c!d.\0e", "a b e g c d e");
    WORDS("क। ب؟ 日。本！語", "<s> क </s> <s> ب </s> <s> 日 </s> <s> 本 </s> <s> 語 </s>");
}

static void every_line_end_ends_a_sentence(void)
{
    WORDS("a\nb\rc\r\nd", "<s> a </s> <s> b </s> <s> c </s> <s> d </s>");
    WORDS("a\xc2\x85x\u2028y\u2029z\fz", "<s> a </s> <s> x </s> <s> y </s> <s> z z </s>");
}

static void whitespace_reads_as_kenlm_does(void)
{
    SPLIT("The end.\r\n\nb\rc\0d\te", "<s> The end. </s> <s> </s> <s> b c d e </s>");
    SPLIT("a\fb\u00a0c\n", "<s> a\fb\u00a0c </s>");
    SPLIT("a <skip> \xe9 <b>", "<s> a <skip> <skip> <b> </s>");
    SPLIT("", "");
}

static void legacy_drops_what_touches_punctuation_and_joins_the_rest(void)
{
    LEGACY("One two, two \"three\" four\n1\nit's '' it’s", "| one two four | it's ''");
    LEGACY("ca\xe9t \u212aIT café a\0", "| cat kit");
    LEGACY("a\rb\034c\u00a0d\u2028e", "| a b c d e");
    LEGACY(THIRTY("a") " b" THIRTY("a"), "| " THIRTY("a"));
}

static void typed_text_leaves_its_last_sentence_open(void)
{
    TYPED("", "");
    TYPED("Hello", "<s> hello ...");
    TYPED("hello. ", "<s> hello </s>");
    TYPED("hello.", "<s> hello </s>");
    TYPED("123", "<s> <skip> ...");
    TYPED("a. b 1", "<s> a </s> <s> b <skip> ...");
    CHECK(gives("whitespace-2", TEXT_TYPING, TEXT("A b."), "<s> A b. ..."));
    CHECK(gives("legacy", TEXT_TYPING, TEXT("A b."), "| a ..."));
}

static void a_stop_after_a_title_or_an_initial_ends_nothing(void)
{
    SENTENCE("Ask Mr. Tarn, DR. LEE or mrs. Orlen", "ask mr tarn dr lee or mrs orlen");
    SENTENCE("In St. Louis and ST. PAUL, e.g. The Mall", "in st louis and st paul e g the mall");
    SENTENCE("By J. A. Orlen, É. Zola and the U.S. Army", "by j a orlen é zola and the u s army");
    SENTENCE("See No. 5 of Jan. 12", "see no <skip> of jan <skip>");
    SENTENCE("It took 5 ms. Go. I said no. Then",
             "it took <skip> ms" THEN "go" THEN "i said no" THEN "then");
    SENTENCE("So do I. It's in the U.S. The end", "so do i" THEN "it's in the u s" THEN "the end");
    SENTENCE("Ask the Dr.\nNow Mr? Yes", "ask the dr" THEN "now mr" THEN "yes");
    TYPED("Dear Mr. ", "<s> dear mr ...");
}

static void a_small_letter_goes_on_with_a_sentence_that_began_with_a_capital(void)
{
    SENTENCE("Pens etc. (and ink)... are here", "pens etc and ink are here");
    SENTENCE("“Why?” she asked", "why she asked");
    SENTENCE("Это см. ниже", "это см ниже");
    SENTENCE("pens etc. are here", "pens etc" THEN "are here");
}

static void stand_ins_are_read_as_what_they_stand_for(void)
{
    SENTENCE("don´t don‘t don`t don\xc2\x92t `so`", "don't don't don't don't so");
    SENTENCE("Oﬃce ﬁrst \ufe91\ufe8e\ufe8f \ufefb", "office first باب لا");
    SENTENCE("جمـيل no\u2060te a\u200fb Ինչո՞ւ", "جميل note ab ինչու");
}

static void some_signs_stay_between_letters_of_their_kind(void)
{
    SENTENCE("COL·LEGI a·l l·", "col·legi a l l");
    SENTENCE("\"דו\"ח\" ג׳ון a\"b", "דו\"ח ג׳ון a b");
    SENTENCE("അവന\u0d4d\u200d a\u200d", "അവന\u0d4d\u200d a");
    SENTENCE("है।हम ہے۔ہم այո։ոչ", "है" THEN "हम ہے" THEN "ہم այո" THEN "ոչ");
}

static void literal_markers_are_those_markers(void)
{
    SENTENCE("<s> a <UNK> b.</s><s>c<skip>1 <d> </s>", "a <unk> b" THEN "c <skip> d");
    SPLIT("<s> <s> a <unk> </s>\nb </s> c\n\n<s> </s>",
          "<s> a <unk>" THEN "b" THEN "c </s> <s> </s> <s> </s>");
}

static void the_first_rules_have_none_of_the_corrections(void)
{
    UNDER("words", "Mr. İz don´t ﬁt <unk> l·l", "<s> mr" THEN "i\u0307z don t ﬁt unk l l </s>");
    UNDER("whitespace", "<s> a <unk>", "<s> <skip> a <skip> </s>");
}

static void a_locale_adds_its_rules(void)
{
    IN("xx", "Peut\u2011être 1990-х a--b c- -d", "peut-être <skip> a b c d");
    IN("tr", "ILIK İyi II. Dünya", "ılık iyi ıı dünya");
    IN("it", "un po’ di 'pane'", "un po' di pane");
    IN("nl", "’t is 's-Hertogenbosch 't' 'nu", "'t is 's-hertogenbosch t nu");
    IN("el", "Απ’ το πού; Εκεί\u037e Ναι", "απ' το πού" THEN "εκεί" THEN "ναι");
    IN("de", "Am 3. Mai 1990. Ein z. B. Baum", "am <skip> mai <skip>" THEN "ein z b baum");
    IN("hu", "2020. január", "<skip> január");
    IN("hi", "है|हम", "है" THEN "हम");
    IN("hy", "ժամը 10:30 է:Այո", "ժամը <skip> է" THEN "այո");
    IN("fa", "\u0643\u064a \u064a\u0654", "\u06a9\u06cc \u0626");
    IN("ro", "Ştiu t\u0327ara", "știu țara");
    IN("uk", "пʼять", "п'ять");
    IN("bg", "мо\u0301ре всѐ ѝ cafe\u0301", "море все ѝ café");
}

static void unspaced_scripts_are_cut_by_icu(void)
{
    IN("ja", "私は2020年にiPhoneを見た。", "私 は <skip> 年 に iphone を 見 た");
    IN("ja", "学生て\u3099す", "学生 です");
    IN("th", THIRTY("แมวกินปลา") "แมว", THIRTY("แมว กิน ปลา ") "แมว");
}

static void emoji_are_words_on_request(void)
{
    UNDER("words-2,emoji", "Hi😀😀 👍🏽🇫🇷🇩🇪",
          "<s> hi 😀 😀 👍🏽 🇫🇷 🇩🇪 </s>");
    UNDER("words-2,emoji", "👩\u200d❤\ufe0f\u200d👨", "<s> 👩\u200d❤\ufe0f\u200d👨 </s>");
    UNDER("words-2,emoji", "1\ufe0f\u20e3 © ©\ufe0f ♪", "<s> 1\ufe0f\u20e3 ©\ufe0f </s>");
}

static float small_model(const void *model, struct text word, bool after_start)
{
    static const struct {
        const char *word;
        float alone, after_start;
    } words[] = {{"東", -2, -2},  {"東京", -3, -3}, {"京都", -2, -2},  {"都", -4, -4},
                 {"sie", -2, -1}, {"Sie", -1, -3},  {"essen", -2, -4}, {"Essen", -3, -2}};
    (void)model;
    for (size_t i = 0; i < LENGTH_OF(words); i++)
        if (text_equal(word, text_of(words[i].word)))
            return after_start ? words[i].after_start : words[i].alone;
    return -INFINITY;
}

static void a_lexicon_cuts_unspaced_text_and_spells_a_first_word(void)
{
    const struct text_lexicon lexicon = {.log_probability = small_model};
    init_reader("words-2,locale=ja", &lexicon);
    spillgram_text_reader_start(&reader, TEXT("東京都ぬぬ東京"), TEXT_WHOLE);
    CHECK(reader_gives("<s> 東 京都 ぬぬ 東京 </s>"));
    init_reader("words-2,case=keep", &lexicon);
    spillgram_text_reader_start(&reader, TEXT("Sie essen. ESSEN Sie? Neu"), TEXT_WHOLE);
    CHECK(reader_gives("<s> sie essen" THEN "Essen Sie" THEN "Neu </s>"));
}

static void scoring_gives_a_skip_for_each_field(void)
{
    CHECK(gives("words-2", TEXT_SCORING, TEXT("3.14 1,000 www.a.org\na 1/b/2 (3)"),
                "<s> <skip> <skip> <skip>" THEN "a <skip> b <skip> <skip> </s>"));
}

static bool completes(const char *settings, const char *text, const char *context, const char *word)
{
    init_reader(settings, NULL);
    struct text unfinished = spillgram_text_reader_start_completing(&reader, text_of(text));
    return text_equal(unfinished, text_of(word)) && reader_gives(context);
}

static void the_unfinished_word_is_held_back(void)
{
    CHECK(completes("words-2", "", "", ""));
    CHECK(completes("words-2", "I (Don’", "<s> i ...", "Don’"));
    CHECK(completes("words-2", "I do ", "<s> i do ...", ""));
    CHECK(completes("words-2", "I do,", "<s> i do ...", ""));
    CHECK(completes("words-2", "Go. no", "<s> go </s>", "no"));
    CHECK(completes("words-2", "at 5p", "<s> at <skip> ...", ""));
    CHECK(completes("words-2", "il peut-", "<s> il peut ...", ""));
    CHECK(completes("words-2,locale=fr", "il peut-", "<s> il ...", "peut-"));
    CHECK(completes("words-2,locale=ja", "私は学", "<s> 私 は ...", "学"));
    CHECK(completes("whitespace-2", "a B.", "<s> a ...", "B."));
    CHECK(completes("legacy", "a B", "| a ...", "B"));
}

static struct tokenizer_findings findings_in(const char *settings, struct text text)
{
    init_reader(settings, NULL);
    spillgram_text_reader_start(&reader, text, TEXT_WHOLE);
    while (spillgram_text_reader_next(&reader))
        continue;
    return reader.scanner.findings;
}

static void findings_count_lines_invalid_bytes_and_unsegmented_runs(void)
{
    struct text text = TEXT("a\r\nb\rc\n\xe2\x80 www.x\xff.org 日本語 ไทย 私は学生です 한국어\n");
    struct tokenizer_findings found = findings_in("words-2", text);
    CHECK(found.line_ends == 4 && found.unsegmented_runs == 1);
    CHECK(found.invalid_bytes == 3 && found.first_invalid_line == 4);
    CHECK(findings_in("words-2,locale=ja", text).unsegmented_runs == 0);
    found = findings_in("whitespace-2", text);
    CHECK(found.line_ends == 3 && found.unsegmented_runs == 0);
    CHECK(found.invalid_bytes == 3 && found.first_invalid_line == 3);
}

static bool folds_to(const char *string, const char *written, const char *expected)
{
    struct text_settings settings = settings_of(string);
    char buffer[TEXT_FOLDED_BYTES];
    return text_equal(spillgram_text_fold(&settings, text_of(written), buffer), text_of(expected));
}

static void a_prefix_is_folded_as_a_word_is(void)
{
    CHECK(folds_to("words-2", "E\u0301L’", "él'"));
    CHECK(folds_to("words-2,case=keep", "E\u0301L’", "ÉL'"));
    CHECK(folds_to("words-2,locale=tr", "I", "ı"));
    CHECK(folds_to("words-2", "", ""));
    CHECK(folds_to("legacy", "Don'", "don'"));
    CHECK(folds_to("whitespace-2", "Don’", "Don’"));
}

static void settings_have_one_string_each(void)
{
    static const char *const valid[] = {"words",      "words-2",
                                        "whitespace", "whitespace-2",
                                        "legacy",     "words-2,locale=abcdefgh,case=keep,emoji"};
    static const char *const invalid[] = {"",
                                          "words-1",
                                          "words-3",
                                          "legacy-2",
                                          "words,emoji",
                                          "words-2,emoji,case=keep",
                                          "words-2,locale=",
                                          "words-2,locale=FR",
                                          "words-2,locale=abcdefghi"};
    for (size_t i = 0; i < LENGTH_OF(valid); i++) {
        struct text_settings settings = settings_of(valid[i]), first = settings_of(valid[0]);
        char string[TEXT_SETTINGS_BYTES];
        CHECK(strcmp(spillgram_text_settings_format(&settings, string), valid[i]) == 0);
        CHECK(spillgram_text_settings_equal(&settings, &first) == (i == 0));
    }
    for (size_t i = 0; i < LENGTH_OF(invalid); i++)
        CHECK(!spillgram_text_settings_parse(text_of(invalid[i]), &(struct text_settings){0}));
}

int main(void)
{
    RUN(punctuation_and_controls_only_part_words);
    RUN(apostrophes_and_joiners_stay_only_inside_a_word);
    RUN(words_are_lower_case_and_in_nfc);
    RUN(the_length_limit_counts_characters_after_normalizing);
    RUN(numbers_and_spoiled_words_are_skips_which_merge);
    RUN(an_address_is_one_skip_and_its_neighbours_survive);
    RUN(a_stop_ends_a_sentence_before_white_space);
    RUN(every_line_end_ends_a_sentence);
    RUN(whitespace_reads_as_kenlm_does);
    RUN(legacy_drops_what_touches_punctuation_and_joins_the_rest);
    RUN(typed_text_leaves_its_last_sentence_open);
    RUN(a_stop_after_a_title_or_an_initial_ends_nothing);
    RUN(a_small_letter_goes_on_with_a_sentence_that_began_with_a_capital);
    RUN(stand_ins_are_read_as_what_they_stand_for);
    RUN(some_signs_stay_between_letters_of_their_kind);
    RUN(literal_markers_are_those_markers);
    RUN(the_first_rules_have_none_of_the_corrections);
    RUN(a_locale_adds_its_rules);
    RUN(unspaced_scripts_are_cut_by_icu);
    RUN(emoji_are_words_on_request);
    RUN(a_lexicon_cuts_unspaced_text_and_spells_a_first_word);
    RUN(scoring_gives_a_skip_for_each_field);
    RUN(the_unfinished_word_is_held_back);
    RUN(findings_count_lines_invalid_bytes_and_unsegmented_runs);
    RUN(a_prefix_is_folded_as_a_word_is);
    RUN(settings_have_one_string_each);
    return check_status();
}
