/* Prints the tokens of a file: a sentence a line, with spaces between them. */
#include "common/mapped_file.h"
#include "common/memory.h"
#include "common/options.h"
#include "common/text/icu_words.h"
#include "common/text/tokenizer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct settings {
    const char *path, *tokenizer;
    uint64_t budget_bytes, capacity;
    bool spellings, totals, library;
};

static struct settings parse_settings(int argc, char **argv)
{
    struct settings settings = {
        .tokenizer = "words", .budget_bytes = 64 << 20, .capacity = 4 * TOKENIZER_MIN_CAPACITY};
    const struct option_spec options[] = {
        {"--input FILE", OPTION_TEXT, &settings.path, REQUIRED, "the text"},
        {"--tokenizer SETTINGS", OPTION_TEXT, &settings.tokenizer, OPTIONAL, "or a name"},
        {"--library", OPTION_FLAG, &settings.library, OPTIONAL, "read as queries do"},
        {"--budget SIZE", OPTION_SIZE, &settings.budget_bytes, OPTIONAL, "memory for the table"},
        {"--capacity N", OPTION_NUMBER, &settings.capacity, OPTIONAL, "tokens in one read"},
        {"--spellings", OPTION_FLAG, &settings.spellings, OPTIONAL, "keep letter case"},
        {"--totals", OPTION_FLAG, &settings.totals, OPTIONAL, "print only counts and findings"},
    };
    const struct command_spec command = {
        .usage = "tokenize --input FILE [FLAG...]",
        .summary = "Prints the tokens of a text.",
        .example = "tokenize --input corpus.txt --tokenizer words-2,locale=fr",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    return settings;
}

static void print_token(uint32_t token, struct text word)
{
    static uint32_t previous = UINT32_MAX;
    if (previous != UINT32_MAX && previous != TOKEN_BREAK)
        putchar(token == TOKEN_START || token == TOKEN_BREAK ? '\n' : ' ');
    fwrite(word.bytes, 1, word.length, stdout);
    previous = token;
}

static void print_totals(const struct tokenizer *tokenizer, uint64_t full_tables)
{
    struct tokenizer_findings found = tokenizer_findings(tokenizer);
    printf("spellings %" PRIu32 "\nfull_tables %" PRIu64 "\n",
           tokenizer_token_limit(tokenizer) - TOKEN_FIRST_SPELLING, full_tables);
    printf("line_ends %" PRIu64 "\ninvalid_bytes %" PRIu64 "\nfirst_invalid_line %" PRIu64
           "\nunsegmented_runs %" PRIu64 "\n",
           found.line_ends, found.invalid_bytes, found.first_invalid_line, found.unsegmented_runs);
}

/* Each returns the number of tokens. */
static uint64_t read_as_corpus(const struct settings *settings, const struct text_settings *rules,
                               struct text text)
{
    struct tokenizer *tokenizer = tokenizer_open(rules, settings->budget_bytes);
    uint32_t *tokens = allocate(settings->capacity, sizeof *tokens);
    uint64_t total = 0, full_tables = 0;
    tokenizer_start(tokenizer, text, settings->path, true);
    while (!tokenizer_at_end(tokenizer)) {
        size_t count = tokenizer_read(tokenizer, tokens, settings->capacity);
        for (size_t i = 0; i < count && !settings->totals; i++)
            print_token(tokens[i], (settings->spellings ? tokenizer_spelling
                                                        : tokenizer_word)(tokenizer, tokens[i]));
        total += count;
        if (!count && !tokenizer_at_end(tokenizer)) {
            tokenizer_forget(tokenizer, NULL, 0);
            full_tables++;
        }
    }
    if (settings->totals)
        print_totals(tokenizer, full_tables);
    free(tokens);
    tokenizer_free(tokenizer);
    return total;
}

static uint64_t read_as_query(const struct settings *settings, const struct text_settings *rules,
                              struct text text)
{
    struct text_reader reader;
    spillgram_text_reader_init(&reader, rules, NULL);
    text_reader_cut_as_corpus(&reader);
    spillgram_text_reader_start(&reader, text, TEXT_WHOLE);
    uint64_t total = 0;
    for (size_t count; (count = spillgram_text_reader_next(&reader)); total += count)
        for (size_t i = 0; i < count && !settings->totals; i++) {
            const struct text_token *token = &reader.tokens[i];
            print_token(token->marker, settings->spellings ? token->spelling : token->word);
        }
    return total;
}

int main(int argc, char **argv)
{
    struct settings settings = parse_settings(argc, argv);
    struct text_settings rules = strstr(settings.tokenizer, "-2")
                                     ? text_settings_from(settings.tokenizer, "--tokenizer")
                                     : text_settings_named(settings.tokenizer);
    struct mapped_file file = mapped_file_open(settings.path);
    uint64_t total = (settings.library ? read_as_query : read_as_corpus)(
        &settings, &rules, (struct text){file.bytes, file.length});
    if (settings.totals)
        printf("tokens %" PRIu64 "\n", total);
    else if (total)
        putchar('\n');
    mapped_file_close(&file);
    finish_stdout();
    return 0;
}
