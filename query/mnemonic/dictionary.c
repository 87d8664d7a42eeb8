#include "query/mnemonic/dictionary.h"

#include "common/memory.h"
#include "common/text/word_list.h"

#include <stdlib.h>

/* A word under its keypad_code(): an index into the user's list, or else the model's id. */
struct coded_word {
    uint32_t code, index;
};

struct dictionary {
    struct model *model;
    struct word_list list;    /* may be empty */
    struct coded_word *coded; /* sorted by code; NULL where the model's own index serves */
    size_t coded_count;
    const struct phone_number *number;
    size_t start; /* of the pieces that are being found */
    struct piece_list starting_at[KEYPAD_MAX_DIGITS];
};

static int compare_codes(const void *a, const void *b)
{
    const struct coded_word *first = a, *second = b;
    return (first->code > second->code) - (first->code < second->code);
}

static void add_coded(struct dictionary *dictionary, struct text word, uint32_t index)
{
    char digits[KEYPAD_MAX_DIGITS];
    size_t length = keypad_spell(word, digits);
    if (length > 0)
        dictionary->coded[dictionary->coded_count++] =
            (struct coded_word){keypad_code((struct text){digits, length}), index};
}

static void index_list(struct dictionary *dictionary, const char *path)
{
    dictionary->list = word_list_open(path, dictionary->model->text);
    dictionary->coded = allocate(dictionary->list.count, sizeof *dictionary->coded);
    for (uint32_t i = 0; i < dictionary->list.count; i++)
        add_coded(dictionary, dictionary->list.words[i], i);
    if (dictionary->coded_count == 0)
        fail("%s holds no word that a keypad can spell; write one word a line", path);
}

static void index_vocabulary(struct dictionary *dictionary)
{
    struct model *model = dictionary->model;
    dictionary->coded = allocate(model->last_word, sizeof *dictionary->coded);
    for (word_id word = 1; word <= model->last_word; word++) {
        add_coded(dictionary, model->calls->entry(model, word)->word, word);
        cache_trim(model->cache);
    }
}

struct dictionary *dictionary_open(struct model *model, const char *words_path)
{
    struct dictionary *dictionary = allocate(1, sizeof *dictionary);
    dictionary->model = model;
    if (words_path)
        index_list(dictionary, words_path);
    else if (!model->calls->visit_keypad)
        index_vocabulary(dictionary);
    if (dictionary->coded)
        qsort(dictionary->coded, dictionary->coded_count, sizeof *dictionary->coded, compare_codes);
    return dictionary;
}

void dictionary_close(struct dictionary *dictionary)
{
    for (size_t i = 0; i < LENGTH_OF(dictionary->starting_at); i++)
        free(dictionary->starting_at[i].pieces);
    word_list_free(&dictionary->list);
    free(dictionary->coded);
    free(dictionary);
}

static void add_piece(struct dictionary *dictionary, struct text text, word_id word, size_t digits)
{
    struct piece_list *list = &dictionary->starting_at[dictionary->start];
    list->pieces = grow_array(list->pieces, &list->capacity, list->count + 1, sizeof *list->pieces);
    list->pieces[list->count++] = (struct piece){text, word, dictionary->start + digits};
}

/* A long word's code covers only its first digits, so the rest are compared here. */
static void add_if_spelled(struct dictionary *dictionary, struct text text, word_id word)
{
    char digits[KEYPAD_MAX_DIGITS];
    size_t length = keypad_spell(text, digits);
    if (length > 0 &&
        strncmp(dictionary->number->digits + dictionary->start, digits, length) == 0 &&
        !dictionary->model->calls->is_barred(dictionary->model, text, word))
        add_piece(dictionary, text, word, length);
}

static void add_models_word(void *dictionary, word_id word)
{
    struct model *model = ((struct dictionary *)dictionary)->model;
    add_if_spelled(dictionary, model->calls->entry(model, word)->word, word);
}

static void add_from_index(struct dictionary *dictionary, uint32_t code)
{
    struct model *model = dictionary->model;
    const struct coded_word *first = dictionary->coded, *end = first + dictionary->coded_count;
    const struct coded_word *match = bsearch(&(struct coded_word){.code = code}, first,
                                             dictionary->coded_count, sizeof *first, compare_codes);
    while (match && match > first && match[-1].code == code)
        match--;
    for (; match && match < end && match->code == code; match++) {
        if (dictionary->list.count > 0) {
            struct text text = dictionary->list.words[match->index];
            add_if_spelled(dictionary, text, model->calls->find(model, text));
        } else {
            add_models_word(dictionary, match->index);
        }
    }
}

/* The model scores the digits as it would in a text. */
static void add_bare_digits(struct dictionary *dictionary, size_t length)
{
    struct model *model = dictionary->model;
    struct text digits = {dictionary->number->digits + dictionary->start, length};
    word_id word = NO_WORD;
    model_read(model, digits, TEXT_TYPING);
    for (const struct text_token *token; (token = model_next_token(model));)
        word = token_begins(token) ? NO_WORD : model_token_word(model, token);
    add_piece(dictionary, digits, word, length);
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
        dictionary->start = start;
        const char *rest = number->digits + start;
        struct piece_list *list = &dictionary->starting_at[start];
        list->count = 0;
        if (strspn(rest, "01") > 0)
            add_bare_digits(dictionary, strspn(rest, "01"));
        size_t longest = min_u64(strcspn(rest, "01"), KEYPAD_CODE_DIGITS);
        for (size_t length = 1; length <= longest; length++) {
            uint32_t code = keypad_code((struct text){rest, length});
            if (dictionary->coded)
                add_from_index(dictionary, code);
            else
                dictionary->model->calls->visit_keypad(dictionary->model, code, add_models_word,
                                                       dictionary);
        }
        if (list->count > 1)
            qsort(list->pieces, list->count, sizeof *list->pieces, compare_words);
    }
    return dictionary->starting_at;
}
