/* Turns a model directory's counts.sqlite, or else its work/, back into what counting its text
 * would have left, so that reconcile and normalize can follow. Under a closed vocabulary the result
 * is exactly that of counting with it. In the output directory:
 *
 *   vocabulary     the words
 *   runs.SHARD     sorted runs, and their word maps in `maps`; see common/model/run_files.h
 *   excluded.txt   the words that model.json excludes, as a word list
 *   offensive.txt  the same for its offensive words */
#ifndef SCORER_IMPORT_DATABASE_IMPORT_H
#define SCORER_IMPORT_DATABASE_IMPORT_H

#include "common/lexicon/word_choice.h"

struct database_import_settings {
    const char *directory, *output_directory;
    struct word_choice choice;
    uint64_t shard_count, memory_bytes;
};

void database_import(const struct database_import_settings *settings);

#endif
