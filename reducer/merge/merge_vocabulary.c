#include "reducer/merge/merge_vocabulary.h"

#include "common/memory.h"
#include "common/model/vocabulary.h"
#include "common/task_report.h"
#include "reducer/merge/input_warnings.h"
#include "reducer/merge/spelling_merger.h"

#include <stdlib.h>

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

struct word_totals {
    uint64_t words, distinct_words, unknown_words, sentences, skips;
};

static void add_to_totals(struct word_totals *totals, const struct run_spelling *entry)
{
    if (text_equal(entry->word, text_of(START_MARKER))) {
        totals->sentences = entry->count;
    } else if (text_equal(entry->word, text_of(SKIP_MARKER))) {
        totals->skips = entry->count;
    } else if (text_equal(entry->word, text_of(UNKNOWN_MARKER))) {
        totals->unknown_words = entry->count;
    } else if (!text_equal(entry->word, text_of(END_MARKER))) {
        totals->words += entry->count;
        totals->distinct_words++;
    }
}

/* The words that get an id even where the text never has them: the chosen ones, or else three
 * markers. After the last comes one without bytes. */
static struct run_spelling standing_word(const struct vocabulary *chosen, word_id index)
{
    static const char *const markers[] = {END_MARKER, START_MARKER, UNKNOWN_MARKER};
    if (index < chosen->size)
        return (struct run_spelling){.word = vocabulary_word(chosen, index + 1),
                                     .spelling = vocabulary_spelling(chosen, index + 1)};
    if (chosen->size || index >= LENGTH_OF(markers))
        return (struct run_spelling){0};
    return (struct run_spelling){.word = text_of(markers[index]),
                                 .spelling = text_of(markers[index])};
}

static struct word_totals write_words(struct spelling_merger *merger,
                                      const struct vocabulary *chosen,
                                      struct vocabulary_writer *writer)
{
    struct word_totals totals = {0};
    word_id standing_done = 0;
    for (struct run_spelling standing = standing_word(chosen, 0);;) {
        const struct run_spelling *next = spelling_merger_peek(merger);
        if (!next && !standing.word.bytes)
            return totals;
        int order = !next ? -1 : !standing.word.bytes ? 1 : text_compare(standing.word, next->word);
        struct run_spelling entry = order < 0 ? standing : take_word(merger, writer->size + 1);
        vocabulary_writer_add(writer, entry.word, entry.spelling, entry.count);
        if (order >= 0)
            add_to_totals(&totals, &entry);
        if (order <= 0)
            standing = standing_word(chosen, ++standing_done);
    }
}

static void report_totals(struct word_totals totals, bool is_closed)
{
    if (totals.words == 0 && totals.unknown_words > 0 && is_closed)
        fail("none of the vocabulary's words occurs in the text; check the files of --vocab, and "
             "their letter case if case is kept");
    if (totals.words == 0)
        fail("the input has no words; check that it is the text you meant, and its --encoding and "
             "--tokenizer");
    task_report_add_total("words", totals.words + totals.unknown_words);
    task_report_add_total("distinct_words", totals.distinct_words);
    task_report_add_total("sentences", totals.sentences);
    task_report_add_total("skips", totals.skips);
    if (is_closed || totals.unknown_words)
        task_report_add_total("unknown_words", totals.unknown_words);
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
    struct vocabulary chosen =
        settings->chosen_path ? vocabulary_open(settings->chosen_path) : (struct vocabulary){0};
    struct word_totals totals = write_words(merger, &chosen, &writer);
    report_totals(totals, settings->chosen_path);
    if (settings->chosen_path)
        vocabulary_close(&chosen);
    spelling_merger_commit(merger);
    vocabulary_writer_commit(&writer);
    input_warnings_report(findings, chunk_count, totals.words + totals.unknown_words);

    for (size_t chunk = 0; chunk < chunk_count; chunk++)
        array_file_close(&files[chunk]);
    free(lists);
    free(findings);
    free(files);
}
