#include "mapper/count/count.h"

#include "common/memory.h"
#include "common/model/run_files.h"
#include "common/progress.h"
#include "common/task_report.h"
#include "mapper/count/run_sort.h"

#include <stdlib.h>

enum {
    READ_STEP_TOKENS = 4 * TOKENIZER_MIN_CAPACITY,
    /* Larger runs gain little, and positions in a run have 32 bits. */
    MAX_RUN_TOKENS = 1 << 28,
    /* The program itself, its write buffers, and the rounding of the key buffers to huge pages. */
    OVERHEAD_BYTES = 6 << 20,
};

struct counter {
    const struct count_settings *settings;
    struct input_settings input;
    struct tokenizer *tokenizer;
    struct token_words words;
    struct run_sorter sorter;
    struct array_writer words_file;
    uint32_t *tokens;
    size_t context_count, token_count, token_capacity;
    size_t run_entries, spelling_limit;
    uint64_t bytes_done, bytes_in_all, text_bytes;
};

static size_t key_buffer_bytes(const struct counter *counter)
{
    return run_buckets_room(counter->token_capacity) * run_key_bytes(counter->sorter.order);
}

/* Tokens and spare keys are not needed at the same time, unless a buffer makes several runs. */
static bool tokens_share_spare_keys(const struct counter *counter)
{
    return counter->run_entries >= counter->token_capacity;
}

/* An eighth of the memory holds the spellings, a fifth sorts them, and the rest sorts n-grams. */
static void allocate_buffers(struct counter *counter)
{
    const struct count_settings *settings = counter->settings;
    size_t reader_bytes =
        min_u64(input_reserve_memory(&counter->input, &settings->slices, settings->memory_bytes),
                settings->memory_bytes - COUNT_MIN_MEMORY_BYTES);
    size_t usable = settings->memory_bytes - reader_bytes - OVERHEAD_BYTES;
    size_t table_bytes = max_u64(usable / 8, TOKENIZER_MIN_BUDGET), spelling_bytes = usable / 5;
    size_t entries =
        (usable - table_bytes - spelling_bytes) / 2 / run_key_bytes(counter->sorter.order);
    counter->tokenizer = counter->words.tokenizer = tokenizer_open(&settings->text, table_bytes);
    counter->spelling_limit = spelling_bytes / RUN_VOCABULARY_BYTES_PER_TOKEN - READ_STEP_TOKENS;
    if (counter->words.usual)
        counter->spelling_limit /= 2;
    counter->run_entries = min_u64(entries, MAX_RUN_TOKENS);
    if (settings->spill_entries)
        counter->run_entries = min_u64(counter->run_entries, settings->spill_entries);
    counter->token_capacity = max_u64(counter->run_entries, TOKENIZER_MIN_CAPACITY + MAX_ORDER);
    counter->sorter.keys = pages_allocate(key_buffer_bytes(counter));
    counter->sorter.spare_keys = pages_allocate(key_buffer_bytes(counter));
    counter->tokens = tokens_share_spare_keys(counter)
                          ? counter->sorter.spare_keys
                          : allocate(counter->token_capacity, sizeof *counter->tokens);
}

static void free_buffers(struct counter *counter)
{
    if (!tokens_share_spare_keys(counter))
        free(counter->tokens);
    pages_free(counter->sorter.keys, key_buffer_bytes(counter));
    pages_free(counter->sorter.spare_keys, key_buffer_bytes(counter));
    tokenizer_free(counter->tokenizer);
}

static void spill(struct counter *counter)
{
    uint32_t context[MAX_ORDER];
    size_t context_length = counter->sorter.order - 1;
    /* One token more shows whether the context's first word starts a sentence. */
    size_t kept = min_u64(context_length + 1, counter->token_count);
    memcpy(context, counter->tokens + counter->token_count - kept, kept * sizeof *context);

    token_words_prepare(&counter->words, counter->tokens, counter->token_count);
    for (size_t start = counter->context_count; start < counter->token_count;) {
        size_t before = min_u64(context_length, start);
        size_t entries = min_u64(counter->run_entries, counter->token_count - start);
        struct token_span span = {counter->tokens + start - before, before, before + entries};
        struct run_vocabulary vocabulary = run_vocabulary_build(
            &counter->words, span, counter->sorter.shard_count, &counter->words_file);
        if (!counter->settings->words_only)
            run_sort_and_write(&counter->sorter, span, &vocabulary);
        run_vocabulary_free(&vocabulary);
        task_report_add_total("runs", 1);
        start += entries;
    }
    token_words_finish(&counter->words);
    tokenizer_forget(counter->tokenizer, context, kept);
    memcpy(counter->tokens, context, kept * sizeof *context);
    counter->context_count = counter->token_count = kept;
}

