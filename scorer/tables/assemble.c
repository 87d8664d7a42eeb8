#include "scorer/tables/assemble.h"

#include "common/grams/gram_merger.h"
#include "common/memory.h"
#include "common/task_report.h"
#include "scorer/background_writer.h"
#include "scorer/tables/samples.h"
#include "scorer/tables/size_cap.h"

#include <stdlib.h>

struct assembler {
    const struct assemble_settings *settings;
    struct json_table_style style;
    struct size_cap cap;
    struct text_writer table, supports;
    struct samples samples;
    uint64_t entries;
};

static bool fits_under_cap(struct assembler *assembler, const struct table_entry *entry)
{
    struct size_cap *cap = &assembler->cap;
    if (entry->priority != cap->border)
        return entry->priority > cap->border;
    uint64_t bytes =
        json_table_entry_bytes(&assembler->style, entry, (unsigned)assembler->settings->order);
    if (bytes > cap->bytes_left_at_border)
        return false;
    cap->bytes_left_at_border -= bytes;
    return true;
}

static void put_byte(struct text_writer *out, char byte)
{
    *text_writer_reserve(out, 1) = byte;
    out->cursor++;
}

static void add_entry(struct assembler *assembler, const struct table_entry *entry)
{
    char separator = assembler->entries++ ? ',' : '{';
    put_byte(&assembler->table, separator);
    json_table_put_entry(&assembler->table, &assembler->style, entry,
                         (unsigned)assembler->settings->order);
    if (assembler->settings->with_samples)
        samples_offer(&assembler->samples, &assembler->style, entry,
                      (unsigned)assembler->settings->order);
    if (assembler->settings->support_path) {
        put_byte(&assembler->supports, separator);
        json_table_put_support(&assembler->supports, &assembler->style, entry);
    }
}

/* Each entry's words are asked for while the one before it is formatted. */
static void add_batch(struct assembler *assembler, struct gram_batch batch, struct gram_shape shape)
{
    struct table_entry entry = {0};
    for (size_t i = 0; i <= batch.count; i++) {
        struct table_entry next = {0};
        if (i < batch.count) {
            next = fragment_decode(&batch.grams[i], batch.payloads + batch.grams[i].payload_offset,
                                   shape);
            json_table_prefetch(&assembler->style, &next, shape.rest_words + 1);
        }
        if (i > 0 && fits_under_cap(assembler, &entry))
            add_entry(assembler, &entry);
        entry = next;
    }
}

static void commit_object(struct text_writer *out, uint64_t entries)
{
    text_writer_put(out, text_of(entries ? "}" : "{}"));
    text_writer_commit(out);
}

void assemble_table(const struct assemble_settings *settings)
{
    unsigned order = (unsigned)settings->order;
    struct vocabulary vocabulary = vocabulary_open(settings->vocabulary_path);
    struct assembler assembler = {.settings = settings,
                                  .style =
                                      json_table_style_create(&vocabulary, settings->usual_case),
                                  .cap = SIZE_CAP_NONE};
    assembler.table = settings->with_second_core ? background_writer_create(settings->table_path)
                                                 : text_writer_create(settings->table_path);
    if (settings->support_path)
        assembler.supports = text_writer_create(settings->support_path);
    if (settings->size_files.count)
        assembler.cap = size_cap_for_table(&settings->size_files, settings->max_bytes, order,
                                           (unsigned)settings->model_order);

    struct gram_shape shape = fragment_shape(order, vocabulary.word_bits);
    struct gram_merger *merger =
        gram_merger_open_files(settings->fragments.items, settings->fragments.count,
                               &fragment_format, shape, settings->table_path);
    for (struct gram_batch batch; (batch = gram_merger_read(merger)).count;)
        add_batch(&assembler, batch, shape);
    gram_merger_close(merger);

    commit_object(&assembler.table, assembler.entries);
    if (settings->support_path)
        commit_object(&assembler.supports, assembler.entries);
    char *name = format_string("contexts_of_order_%u", order);
    task_report_add_total(name, assembler.entries);
    free(name);
    if (assembler.samples.list)
        task_report_set("samples", assembler.samples.list);
    json_table_style_free(&assembler.style);
    vocabulary_close(&vocabulary);
}
