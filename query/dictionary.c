#include "query/dictionary.h"

#include "common/bit_set.h"
#include "query/probability.h"

#include <stdlib.h>

/* A word of the user's list, under the same code as in the table `keypad`. */
struct coded_word {
    uint32_t code, index;
};

struct dictionary {
    struct model *model;
    struct phrase_reader *phrases;
    sqlite3_stmt *words_by_code; /* NULL where there is a list */
    struct word_list list;
    struct coded_word *coded; /* sorted by code */
    size_t coded_count;
    const struct phone_number *number;
    struct piece_list starting_at[KEYPAD_MAX_DIGITS];
};

static int compare_codes(const void *a, const void *b)
{
    const struct coded_word *first = a, *second = b;
    return (first->code > second->code) - (first->code < second->code);
}

static void read_list(struct dictionary *dictionary, const char *path)
{
    dictionary->list = word_list_read(path, dictionary->model->tokenizer);
    dictionary->coded = allocate(dictionary->list.count, sizeof *dictionary->coded);
    for (uint32_t i = 0; i < dictionary->list.count; i++) {
        char digits[KEYPAD_MAX_DIGITS];
        size_t length = keypad_spell(dictionary->list.words[i], digits);
        if (length > 0)
            dictionary->coded[dictionary->coded_count++] =
                (struct coded_word){keypad_code((struct text){digits, length}), i};
    }
    if (dictionary->coded_count == 0)
        fail("%s holds no word that a keypad can spell; write one word a line", path);
    qsort(dictionary->coded, dictionary->coded_count, sizeof *dictionary->coded, compare_codes);
}

struct dictionary *dictionary_open(struct model *model, const char *words_path)
{
    struct dictionary *dictionary = allocate(1, sizeof *dictionary);
    dictionary->model = model;
    dictionary->phrases = phrase_reader_create(model->tokenizer);
    if (words_path)
        read_list(dictionary, words_path);
    else
        dictionary->words_by_code =
            database_prepare(&model->normalized, "SELECT word FROM keypad WHERE code = ?");
    return dictionary;
}

void dictionary_close(struct dictionary *dictionary)
{
    for (size_t i = 0; i < LENGTH_OF(dictionary->starting_at); i++)
        free(dictionary->starting_at[i].pieces);
    sqlite3_finalize(dictionary->words_by_code);
    phrase_reader_free(dictionary->phrases);
    word_list_free(&dictionary->list);
    free(dictionary->coded);
    free(dictionary);
}

static void add_piece(struct piece_list *list, struct piece piece)
{
    list->pieces = grow_array(list->pieces, &list->capacity, list->count + 1, sizeof piece);
    list->pieces[list->count++] = piece;
}

/* A long word's code covers only its first digits, so the rest are compared here. */
static void add_if_spelled(struct dictionary *dictionary, size_t start, struct text text,
                           word_id word)
{
    if (word != dictionary->model->unknown && bit_set_has(dictionary->model->barred, word))
        return;
    char digits[KEYPAD_MAX_DIGITS];
    size_t length = keypad_spell(text, digits);
    if (length > 0 && strncmp(dictionary->number->digits + start, digits, length) == 0)
        add_piece(&dictionary->starting_at[start], (struct piece){text, word, start + length});
}

static void add_from_vocabulary(struct dictionary *dictionary, size_t start, uint32_t code)
{
    struct model *model = dictionary->model;
    sqlite3_stmt *query = dictionary->words_by_code;
    sqlite3_bind_int64(query, 1, code);
    while (database_next_row(&model->normalized, query)) {
        word_id word = words_in_column(model, &model->normalized, query, 0);
        add_if_spelled(dictionary, start, words_get(model, word)->word, word);
    }
}

static void add_from_list(struct dictionary *dictionary, size_t start, uint32_t code)
{
    const struct coded_word *first = dictionary->coded, *end = first + dictionary->coded_count;
    const struct coded_word *match = bsearch(&(struct coded_word){.code = code}, first,
                                             dictionary->coded_count, sizeof *first, compare_codes);
    while (match && match > first && match[-1].code == code)
        match--;
    for (; match && match < end && match->code == code; match++) {
        struct text text = dictionary->list.words[match->index];
        add_if_spelled(dictionary, start, text, words_find(dictionary->model, text));
    }
}

/* The model scores the digits as it would in a text. */
static void add_bare_digits(struct dictionary *dictionary, size_t start, size_t length)
{
    struct text digits = {dictionary->number->digits + start, length};
    struct phrase phrase = phrase_read(dictionary->phrases, digits, PHRASE_TYPING);
    word_id word = phrase.count > 0
                       ? token_word(dictionary->model, &phrase.tokens[phrase.count - 1])
                       : NO_WORD;
    add_piece(&dictionary->starting_at[start], (struct piece){digits, word, start + length});
}

static int compare_words(const void *a, const void *b)
{
    const struct piece *first = a, *second = b;
    return (first->word > second->word) - (first->word < second->word);
}

const struct piece_list *dictionary_pieces(struct dictionary *dictionary,
                                           const struct phone_number *number)
{
    dictionary->number = number;
    for (size_t start = 0; start < number->length; start++) {
        const char *rest = number->digits + start;
        struct piece_list *list = &dictionary->starting_at[start];
        list->count = 0;
        if (strspn(rest, "01") > 0)
            add_bare_digits(dictionary, start, strspn(rest, "01"));
        size_t longest = min_u64(strcspn(rest, "01"), KEYPAD_CODE_DIGITS);
        for (size_t length = 1; length <= longest; length++) {
            uint32_t code = keypad_code((struct text){rest, length});
            if (dictionary->words_by_code)
                add_from_vocabulary(dictionary, start, code);
            else
                add_from_list(dictionary, start, code);
        }
        if (list->count > 1)
            qsort(list->pieces, list->count, sizeof *list->pieces, compare_words);
    }
    return dictionary->starting_at;
}
