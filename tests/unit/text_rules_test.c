/* The rules of docs/text.md, as cases worked out by hand. */
#include "common/text/phrase.h"
#include "common/text/word_list.h"
#include "tests/unit/check.h"

#define TEXT(literal) ((struct text){literal, sizeof(literal) - 1})
#define WORDS(text, tokens) CHECK(gives(TOKENIZER_WORDS, PHRASE_WHOLE, TEXT(text), tokens))
#define SENTENCE(text, tokens) WORDS(text, "<s> " tokens " </s>")
#define SPLIT(text, tokens) CHECK(gives(TOKENIZER_WHITESPACE, PHRASE_WHOLE, TEXT(text), tokens))
#define LEGACY(text, tokens) CHECK(gives(TOKENIZER_LEGACY, PHRASE_WHOLE, TEXT(text), tokens))
#define TYPED(text, tokens) CHECK(gives(TOKENIZER_WORDS, PHRASE_TYPING, TEXT(text), tokens))

#define TEN(piece) piece piece piece piece piece piece piece piece piece piece
#define THIRTY(piece) TEN(piece piece piece)
#define FORTY_SEVEN(piece) THIRTY(piece) TEN(piece) piece piece piece piece piece piece piece

static struct phrase_reader *readers[TOKENIZER_LEGACY + 1];

/* "|" stands for TOKEN_BREAK, and a last "..." for an open sentence. The second reading finds the
 * words in the table, and so takes the other path. */
static bool gives(enum tokenizer_kind kind, enum phrase_ending ending, struct text text,
                  const char *expected)
{
    for (int reading = 0; reading < 2; reading++) {
        struct phrase phrase = phrase_read(readers[kind], text, ending);
        char got[1024] = "", *end = got;
        for (size_t i = 0; i < phrase.count; i++) {
            const struct phrase_token *token = &phrase.tokens[i];
            end = stpcpy(stpcpy(end, i ? " " : ""),
                         token->marker == TOKEN_BREAK ? "|" : token->word.bytes);
        }
        stpcpy(end, phrase.open ? " ..." : "");
        if (strcmp(got, expected) != 0) {
            printf("    got: %s\n", got);
            return false;
        }
    }
    return true;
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
    SENTENCE("ΟΔΟΣ ΣΟΦΟΣ Σ İz", "οδος σοφος σ i\u0307z");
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
    WORDS("Awww. b?! c.\")\u00a0d.”\te",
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
    SPLIT("<s> </s> <unk> <skip> \xe9 <b>", "<s> <skip> <skip> <skip> <skip> <skip> <b> </s>");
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
    CHECK(gives(TOKENIZER_WHITESPACE, PHRASE_TYPING, TEXT("A b."), "<s> A b. ..."));
    CHECK(gives(TOKENIZER_LEGACY, PHRASE_TYPING, TEXT("A b."), "| a ..."));
}

static struct tokenizer_findings findings_in(enum tokenizer_kind kind, struct text text)
{
    return phrase_read(readers[kind], text, PHRASE_WHOLE).findings;
}

static void findings_count_lines_invalid_bytes_and_unsegmented_runs(void)
{
    struct text text = TEXT("a\r\nb\rc\n\xe2\x80 www.x\xff.org 日本語 ไทย 私は学生です 한국어\n");
    for (int reading = 0; reading < 2; reading++) {
        struct tokenizer_findings found = findings_in(TOKENIZER_WORDS, text);
        CHECK(found.line_ends == 4 && found.unsegmented_runs == 1);
        CHECK(found.invalid_bytes == 3 && found.first_invalid_line == 4);
        found = findings_in(TOKENIZER_WHITESPACE, text);
        CHECK(found.line_ends == 3 && found.unsegmented_runs == 0);
        CHECK(found.invalid_bytes == 3 && found.first_invalid_line == 3);
    }
}

static bool folds_to(enum tokenizer_kind kind, const char *written, const char *expected)
{
    char *word = phrase_fold(kind, text_of(written));
    bool same = strcmp(word, expected) == 0;
    free(word);
    return same;
}

static void a_prefix_is_folded_as_a_word_is(void)
{
    CHECK(folds_to(TOKENIZER_WORDS, "E\u0301L’", "él'"));
    CHECK(folds_to(TOKENIZER_WORDS, "", ""));
    CHECK(folds_to(TOKENIZER_LEGACY, "Don'", "don'"));
    CHECK(folds_to(TOKENIZER_WHITESPACE, "Don’", "Don’"));
}

static void a_word_list_is_read_as_people_save_it(void)
{
    struct text content = TEXT("\ufeffZoo\r\n\r\n  Don’t\u00a0\t\rCAFE\u0301\nzoo\n\ufeffa\n\032");
    struct word_list list = word_list_parse(content, "list", TOKENIZER_WORDS);
    static const char *const expected[] = {"a", "café", "don't", "zoo"};
    CHECK(list.count == LENGTH_OF(expected));
    for (size_t i = 0; i < LENGTH_OF(expected); i++)
        CHECK(word_list_has(&list, text_of(expected[i])));
    CHECK(!word_list_has(&list, text_of("Zoo")));
    word_list_free(&list);

    list = word_list_parse(TEXT("Zoo\nf*\n"), "list", TOKENIZER_WHITESPACE);
    CHECK(list.count == 2 && word_list_has(&list, text_of("Zoo")));
    word_list_free(&list);
}

int main(void)
{
    for (enum tokenizer_kind kind = 0; kind < LENGTH_OF(readers); kind++)
        readers[kind] = phrase_reader_create(kind);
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
    RUN(findings_count_lines_invalid_bytes_and_unsegmented_runs);
    RUN(a_prefix_is_folded_as_a_word_is);
    RUN(a_word_list_is_read_as_people_save_it);
    for (size_t i = 0; i < LENGTH_OF(readers); i++)
        phrase_reader_free(readers[i]);
    return check_status();
}
