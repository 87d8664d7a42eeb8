#include "scorer/excluded_words.h"

#include "common/bit_set.h"
#include "common/task_report.h"

static const struct block_format excluded_format = {"EXCL", 1};

void excluded_words_write(const char *path, const struct word_list *list,
                          const struct vocabulary *vocabulary)
{
    struct block_writer writer = block_writer_create(path, &excluded_format);
    uint64_t found = 0;
    for (size_t i = 0; i < list->count; i++) {
        word_id word = vocabulary_find(vocabulary, list->words[i]);
        if (word == NO_WORD || vocabulary_is_marker(vocabulary, word))
            continue;
        block_writer_put_number(&writer, word);
        found++;
    }
    block_writer_end_section(&writer);
    block_writer_commit(&writer);
    task_report_add_total("excluded_words", found);
    if (found == 0)
        task_report_add_warning("none of the %zu words in --exclude-words occurs in the text",
                                list->count);
}

uint64_t *excluded_words_read(const char *path, const struct vocabulary *vocabulary)
{
    uint64_t *excluded = bit_set_create(vocabulary->size);
    struct block_reader reader = block_reader_open(block_file_only_section(path, &excluded_format));
    while (block_reader_has_record(&reader)) {
        uint64_t word = block_reader_get_number(&reader);
        if (word > vocabulary->size)
            fail_damaged(path, "it does not fit the vocabulary");
        bit_set_add(excluded, word);
    }
    block_reader_close(&reader);
    return excluded;
}
