#include "reducer/merge/merge_vocabulary.h"

#include "common/memory.h"
#include "common/model/vocabulary.h"
#include "common/task_report.h"
#include "reducer/merge/input_warnings.h"
#include "reducer/merge/spelling_merger.h"

#include <inttypes.h>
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

struct merged_words {
    struct vocabulary_writer writer;
    struct word_totals totals;
};

static void add_word(struct merged_words *words, struct run_spelling entry)
{
    struct word_totals *totals = &words->totals;
    vocabulary_writer_add(&words->writer, entry.word, entry.spelling, entry.count);
    if (text_equal(entry.word, text_of(START_MARKER))) {
        totals->sentences = entry.count;
    } else if (text_equal(entry.word, text_of(SKIP_MARKER))) {
        totals->skips = entry.count;
    } else if (text_equal(entry.word, text_of(UNKNOWN_MARKER))) {
        totals->unknown_words = entry.count;
    } else if (!text_equal(entry.word, text_of(END_MARKER))) {
        totals->words += entry.count;
        totals->distinct_words += entry.count > 0;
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

static void write_words(struct spelling_merger *merger, const struct vocabulary *chosen,
                        struct word_range range, struct merged_words *words)
{
    word_id standing_done = 0;
    struct run_spelling standing = standing_word(chosen, 0);
    while (range.first.bytes && standing.word.bytes &&
           word_precedes_end(standing.word, range.first))
        standing = standing_word(chosen, ++standing_done);
    for (;;) {
        const struct run_spelling *next = spelling_merger_peek(merger);
        const bool has_standing =
            standing.word.bytes && word_precedes_end(standing.word, range.end);
        if (!next && !has_standing)
            return;
        int order = !next ? -1 : !has_standing ? 1 : text_compare(standing.word, next->word);
        add_word(words, order < 0 ? standing : take_word(merger, words->writer.size + 1));
        if (order <= 0)
            standing = standing_word(chosen, ++standing_done);
    }
}

static void report(struct word_totals totals, const struct run_lists *lists, bool is_closed)
{
    if (totals.words == 0 && totals.unknown_words > 0 && is_closed)
        fail("none of the vocabulary's words occurs in the text; check the files of --vocab, and "
             "their letter case if case is kept");
    if (totals.words == 0)
        fail("the input has no words; check that it is the text you meant, and its --encoding and "
             "--tokenizer");
    if (is_closed && totals.unknown_words > totals.words)
        task_report_add_warning("most of the text is <unk>: it has only %" PRIu64
                                " of the vocabulary's words. A list gives one word a line",
                                totals.distinct_words);
    task_report_add_total("words", totals.words + totals.unknown_words);
    task_report_add_total("distinct_words", totals.distinct_words);
    task_report_add_total("sentences", totals.sentences);
    task_report_add_total("skips", totals.skips);
    if (is_closed || totals.unknown_words)
        task_report_add_total("unknown_words", totals.unknown_words);
    input_warnings_report(lists->findings, lists->chunk_count, totals.words + totals.unknown_words);
}

void merge_vocabulary(const struct merge_vocabulary_settings *settings)
{
    struct run_lists lists = run_lists_open(&settings->word_files);
    struct word_range range = run_lists_keep_part(&lists, settings->part, settings->part_count);
    struct spelling_merger *merger =
        spelling_merger_open(&lists, settings->maps_path, settings->memory_bytes);
    struct merged_words words = {.writer = vocabulary_writer_create(settings->vocabulary_path)};
    struct vocabulary chosen =
        settings->chosen_path ? vocabulary_open(settings->chosen_path) : (struct vocabulary){0};
    write_words(merger, &chosen, range, &words);
    if (settings->part_count == 0)
        report(words.totals, &lists, settings->chosen_path);
    if (settings->chosen_path)
        vocabulary_close(&chosen);
    spelling_merger_commit(merger);
    vocabulary_writer_commit(&words.writer);
    run_lists_close(&lists);
}

struct merged_part {
    word_id words_before;
    char *maps_path;
    struct array_file maps;
};

static void append_map(struct text_writer *out, const struct merged_part *part, size_t run)
{
    const struct text map = array_file_get(&part->maps, run);
    char *to = text_writer_reserve(out, map.length);
    for (size_t at = sizeof(word_id); at < map.length; at += sizeof(word_id), to += sizeof(word_id))
        store_u32(to, load_u32(map.bytes + at) + part->words_before);
    out->cursor = to;
}

static void join_maps(const char *path, struct merged_part *parts, size_t part_count,
                      size_t run_count)
{
    struct array_writer maps = array_writer_create(path, &word_maps_format);
    for (size_t part = 0; part < part_count; part++)
        parts[part].maps = array_file_open(parts[part].maps_path, &word_maps_format);
    for (size_t run = 0; run < run_count; run++) {
        array_writer_put(&maps, &(word_id){NO_WORD}, sizeof(word_id));
        for (size_t part = 0; part < part_count; part++)
            append_map(&maps.out, &parts[part], run);
        array_writer_end_array(&maps);
    }
    for (size_t part = 0; part < part_count; part++)
        array_file_close(&parts[part].maps);
    array_writer_commit(&maps);
}

void join_vocabulary(const struct merge_vocabulary_settings *settings,
                     const struct string_list *part_paths)
{
    struct merged_part *parts = allocate(part_paths->count, sizeof *parts);
    struct merged_words words = {.writer = vocabulary_writer_create(settings->vocabulary_path)};
    for (size_t i = 0; i < part_paths->count; i++) {
        struct vocabulary part = vocabulary_open(part_paths->items[i]);
        parts[i].words_before = words.writer.size;
        parts[i].maps_path = format_string("%s.maps", part_paths->items[i]);
        for (word_id id = 1; id <= part.size; id++)
            add_word(&words, (struct run_spelling){vocabulary_word(&part, id),
                                                   vocabulary_spelling(&part, id),
                                                   .count = vocabulary_count(&part, id)});
        vocabulary_close(&part);
    }
    struct run_lists lists = run_lists_open(&settings->word_files);
    report(words.totals, &lists, settings->chosen_path);
    if (settings->maps_path)
        join_maps(settings->maps_path, parts, part_paths->count, lists.count);
    vocabulary_writer_commit(&words.writer);
    run_lists_close(&lists);
    for (size_t i = 0; i < part_paths->count; i++)
        free(parts[i].maps_path);
    free(parts);
}
