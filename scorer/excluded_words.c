#include "scorer/excluded_words.h"

#include "common/bit_set.h"
#include "lib/model/listing.h"

#include <stdlib.h>

enum section {
    IDS,
    WORDS,
    SECTION_COUNT,
};

static const struct block_format excluded_format = {"EXCL", 2};

static struct text_settings in_lower_case(struct text_settings settings)
{
    settings.keep_case = false;
    return settings;
}

static uint64_t *find_listed(const struct word_list *list, struct text_settings settings,
                             const struct vocabulary *vocabulary)
{
    uint64_t *found = bit_set_create(vocabulary->size);
    for (size_t i = 0; i < list->count; i++)
        bit_set_add(found, vocabulary_find(vocabulary, list->words[i]));
    for (word_id id = 1; id <= vocabulary->size && settings.keep_case; id++) {
        char buffer[TEXT_FOLDED_BYTES];
        if (word_list_has(list,
                          spillgram_barred_form(settings, vocabulary_word(vocabulary, id), buffer)))
            bit_set_add(found, id);
    }
    return found;
}

struct list_tally excluded_words_write(const char *path, struct string_list lists,
                                       struct text_settings settings,
                                       const struct vocabulary *vocabulary)
{
    struct word_list list = word_list_open_all(lists, in_lower_case(settings));
    uint64_t *found = find_listed(&list, settings, vocabulary), found_count = 0;
    struct block_writer writer = block_writer_create(path, &excluded_format);
    for (word_id id = 1; id <= vocabulary->size; id++) {
        if (bit_set_has(found, id)) {
            block_writer_put_number(&writer, id);
            found_count++;
        }
    }
    block_writer_end_section(&writer);
    for (size_t i = 0; i < list.count; i++)
        block_writer_put_text(&writer, list.words[i]);
    for (word_id id = 1; id <= vocabulary->size; id++)
        if (bit_set_has(found, id) && !word_list_has(&list, vocabulary_word(vocabulary, id)))
            block_writer_put_text(&writer, vocabulary_word(vocabulary, id));
    block_writer_end_and_commit(&writer);
    const struct list_tally tally = {list.count, found_count};
    free(found);
    word_list_free(&list);
    return tally;
}

static struct block_reader open_section(const char *path, enum section section)
{
    return block_reader_open(block_file_section(path, &excluded_format, section, SECTION_COUNT));
}

uint64_t *excluded_words_read(const char *path, const struct vocabulary *vocabulary)
{
    uint64_t *excluded = bit_set_create(vocabulary->size);
    struct block_reader reader = open_section(path, IDS);
    while (block_reader_has_record(&reader)) {
        uint64_t word = block_reader_get_number(&reader);
        if (word > vocabulary->size)
            fail_damaged(path, "it does not fit the vocabulary");
        bit_set_add(excluded, word);
    }
    block_reader_close(&reader);
    return excluded;
}

void excluded_words_visit(const char *path, void (*visit)(void *context, struct text word),
                          void *context)
{
    struct block_reader reader = open_section(path, WORDS);
    while (block_reader_has_record(&reader))
        visit(context, block_reader_get_text(&reader));
    block_reader_close(&reader);
}

static void append_copy(void *context, struct text word)
{
    struct word_list *list = context;
    list->words = grow_array(list->words, &list->capacity, list->count + 1, sizeof word);
    char *copy = memcpy(allocate(word.length + 1, 1), word.bytes, word.length);
    list->words[list->count++] = (struct text){copy, word.length};
}

struct word_list excluded_words_list(struct string_list paths)
{
    struct word_list list = {0};
    for (size_t i = 0; i < paths.count; i++)
        excluded_words_visit(paths.items[i], append_copy, &list);
    if (list.count)
        qsort(list.words, list.count, sizeof *list.words, word_list_compare);
    return list;
}
