/* What a count task leaves of its chunk: one or more sorted runs, each with word ids of its own.
 *
 *   PREFIX.0000    a block file. For each run, a gram stream for each shard: the n-grams of the
 *                  highest order, in context order. NO_WORD pads those at a sentence's start.
 *                  Where files travel whole, each shard has its own: PREFIX.0000, PREFIX.0001...
 *   PREFIX.words   an array file. For each run, its spellings in order of word and then spelling:
 *                  the word, the spelling (empty where it is the word), each as a varint length and
 *                  its bytes, then as varints how often it occurs, and how often inside a sentence.
 *                  A run's words are numbered from 1 in this order. They come in pages, which are
 *                  arrays, so that a range of them can be read alone; an empty array ends the run.
 *                  The last array describes the chunk's slices: the texts of struct slice_findings
 *                  as above, then its varints.
 *
 * The word maps file, which merge-vocabulary writes, is an array file with one array for each run
 * of each chunk in turn: by the run's word id, the u32 id in the vocabulary. */
#ifndef COMMON_MODEL_RUN_FILES_H
#define COMMON_MODEL_RUN_FILES_H

#include "common/array_file.h"
#include "common/input/findings.h"

enum {
    SPELLINGS_PER_PAGE = 2048
};

extern const struct block_format run_grams_format, run_words_format, word_maps_format;

struct run_spelling {
    struct text word, spelling;
    uint64_t count, inside_count;
};

struct slice_findings {
    struct input_findings input;
    uint64_t unsegmented_runs;
};

void run_spelling_put(struct array_writer *writer, const struct run_spelling *entry);
void slice_findings_put(struct array_writer *writer, const struct slice_findings *findings);

/* Each decodes the record at the front of `array`, which must not be empty, and drops it. */
struct run_spelling run_spelling_take(struct text *array);
struct slice_findings slice_findings_take(struct text *array);

#endif
