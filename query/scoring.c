#include "query/scoring.h"

#include "common/mapped_file.h"
#include "common/text_writer.h"
#include "query/corpus.h"
#include "query/perplexity.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BATCH_RECORDS = 512,
    /* A longer block, which is one long record, is scored where it is while the others wait. */
    MOST_COPIED_BYTES = 16 << 20,
    MOST_REAL_BYTES = 320, /* DBL_MAX, with its decimals */
};

struct source {
    struct input_reader *reader;
    bool has_given_block;
    struct invalid_text invalid;
};

struct shared {
    const struct scoring *scoring;

    pthread_mutex_t reading;
    struct source *source;
    size_t next_path;
    uint64_t next_ticket;

    pthread_mutex_t printing;
    pthread_cond_t turn_has_moved;
    uint64_t turn;
    struct input_tally tally;
    struct buffer header;   /* the last that was printed */
    bool stops_in_mid_line; /* after a file's last record, which had no line end */
};

struct worker {
    struct shared *shared;
    struct model *model;
    pthread_t thread;

    uint64_t ticket;
    struct source *source;
    struct source *finished; /* to be closed in this block's turn, when its own blocks are done */
    struct input_block block;
    struct buffer copy, header, scratch, output;
    struct invalid_text invalid;

    size_t count;
    struct buffer decoded; /* the batch's texts that are not simply part of their records */
    struct text raw[BATCH_RECORDS];
    const char *texts[BATCH_RECORDS]; /* NULL for the next one in `decoded` */
    size_t lengths[BATCH_RECORDS];
    spillgram_score scores[BATCH_RECORDS];
};

/* As printf("%.*f"), which would take a fifth of the time for a short line. */
static char *put_real(char *to, double value, int decimals, uint64_t scale)
{
    const double scaled = fabs(value) * (double)scale;
    if (!(scaled < 0x1p52))
        return to + sprintf(to, "%.*f", decimals, value);
    const uint64_t units = (uint64_t)llrint(scaled);
    if (value < 0)
        *to++ = '-';
    char *point = put_decimal(to, units / scale);
    to = put_decimal(point, scale + units % scale);
    *point = '.';
    return to;
}

static void put_score(struct buffer *output, spillgram_score score, double perplexity)
{
    char *start = buffer_reserve(output, 2 * (MOST_REAL_BYTES + DECIMAL_MAX_BYTES)), *to = start;
    to = put_real(to, score.log10, 6, 1000000);
    *to++ = '\t';
    to = put_decimal(to, score.tokens);
    *to++ = '\t';
    to = put_decimal(to, score.unknown);
    *to++ = '\t';
    to = put_real(to, perplexity, 4, 10000);
    *to++ = '\n';
    output->length += (size_t)(to - start);
}

static void score_batch(struct worker *worker)
{
    const char *decoded = buffer_text(&worker->decoded).bytes;
    for (size_t i = 0; i < worker->count; i++) {
        if (!worker->texts[i]) {
            worker->texts[i] = decoded;
            decoded += worker->lengths[i];
        }
    }
    worker->model->calls->score_texts(worker->model, worker->texts, worker->lengths, worker->count,
                                      worker->scores);
    const struct scoring *scoring = worker->shared->scoring;
    for (size_t i = 0; i < worker->count; i++) {
        const spillgram_score score = worker->scores[i];
        const double perplexity =
            score.tokens ? score_perplexity((struct score){score.tokens, score.log10}) : INFINITY;
        if (!scoring->filters)
            put_score(&worker->output, score, perplexity);
        else if (perplexity <= scoring->max_perplexity)
            buffer_put(&worker->output, worker->raw[i]);
    }
    worker->count = worker->decoded.length = 0;
}

static void score_block(struct worker *worker)
{
    const struct text whole = worker->block.bytes;
    worker->invalid = corpus_find_invalid(worker->model, whole);
    worker->invalid.first_line += worker->block.line - 1;
    for (struct input_record record;
         input_block_take_record(&worker->block, &worker->scratch, &record);) {
        const bool is_in_block =
            (uintptr_t)record.text.bytes - (uintptr_t)whole.bytes < whole.length;
        const bool is_last = worker->block.bytes.length == 0;
        const bool stays = is_in_block || is_last;
        if (!stays)
            buffer_put(&worker->decoded, record.text);
        worker->raw[worker->count] = record.raw;
        worker->texts[worker->count] = stays ? record.text.bytes : NULL;
        worker->lengths[worker->count++] = record.text.length;
        if (worker->count == BATCH_RECORDS || is_last)
            score_batch(worker);
    }
    score_batch(worker);
}

static void close_source(struct shared *shared, struct source *source)
{
    struct input_findings findings = input_findings(source->reader);
    findings.invalid_bytes = source->invalid.bytes;
    findings.first_invalid_line = source->invalid.first_line;
    input_tally_add(&shared->tally, &findings);
    input_close_quietly(source->reader);
    free(source);
}

