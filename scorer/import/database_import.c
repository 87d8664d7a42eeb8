#include "scorer/import/database_import.h"

#include "common/backoff/contexts.h"
#include "common/backoff/ngram_sorter.h"
#include "common/database/connection.h"
#include "common/database/follower_row.h"
#include "common/database/schema.h"
#include "common/files.h"
#include "common/memory.h"
#include "common/model/run_files.h"
#include "scorer/import/kept_work.h"

#include <stdlib.h>

struct importer {
    const struct database_import_settings *settings;
    struct model_json model;
    bool has_database;
    struct database database; /* not open where the counts come from `work` */
    struct kept_work work;
    char *vocabulary_path;
    struct vocabulary vocabulary;
    word_id stored_count, stored_start; /* of the words in the database */
    /* Both NULL unless the vocabulary is being closed, which unsorts the n-grams. */
    word_id *new_ids;
    struct ngram_sorter *sorter;
    struct gram_writer *writers, *writer; /* by shard, and that of `pivot` */
    word_id pivot;
    size_t run_count;
};

static char *output_path(const struct importer *importer, const char *name)
{
    return format_string("%s/%s", importer->settings->output_directory, name);
}

static void write_list(const struct importer *importer, const char *name, const json_t *words)
{
    char *path = output_path(importer, name);
    struct text_writer out = text_writer_create(path);
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        text_writer_put(&out, text_of(word ? word : ""));
        text_writer_put(&out, text_of("\n"));
    }
    text_writer_commit(&out);
    free(path);
}

static void copy_database_words(struct importer *importer, struct vocabulary_writer *writer)
{
    const struct database *database = &importer->database;
    sqlite3_stmt *row =
        database_prepare(database, "SELECT id, w, ifnull(usual, w), count FROM words ORDER BY id");
    while (database_next_row(database, row))
        if (column_number(row, 0) != vocabulary_writer_add(writer, column_bytes(row, 1),
                                                           column_bytes(row, 2),
                                                           column_number(row, 3)))
            database_fail_damaged(database, "a word is missing");
}

static void copy_words(struct importer *importer)
{
    const struct vocabulary *kept = &importer->work.vocabulary;
    struct vocabulary_writer writer = vocabulary_writer_create(importer->vocabulary_path);
    if (importer->has_database)
        copy_database_words(importer, &writer);
    for (word_id id = 1; id <= kept->size; id++)
        vocabulary_writer_add(&writer, vocabulary_word(kept, id), vocabulary_spelling(kept, id),
                              vocabulary_count(kept, id));
    vocabulary_writer_commit(&writer);
    importer->vocabulary = vocabulary_open(importer->vocabulary_path);
    if (!importer->vocabulary.start || !importer->vocabulary.end || !importer->vocabulary.unknown)
        database_fail_damaged(&importer->database, "a marker is missing");
    importer->stored_count = importer->vocabulary.size;
    importer->stored_start = importer->vocabulary.start;
}

/* Replaces the vocabulary with the chosen words, and an <unk> that counts all others. */
static void close_vocabulary(struct importer *importer)
{
    const struct database_import_settings *settings = importer->settings;
    struct vocabulary *stored = &importer->vocabulary;
    char *chosen_path = output_path(importer, "chosen");
    word_choice_write(&settings->choice,
                      (struct word_collector){.settings = importer->model.text,
                                              .memory_bytes = settings->memory_bytes},
                      stored, chosen_path);
    struct vocabulary chosen = vocabulary_open(chosen_path);
    uint64_t unknown_count = 0;
    importer->new_ids = allocate((size_t)stored->size + 1, sizeof(word_id));
    for (word_id word = 1; word <= stored->size; word++) {
        const word_id id = vocabulary_find(&chosen, vocabulary_word(stored, word));
        importer->new_ids[word] = id == NO_WORD ? chosen.unknown : id;
        if (importer->new_ids[word] == chosen.unknown)
            unknown_count += vocabulary_count(stored, word);
    }
    struct vocabulary_writer writer = vocabulary_writer_create(importer->vocabulary_path);
    for (word_id id = 1; id <= chosen.size; id++)
        vocabulary_writer_add(&writer, vocabulary_word(&chosen, id),
                              vocabulary_spelling(&chosen, id),
                              id == chosen.unknown ? unknown_count : vocabulary_count(&chosen, id));
    vocabulary_close(stored);
    vocabulary_close(&chosen);
    vocabulary_writer_commit(&writer);
    remove_file(chosen_path);
    free(chosen_path);
    importer->vocabulary = vocabulary_open(importer->vocabulary_path);
    importer->sorter = ngram_sorter_create(importer->model.order, importer->vocabulary.word_bits,
                                           settings->memory_bytes / 2, importer->vocabulary_path);
}

