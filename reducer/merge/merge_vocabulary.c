#include "reducer/merge/merge_vocabulary.h"

#include "common/memory.h"
#include "common/model/vocabulary.h"
#include "common/task_report.h"
#include "reducer/merge/input_warnings.h"
#include "reducer/merge/spelling_merger.h"

#include <stdlib.h>

/* In byte order. They get an id even where the text never has them. */
static const char *const standing_markers[] = {END_MARKER, START_MARKER, UNKNOWN_MARKER};

/* Takes all the entries of the least word, which gets `id`. The spelling that is commonest inside
 * sentences wins; a tie goes to the word itself, and then to byte order. */
static struct run_spelling take_word(struct spelling_merger *merger, word_id id)
{
    const struct run_spelling *next = spelling_merger_peek(merger);
    struct run_spelling best = {.word = next->word, .spelling = next->word};
    while (next && text_equal(next->word, best.word)) {
        struct text spelling = next->spelling;
        uint64_t inside_count = 0;
        do {
            best.count += next->count;
            inside_count += next->inside_count;
            spelling_merger_pop(merger, id);
            next = spelling_merger_peek(merger);
        } while (next && text_equal(next->spelling, spelling));
        if (inside_count > best.inside_count ||
            (inside_count == best.inside_count && text_equal(spelling, best.word))) {
            best.spelling = spelling;
            best.inside_count = inside_count;
        }
    }
    return best;
}

static void write_words(struct spelling_merger *merger, struct vocabulary_writer *writer)
{
    uint64_t words = 0, distinct_words = 0, sentences = 0, skips = 0;
    for (size_t markers_done = 0;;) {
        const struct run_spelling *next = spelling_merger_peek(merger);
        bool is_marker = false;
        if (markers_done < LENGTH_OF(standing_markers)) {
            struct text marker = text_of(standing_markers[markers_done]);
            int order = next ? text_compare(marker, next->word) : -1;
            markers_done += order <= 0;
            is_marker = order == 0;
            if (order < 0) {
                vocabulary_writer_add(writer, marker, marker, 0);
                continue;
            }
        }
        if (!next)
            break;
        struct run_spelling entry = take_word(merger, writer->size + 1);
        vocabulary_writer_add(writer, entry.word, entry.spelling, entry.count);
        if (is_marker) {
            sentences = entry.count;
        } else if (text_equal(entry.word, text_of(SKIP_MARKER))) {
            skips = entry.count;
        } else {
            words += entry.count;
            distinct_words++;
        }
    }
    if (words == 0)
        fail("the input has no words; check that it is the text you meant, and its --encoding and "
             "--tokenizer");
    task_report_add_total("words", words);
    task_report_add_total("distinct_words", distinct_words);
    task_report_add_total("sentences", sentences);
    task_report_add_total("skips", skips);
}

void merge_vocabulary(const struct merge_vocabulary_settings *settings)
{
    size_t chunk_count = settings->word_files.count, run_count = 0, capacity = 0;
    struct array_file *files = allocate(chunk_count, sizeof *files);
    struct text *findings = allocate(chunk_count, sizeof *findings), *lists = NULL;
    for (size_t chunk = 0; chunk < chunk_count; chunk++) {
        files[chunk] = array_file_open(settings->word_files.items[chunk], &run_words_format);
        findings[chunk] = array_file_get(&files[chunk], files[chunk].count - 1);
        lists = grow_array(lists, &capacity, run_count + files[chunk].count, sizeof *lists);
        for (size_t run = 0; run + 1 < files[chunk].count; run++)
            lists[run_count++] = array_file_get(&files[chunk], run);
    }
    struct spelling_merger *merger =
        spelling_merger_open(lists, run_count, settings->maps_path, settings->memory_bytes);
    struct vocabulary_writer writer = vocabulary_writer_create(settings->vocabulary_path);
    write_words(merger, &writer);
    spelling_merger_commit(merger);
    vocabulary_writer_commit(&writer);
    input_warnings_report(findings, chunk_count);

    for (size_t chunk = 0; chunk < chunk_count; chunk++)
        array_file_close(&files[chunk]);
    free(lists);
    free(findings);
    free(files);
}