static bool read_block(struct worker *worker)
{
    struct shared *shared = worker->shared;
    const struct scoring *scoring = shared->scoring;
    while (shared->source || shared->next_path < scoring->paths.count) {
        if (!shared->source) {
            shared->source = allocate(1, sizeof *shared->source);
            shared->source->reader =
                input_open(scoring->paths.items[shared->next_path++], &scoring->input);
        }
        struct source *source = shared->source;
        if (input_next_block(source->reader, &worker->block)) {
            if (!source->has_given_block)
                corpus_check_start(worker->model, worker->block.bytes, input_name(source->reader));
            source->has_given_block = true;
            worker->header.length = 0;
            buffer_put(&worker->header, input_header(source->reader));
            return true;
        }
        shared->source = NULL;
        if (source->has_given_block) {
            worker->finished = source;
        } else {
            input_close(source->reader);
            free(source);
        }
    }
    return false;
}

static void keep_block(struct worker *worker)
{
    const struct text bytes = worker->block.bytes;
    char *copy = buffer_reserve(&worker->copy, bytes.length + MAPPED_PADDING_BYTES);
    memset(mempcpy(copy, bytes.bytes, bytes.length), 0, MAPPED_PADDING_BYTES);
    worker->block.bytes.bytes = copy;
}

static void print_lines(struct shared *shared, struct text lines)
{
    if (lines.length == 0)
        return;
    if (shared->stops_in_mid_line)
        putchar('\n');
    fwrite(lines.bytes, 1, lines.length, stdout);
    const char last = text_end(lines)[-1];
    shared->stops_in_mid_line = last != '\n' && last != '\r';
}

/* Tables with one header are filtered into one table. */
static void print_block(struct worker *worker)
{
    struct shared *shared = worker->shared;
    const struct text header = buffer_text(&worker->header);
    if (shared->scoring->filters && !text_equal(header, buffer_text(&shared->header))) {
        print_lines(shared, header);
        shared->header.length = 0;
        buffer_put(&shared->header, header);
    }
    print_lines(shared, buffer_text(&worker->output));
    worker->output.length = 0;
    finish_stdout();

    struct invalid_text *invalid = &worker->source->invalid;
    if (invalid->bytes == 0)
        invalid->first_line = worker->invalid.first_line;
    invalid->bytes += worker->invalid.bytes;
}

static void take_turn(struct worker *worker)
{
    struct shared *shared = worker->shared;
    pthread_mutex_lock(&shared->printing);
    while (shared->turn != worker->ticket)
        pthread_cond_wait(&shared->turn_has_moved, &shared->printing);
    if (worker->finished)
        close_source(shared, worker->finished);
    worker->finished = NULL;
    if (worker->source)
        print_block(worker);
    shared->turn++;
    pthread_cond_broadcast(&shared->turn_has_moved);
    pthread_mutex_unlock(&shared->printing);
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct shared *shared = worker->shared;
    do {
        pthread_mutex_lock(&shared->reading);
        worker->source = read_block(worker) ? shared->source : NULL;
        worker->ticket = shared->next_ticket++;
        const bool is_copied = worker->source && worker->block.bytes.length <= MOST_COPIED_BYTES;
        if (is_copied)
            keep_block(worker);
        else if (worker->source)
            score_block(worker);
        pthread_mutex_unlock(&shared->reading);
        if (is_copied)
            score_block(worker);
        take_turn(worker);
    } while (worker->source);

    free(worker->copy.bytes);
    free(worker->header.bytes);
    free(worker->scratch.bytes);
    free(worker->output.bytes);
    free(worker->decoded.bytes);
    return NULL;
}

/* False where no more can start, which only costs time. */
static bool start_helper(struct worker *helper, const struct worker *first)
{
    helper->shared = first->shared;
    helper->model = first->model->calls->open_twin(first->model);
    if (helper->model && pthread_create(&helper->thread, NULL, work, helper) == 0)
        return true;
    if (helper->model)
        model_close(helper->model);
    return false;
}

void scoring_run(struct model *model, const struct scoring *scoring)
{
    struct shared shared = {.scoring = scoring,
                            .reading = PTHREAD_MUTEX_INITIALIZER,
                            .printing = PTHREAD_MUTEX_INITIALIZER,
                            .turn_has_moved = PTHREAD_COND_INITIALIZER};
    struct worker *workers = allocate(scoring->workers, sizeof *workers);
    workers->shared = &shared;
    workers->model = model;
    size_t started = 1;
    while (started < scoring->workers && start_helper(&workers[started], workers))
        started++;
    work(workers);
    for (size_t i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        model_close(workers[i].model);
    }
    input_tally_warn(&shared.tally, warning);
    free(workers);
    free(shared.header.bytes);
}
