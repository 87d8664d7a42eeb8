/* Prints the tokens of a file: a sentence a line, with spaces between them. */
#include "common/mapped_file.h"
#include "common/memory.h"
#include "common/options.h"
#include "common/text/tokenizer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct settings {
    const char *path, *kind;
    uint64_t budget_bytes, capacity;
    bool spellings, totals;
};

static struct settings parse_settings(int argc, char **argv)
{
    struct settings settings = {
        .kind = "words", .budget_bytes = 64 << 20, .capacity = 4 * TOKENIZER_MIN_CAPACITY};
    const struct option_spec options[] = {
        {"--input FILE", OPTION_TEXT, &settings.path, REQUIRED, "the text"},
        {"--tokenizer NAME", OPTION_TEXT, &settings.kind, OPTIONAL, "words, whitespace or legacy"},
        {"--budget SIZE", OPTION_SIZE, &settings.budget_bytes, OPTIONAL, "memory for the table"},
        {"--capacity N", OPTION_NUMBER, &settings.capacity, OPTIONAL, "tokens in one read"},
        {"--spellings", OPTION_FLAG, &settings.spellings, OPTIONAL, "keep letter case"},
        {"--totals", OPTION_FLAG, &settings.totals, OPTIONAL, "print only counts and findings"},
    };
    const struct command_spec command = {
        .usage = "tokenize --input FILE [FLAG...]",
        .summary = "Prints the tokens of a text.",
        .example = "tokenize --input corpus.txt --tokenizer legacy",
        .options = options,
        .option_count = LENGTH_OF(options),
    };
    options_parse(&command, argc, argv);
    return settings;
}

static void print_token(const struct tokenizer *tokenizer, uint32_t token, bool spellings)
{
    static uint32_t previous = UINT32_MAX;
    if (previous != UINT32_MAX && previous != TOKEN_BREAK)
        putchar(token == TOKEN_START || token == TOKEN_BREAK ? '\n' : ' ');
    struct text word = (spellings ? tokenizer_spelling : tokenizer_word)(tokenizer, token);
    fwrite(word.bytes, 1, word.length, stdout);
    previous = token;
}

static void print_totals(const struct tokenizer *tokenizer, uint64_t tokens, uint64_t full_tables)
{
    struct tokenizer_findings found = tokenizer_findings(tokenizer);
    printf("tokens %" PRIu64 "\nspellings %" PRIu32 "\nfull_tables %" PRIu64 "\n", tokens,
           tokenizer_token_limit(tokenizer) - TOKEN_FIRST_SPELLING, full_tables);
    printf("line_ends %" PRIu64 "\ninvalid_bytes %" PRIu64 "\nfirst_invalid_line %" PRIu64
           "\nunsegmented_runs %" PRIu64 "\n",
           found.line_ends, found.invalid_bytes, found.first_invalid_line, found.unsegmented_runs);
}

int main(int argc, char **argv)
{
    struct settings settings = parse_settings(argc, argv);
    struct mapped_file file = mapped_file_open(settings.path);
    struct tokenizer *tokenizer =
        tokenizer_create(tokenizer_kind_named(settings.kind), settings.budget_bytes);
    uint32_t *tokens = allocate(settings.capacity, sizeof *tokens);
    uint64_t total = 0, full_tables = 0;
    tokenizer_start(tokenizer, (struct text){file.bytes, file.length}, settings.path, true);
    while (!tokenizer_at_end(tokenizer)) {
        size_t count = tokenizer_read(tokenizer, tokens, settings.capacity);
        for (size_t i = 0; i < count && !settings.totals; i++)
            print_token(tokenizer, tokens[i], settings.spellings);
        total += count;
        if (!count && !tokenizer_at_end(tokenizer)) {
            tokenizer_forget(tokenizer, NULL, 0);
            full_tables++;
        }
    }
    if (settings.totals)
        print_totals(tokenizer, total, full_tables);
    else if (total)
        putchar('\n');
    free(tokens);
    tokenizer_free(tokenizer);
    mapped_file_close(&file);
    finish_stdout();
    return 0;
}
