#include "scorer/excluded_words.h"

#include "common/bit_set.h"
#include "common/task_report.h"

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
    const struct text_settings folding = in_lower_case(settings);
    for (word_id id = 1; id <= vocabulary->size && settings.keep_case; id++) {
        char buffer[TEXT_FOLDED_BYTES];
        if (word_list_has(list,
                          spillgram_text_fold(&folding, vocabulary_word(vocabulary, id), buffer)))
            bit_set_add(found, id);
    }
    return found;
}

void excluded_words_write(const char *path, struct string_list lists, struct text_settings settings,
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
    block_writer_end_section(&writer);
    block_writer_commit(&writer);
    task_report_add_total("excluded_words", found_count);
    if (found_count == 0)
        task_report_add_warning("none of the %zu words in --exclude-words occurs in the text",
                                list.count);
    free(found);
    word_list_free(&list);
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
