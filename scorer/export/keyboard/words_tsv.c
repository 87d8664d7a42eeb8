#include "scorer/export/keyboard/words_tsv.h"

#include "common/bit_set.h"
#include "scorer/export/keyboard/by_count.h"

/* Keyman takes a line that starts with # for a comment. A control character may end a line. */
static bool format_can_hold(struct text word)
{
    for (size_t i = 0; i < word.length; i++)
        if ((unsigned char)word.bytes[i] < ' ')
            return false;
    return word.length > 0 && word.bytes[0] != '#';
}

static void put_line(struct text_writer *out, struct text word, uint64_t count)
{
    text_writer_put(out, word);
    char *cursor = text_writer_reserve(out, DECIMAL_MAX_BYTES + 2);
    *cursor++ = '\t';
    out->cursor = put_decimal(cursor, count);
    *out->cursor++ = '\n';
}

void words_tsv_write(const struct listing_flags *flags, const struct export_file *file)
{
    struct listed_words words = listed_words_open(flags, format_can_hold);
    const struct vocabulary *vocabulary = &words.model.vocabulary;
    struct gram_sorter sorter = by_count_sorter(file->path, flags->memory_bytes);
    for (word_id word = 1; word <= vocabulary->size; word++)
        if (bit_set_has(words.listed, word))
            by_count_add(&sorter, word, vocabulary_count(vocabulary, word), (const uint8_t *)"", 0);
    struct text_writer out = export_file_create(file);
    struct gram_merger *merger = gram_sorter_read_back(&sorter);
    for (struct gram_batch batch; (batch = gram_merger_read(merger)).count;) {
        for (size_t i = 0; i < batch.count; i++) {
            const word_id word = by_count_word(&batch.grams[i]);
            put_line(&out, vocabulary_spelling(vocabulary, word), listed_words_count(&words, word));
        }
    }
    gram_sorter_discard(&sorter, merger);
    text_writer_commit(&out);
    listed_words_close(&words);
}