/* `key` is the context backwards and padded, then the word. */
static void put_in_run(struct importer *importer, const word_id *key, uint64_t count)
{
    const struct vocabulary *vocabulary = &importer->vocabulary;
    if (key[0] != importer->pivot) {
        importer->pivot = key[0];
        importer->writer = &importer->writers[shard_of_word(vocabulary_word(vocabulary, key[0]),
                                                            importer->settings->shard_count)];
    }
    const struct gram gram = gram_pack(key, importer->model.order, vocabulary->word_bits);
    gram_writer_put(importer->writer, gram.pivot, gram.rest, count, 0);
}

static void end_run(struct importer *importer)
{
    for (size_t shard = 0; shard < importer->settings->shard_count; shard++)
        gram_writer_end_stream(&importer->writers[shard]);
    importer->run_count++;
}

static void add_ngram(struct importer *importer, const word_id *key, uint64_t count)
{
    if (importer->sorter)
        ngram_sorter_add(importer->sorter, key, count);
    else
        put_in_run(importer, key, count);
}

static word_id new_id(const struct importer *importer, uint64_t stored_id)
{
    if (UNLIKELY(stored_id == NO_WORD || stored_id > importer->stored_count))
        database_fail_damaged(&importer->database, "an n-gram has a word that is not there");
    return importer->new_ids ? importer->new_ids[stored_id] : (word_id)stored_id;
}

/* Below the highest order, only the n-grams that start a sentence are no suffix of a longer one. */
static sqlite3_stmt *select_rows(const struct importer *importer, unsigned order)
{
    static const char columns[] = ", c1, c2, c3, c4";
    const int list_bytes = (int)(strlen(", c1") * (order - 1));
    char *sql =
        order == importer->model.order
            ? format_string("SELECT words, counts%.*s FROM followers%u ORDER BY %.*s, first",
                            list_bytes, columns, order, list_bytes - 2, columns + 2)
            : format_string("SELECT words, counts%.*s FROM followers%u WHERE c%u = %u "
                            "ORDER BY %.*s, first",
                            list_bytes, columns, order, order - 1, importer->stored_start,
                            list_bytes - 2, columns + 2);
    sqlite3_stmt *rows = database_prepare(&importer->database, sql);
    free(sql);
    return rows;
}

static void import_rows(struct importer *importer, unsigned order)
{
    const unsigned last = importer->model.order - 1;
    sqlite3_stmt *row = select_rows(importer, order);
    word_id key[MAX_ORDER] = {0};
    while (database_next_row(&importer->database, row)) {
        struct follower_row followers = {.words = column_bytes(row, 0),
                                         .counts = column_bytes(row, 1)};
        if (!follower_row_measure(&followers, digits_of(importer->stored_count)))
            database_fail_damaged(&importer->database, "a row of followers is impossible");
        for (unsigned i = 0; i + 1 < order; i++)
            key[i] = new_id(importer, column_number(row, (int)i + 2));
        for (size_t i = 0; i < followers.size; i++) {
            const uint64_t count = follower_row_count(&followers, i, RAW_COUNTS);
            key[last] = new_id(importer, follower_row_word(&followers, i));
            add_ngram(importer, key, count);
        }
    }
}