/* Returns whether there is room for another step. */
static bool read_step(struct counter *counter)
{
    size_t room = min_u64(counter->token_capacity - counter->token_count, READ_STEP_TOKENS);
    size_t read = tokenizer_read(counter->tokenizer, counter->tokens + counter->token_count, room);
    counter->token_count += read;
    return (read > 0 || tokenizer_at_end(counter->tokenizer)) &&
           counter->token_capacity - counter->token_count >= TOKENIZER_MIN_CAPACITY &&
           tokenizer_token_limit(counter->tokenizer) < counter->spelling_limit;
}

static struct slice_findings count_slice(struct counter *counter, const struct slice *slice)
{
    struct input_reader *reader = input_open_slice(slice, &counter->input);
    uint64_t unsegmented_runs = 0;
    for (struct input_block block; input_next_text(reader, &block);) {
        tokenizer_start(counter->tokenizer, block.bytes, slice->name, block.at_file_start);
        while (!tokenizer_at_end(counter->tokenizer)) {
            if (!read_step(counter))
                spill(counter);
            uint64_t done = input_leave_behind(reader, tokenizer_position(counter->tokenizer));
            progress_report(counter->bytes_done + done, counter->bytes_in_all);
        }
        struct tokenizer_findings found = tokenizer_findings(counter->tokenizer);
        input_note_invalid(reader, found.line_ends, found.invalid_bytes, found.first_invalid_line);
        unsegmented_runs += found.unsegmented_runs;
        counter->text_bytes += block.bytes.length;
    }
    counter->bytes_done += slice->length;
    struct slice_findings findings = {input_findings(reader), unsegmented_runs};
    findings.input.doubt = text_of(format_string("%s", findings.input.doubt.bytes));
    input_close_quietly(reader);
    return findings;
}

static void create_outputs(struct counter *counter)
{
    const struct count_settings *settings = counter->settings;
    char *path = format_string("%s.words", settings->prefix);
    counter->words_file = array_writer_create(path, &run_words_format);
    free(path);
    size_t count = settings->file_per_shard ? settings->shard_count : 1;
    counter->sorter.writer_count = settings->words_only ? 0 : count;
    counter->sorter.writers = allocate(count, sizeof(struct gram_writer));
    for (size_t i = 0; i < counter->sorter.writer_count; i++) {
        path = format_string("%s.%04zu", settings->prefix, i);
        counter->sorter.writers[i] = gram_writer_create(path, &run_grams_format);
        free(path);
    }
}

static const struct vocabulary *open_if_given(const char *path, struct vocabulary *vocabulary)
{
    if (!path)
        return NULL;
    *vocabulary = vocabulary_open(path);
    return vocabulary;
}

void count_chunk(const struct count_settings *settings)
{
    const struct slice_list *slices = &settings->slices;
    struct counter counter = {
        .settings = settings,
        .input = settings->input,
        .sorter = {.order = (unsigned)settings->order, .shard_count = settings->shard_count}};
    for (size_t i = 0; i < slices->count; i++)
        counter.bytes_in_all += slices->items[i].length;
    struct vocabulary usual, chosen;
    counter.words.usual = open_if_given(settings->usual_path, &usual);
    counter.words.chosen = open_if_given(settings->chosen_path, &chosen);
    create_outputs(&counter);
    allocate_buffers(&counter);

    struct slice_findings *findings = allocate(slices->count, sizeof *findings);
    for (size_t i = 0; i < slices->count; i++)
        findings[i] = count_slice(&counter, &slices->items[i]);
    spill(&counter);
    free_buffers(&counter);

    for (size_t i = 0; i < slices->count; i++) {
        slice_findings_put(&counter.words_file, &findings[i]);
        free((char *)findings[i].input.doubt.bytes);
    }
    array_writer_end_array(&counter.words_file);
    array_writer_commit(&counter.words_file);
    for (size_t i = 0; i < counter.sorter.writer_count; i++)
        block_writer_commit(&counter.sorter.writers[i].blocks);
    task_report_add_total("text_bytes", counter.text_bytes);
    free(counter.sorter.writers);
    free(findings);
    if (settings->usual_path)
        vocabulary_close(&usual);
    if (settings->chosen_path)
        vocabulary_close(&chosen);
}