static void import_shards(struct importer *importer, unsigned order)
{
    const struct shard_set shards = importer->work.shards;
    word_id stored[MAX_ORDER], key[MAX_ORDER] = {0};
    struct shard_reader reader;
    for (shard_reader_open(&reader, shards, order); !shard_reader_at_end(&reader);
         shard_reader_advance(&reader)) {
        gram_unpack(&reader.stream.gram, order, importer->work.vocabulary.word_bits, stored);
        if (order < shards.model_order && stored[order - 2] != importer->stored_start)
            continue;
        for (unsigned i = 0; i < order; i++)
            key[i + 1 < order ? i : shards.model_order - 1] =
                importer->new_ids ? importer->new_ids[stored[i]] : stored[i];
        add_ngram(importer, key, reader.stream.gram.count);
    }
    shard_reader_close(&reader);
}

/* N-grams that differed only in words that are now <unk> become one. */
static void put_sorted_in_run(struct importer *importer)
{
    for (const struct sorted_row *row = ngram_sorter_next(importer->sorter); row;) {
        struct sorted_row sum = *row;
        while ((row = ngram_sorter_next(importer->sorter)) &&
               word_ids_compare(row->ids, sum.ids, importer->model.order) == 0)
            sum.value += row->value;
        put_in_run(importer, sum.ids, sum.value);
    }
    end_run(importer);
    ngram_sorter_free(importer->sorter);
}

static void write_runs(struct importer *importer)
{
    const struct database_import_settings *settings = importer->settings;
    importer->writers = allocate(settings->shard_count, sizeof *importer->writers);
    importer->writer = importer->writers;
    for (size_t shard = 0; shard < settings->shard_count; shard++) {
        char *path = format_string("%s/runs.%zu", settings->output_directory, shard);
        importer->writers[shard] = gram_writer_create(path, &run_grams_format);
        free(path);
    }
    for (unsigned order = MIN_ORDER; order <= importer->model.order; order++) {
        (importer->has_database ? import_rows : import_shards)(importer, order);
        if (!importer->sorter)
            end_run(importer);
    }
    if (importer->sorter)
        put_sorted_in_run(importer);
    for (size_t shard = 0; shard < settings->shard_count; shard++)
        block_writer_commit(&importer->writers[shard].blocks);
    free(importer->writers);
}

/* The runs have the vocabulary's own ids. */
static void write_maps(const struct importer *importer)
{
    char *path = output_path(importer, "maps");
    struct array_writer writer = array_writer_create(path, &word_maps_format);
    for (size_t run = 0; run < importer->run_count; run++) {
        for (word_id id = 0; id <= importer->vocabulary.size; id++)
            array_writer_put(&writer, &id, sizeof id);
        array_writer_end_array(&writer);
    }
    array_writer_commit(&writer);
    free(path);
}

void database_import(const struct database_import_settings *settings)
{
    const struct word_choice *choice = &settings->choice;
    struct importer importer = {.settings = settings,
                                .model = model_directory_read(settings->directory)};
    importer.has_database =
        model_directory_database_bytes(settings->directory, &importer.model) > 0;
    if (importer.has_database)
        importer.database = database_open(settings->directory, "counts.sqlite",
                                          COUNTS_APPLICATION_ID, importer.model.model_id);
    else
        kept_work_open(&importer.work, settings->directory, &importer.model);
    importer.vocabulary_path = output_path(&importer, "vocabulary");
    write_list(&importer, "excluded.txt", importer.model.excluded_words);
    write_list(&importer, "offensive.txt", importer.model.offensive_words);
    copy_words(&importer);
    if (choice->lists.count || choice->min_count || choice->size)
        close_vocabulary(&importer);
    vocabulary_check_fits_order(importer.vocabulary.size, importer.model.order);
    write_runs(&importer);
    write_maps(&importer);
    vocabulary_close(&importer.vocabulary);
    if (importer.has_database)
        database_close(&importer.database);
    else
        kept_work_close(&importer.work);
    model_json_free(&importer.model);
    free(importer.vocabulary_path);
    free(importer.new_ids);
}
